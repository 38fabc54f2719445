import { expect, test } from "bun:test";
import { edit, read } from "../../src/index.ts";
import { allowSlowMachines, Scratch } from "../support/project.ts";

allowSlowMachines();

const TEXT = "a\n}\nb\n}\n";
const SINCE = {
  nothing: () => {},
  "an own edit": ({ settings }) => edit({ path: "f", action: "insert", line: "0", content: "top" }, settings),
  "someone else's change": (project) => project.put("f", `}\n${TEXT}}\nend\n`),
};

test.each(Object.keys(SINCE))("after %s, a target that was never lines is refused for that", async (since) => {
  const project = new Scratch({ f: TEXT });
  const [{ lines }] = (await read({ path: "f" }, project.settings)).files;
  const [{ tag }] = (await read({ path: "f" }, { ...project.settings, brief: true })).files;
  const anchor = (line) => `${line}:${lines[line - 1].hash}`;
  await SINCE[since](project);
  const before = project.text("f");
  const refusalOf = (line) => edit({ path: "f", action: "delete", line }, project.settings).catch((error) => error);

  for (const line of [`5@${tag}`, `99@${tag}`, `2,5@${tag}`]) {
    expect((await refusalOf(line)).message).toContain("was not shown under that tag");
  }
  for (const line of [`0,3@${tag}`, `0:000,${anchor(3)}`]) {
    expect((await refusalOf(line)).message).toContain("Line 0 is the top");
  }
  for (const line of [`3,1@${tag}`, `${anchor(3)},${anchor(1)}`]) {
    expect((await refusalOf(line)).message).toContain("ends before it starts");
  }
  expect(project.text("f")).toBe(before);
});
