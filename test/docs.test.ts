import { expect, test } from "bun:test";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { PROJECT } from "../scripts/compile.ts";
import { COMMON, flagFor } from "../src/cli/flags.ts";
import { synopsis } from "../src/cli/help.ts";
import * as errors from "../src/errors.ts";
import { allowSlowMachines, BINARY, Scratch } from "./support/project.ts";

allowSlowMachines();

const PAGES = ["README.md", "CONTRIBUTING.md", ...new Bun.Glob("docs/*.md").scanSync(PROJECT)];
const COMMAND_AND_OUTPUT = /^\$ (.*<<'EOF'\n[\s\S]*?^EOF|.*)\n((?:(?!\$ ).*\n)*)/gm;

const textOf = (page) => readFileSync(join(PROJECT, page), "utf8");
const withoutTimes = (text) => text.replace(/\d{4}-\d\d-\d\d \d\d:\d\d:\d\d/g, "TIME");

/** The commands in a page's `console` blocks, each with the output that the page shows for it. */
function transcriptOf(page) {
  return [...textOf(page).matchAll(/^```console\n(.*?)^```$/gms)].flatMap(([, block]) =>
    [...block.matchAll(COMMAND_AND_OUTPUT)].map(([, command, output]) => ({ command, output })),
  );
}

const PAGES_WITH_EXAMPLES = PAGES.filter((page) => textOf(page).includes("```console"));

test.each(PAGES_WITH_EXAMPLES)("the examples in %s show real output", (page) => {
  const project = new Scratch();
  symlinkSync(BINARY, join(project.outside, "linepin"));
  project.command = ["sh", "-c"];
  project.env.PATH = `${project.outside}:${process.env.PATH}`;
  const transcript = transcriptOf(page);
  expect(transcript.length).toBeGreaterThan(1);
  for (const { command, output } of transcript) {
    const { out } = project.run(`exec 2>&1\n${command}`);
    expect({ command, output: withoutTimes(out) }).toEqual({ command, output: withoutTimes(output) });
  }
});

test("the reference has the present synopsis, the shared flags and every error code", () => {
  const reference = PAGES.map(textOf).join("\n");
  const classes = Object.values(errors).filter((value) => value.prototype instanceof errors.LinepinError);
  const codes = classes.flatMap((ErrorClass) => new ErrorClass([], "", {}).code ?? []);
  const names = [synopsis(), ...Object.keys(COMMON.fields).map(flagFor), ...codes.map((code) => `\`${code}\``)];
  expect(codes).toContain("stale_anchor");
  expect(names.filter((name) => !reference.includes(name))).toEqual([]);
});

test("links between pages lead somewhere", () => {
  const targets = PAGES.flatMap((page) =>
    [...textOf(page).matchAll(/\]\((?!https:)([^)#]+)/g)].map(([, link]) => join(dirname(page), link)),
  );
  expect(targets).toContain("docs/commands.md");
  expect(targets.filter((target) => !existsSync(join(PROJECT, target)))).toEqual([]);
});
