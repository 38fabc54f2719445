import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { lockFolders } from "../../src/fs/lock.ts";
import { tryPortableLock } from "../../src/fs/portable-lock.ts";
import { fromSource } from "../support/from-source.ts";
import { allowSlowMachines, BINARY, numbered, Scratch } from "../support/project.ts";

allowSlowMachines();

const COMMANDS = { native: [BINARY], portable: fromSource("without-native-calls.ts") };

test.each(Object.keys(COMMANDS))(
  "with the %s lock, parallel edits lose nothing, whatever their settings",
  async (lock) => {
    const project = new Scratch({ "sub/a": numbered(16) });
    project.command = COMMANDS[lock];
    const edits = Array.from({ length: 16 }, (_, index) => {
      const place = index % 2 ? ["sub/a"] : ["a", "--root", "sub"];
      const env = { LINEPIN_STATE_DIR: `${project.stateDir}${index % 3}` };
      return project.start("edit", ...place, "replace", `${index + 1}`, `mine${index + 1}`, { env }).exited;
    });
    expect(await Promise.all(edits)).toEqual(Array(16).fill(0));
    expect(project.tree()).toEqual({ "sub/a": numbered(16).replaceAll("line", "mine") });
    expect(readdirSync(project.path("sub"))).toEqual(["a"]);
  },
);

test("without native calls, it is the portable lock that counts", async () => {
  const project = new Scratch({ a: "old\n" });
  project.command = COMMANDS.portable;
  const native = await lockFolders([project.root]);
  project.ok("edit", "a", "replace", "1", "new");
  native[Symbol.dispose]();

  const release = tryPortableLock(project.root);
  const waiting = project.start("edit", "a", "replace", "1", "newer", "--verbose");
  let said = "";
  for await (const bytes of waiting.stderr) {
    said += Buffer.from(bytes);
    if (said.includes("waiting for")) break;
  }
  expect(project.text("a")).toBe("new\n");
  release();
  expect([await waiting.exited, project.text("a")]).toEqual([0, "newer\n"]);
});

test("a dead process's portable lock holds nobody up", () => {
  const { pid } = Bun.spawnSync([BINARY, "--version"]);
  const project = new Scratch({ a: "old\n", [`.linepin.lock/${pid}-1-claim`]: "" });
  project.ok("edit", "a", "replace", "1", "new");
  expect(readdirSync(project.root)).toEqual(["a"]);
});

test("changes that name the same files in opposite orders all go through", async () => {
  const project = new Scratch({ "x/a": "", "y/b": "" });
  const edits = Array.from({ length: 12 }, (_, index) => {
    const entries = ["x/a", "y/b"].map((path) => ({ path, action: "insert", line: 1, content: `${index}` }));
    return project.start("edit", "--edits", JSON.stringify(index % 2 ? entries : entries.reverse())).exited;
  });
  expect(await Promise.all(edits)).toEqual(Array(12).fill(0));
  expect(project.text("x/a").split("\n")).toHaveLength(13);
  expect(project.text("x/a")).toBe(project.text("y/b"));
});

test("a holder that makes no progress gives busy, and blocks no read", async () => {
  const project = new Scratch({ a: "aaa\n" });
  using _lock = await lockFolders([project.root]);
  expect(project.ok("read", "a")).toBe("1:cfd|aaa\n");
  project.refused("busy", "edit", "a", "delete", "1");
});
