import { expect, test } from "bun:test";
import { cpSync, readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import cmdShim from "cmd-shim";
import { PROJECT } from "../../scripts/compile.ts";
import { allowSlowMachines, MEDDLING, Scratch } from "../support/project.ts";

allowSlowMachines();

/** Does what npm does with the package, without a registry: unpack, `preinstall`, then link or shim the command. */
async function installedCommand(folder) {
  const installed = join(folder, "node_modules/linepin");
  for (const name of ["src", "package.json", "SKILL.md", "scripts/fit-command.js"]) {
    cpSync(join(PROJECT, name), join(installed, name), { recursive: true });
  }
  const preinstall = () => Bun.spawnSync([process.execPath, "scripts/fit-command.js"], { cwd: installed }).exitCode;
  const command = join(installed, "src/bin.js");
  expect(preinstall()).toBe(0);
  const fitted = readFileSync(command, "utf8");
  // `npm rebuild` runs it again.
  expect([preinstall(), readFileSync(command, "utf8")]).toEqual([0, fitted]);
  if (process.platform !== "win32") return [command];
  const shim = join(folder, "node_modules/.bin/linepin");
  await cmdShim(command, shim);
  return ["cmd.exe", "/c", `${shim}.cmd`];
}

test("the installed command and its search helper start, and load none of the project's settings", async () => {
  const project = new Scratch({ a: "aaa\n", long: `${"word ".repeat(40)}\n`, ...MEDDLING });
  project.command = await installedCommand(project.outside);
  project.env.NODE_PATH = join(PROJECT, "node_modules");
  project.env.PATH = [dirname(process.execPath), join(PROJECT, "node_modules/.bin"), process.env.PATH].join(delimiter);

  expect(project.ok("edit", "a", "replace", "1", "b b", "--deny", "*.pem")).toStartWith("Applied 1 edit(s) to a");
  expect(project.text("a")).toBe("b b\n");
  const { out, err } = project.run("search", String.raw`(\w+ ?)+$`, "long", "--verbose");
  expect(err).toContain("starting the search helper");
  expect(out).toStartWith("==> long <==\n1:");
  project.refused("not_found", "read", "absent");
});
