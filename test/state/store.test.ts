import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { write } from "../../src/index.ts";
import { prune } from "../../src/state/prune.ts";
import { allowSlowMachines, FIVE, numbered, Scratch } from "../support/project.ts";

allowSlowMachines();

const DAY_MS = 24 * 3600 * 1000;
const databaseOf = (project) => new Database(join(project.stateDir, "state.db"));

test("only its owner can read the state, and it holds no text that was only read", () => {
  const project = new Scratch({ a: "private words\n" });
  project.ok("read", "a");
  expect(statSync(project.stateDir).mode & 0o077).toBe(0);
  for (const path of readdirSync(project.stateDir).map((name) => join(project.stateDir, name))) {
    expect(statSync(path).mode & 0o077).toBe(0);
    expect(readFileSync(path).includes("private words")).toBe(false);
  }
});

const TROUBLES = {
  damaged: (project) => writeFileSync(join(project.stateDir, "state.db"), "rubbish ".repeat(999)),
  "full of bad rows": (project) => databaseOf(project).run("UPDATE versions SET facts = '{}'"),
  "from a newer linepin": (project) => databaseOf(project).run("PRAGMA user_version = 99"),
  unwritable: (project) => Object.assign(project.env, { LINEPIN_STATE_DIR: "/dev/null/state" }),
};

test.each(Object.keys(TROUBLES))("state that is %s falls back to the plain check, with a note", (trouble) => {
  const project = new Scratch({ a: FIVE });
  project.ok("read", "a");
  TROUBLES[trouble](project);
  expect(project.ok("edit", "a", "delete", "2:082")).toMatch(/Note: .*plain check/);
  project.refused("stale_anchor", "edit", "a", "delete", "1:082");
  expect(project.ok("read", "a")).toStartWith("1:cfd|aaa\n");
});

test("a newer linepin's state is left as it is", () => {
  const project = new Scratch({ a: FIVE });
  project.ok("read", "a");
  TROUBLES["from a newer linepin"](project);
  const before = readFileSync(join(project.stateDir, "state.db"));
  project.ok("edit", "a", "delete", "1");
  expect(project.refused("io", "log").error).toContain("newer linepin");
  expect(readFileSync(join(project.stateDir, "state.db"))).toEqual(before);
});

test("twenty first calls at once share one new state", async () => {
  const project = new Scratch();
  const outputs = await Promise.all(
    Array.from({ length: 20 }, (_, index) => project.start("write", `d${index}/a`, "x").stdout.text()),
  );
  expect(outputs.join("")).not.toContain("Note");
  expect(project.json("log").data.entries).toHaveLength(20);
});

test("it prunes by age and by size, the oldest first", () => {
  const project = new Scratch();
  for (const name of ["a", "b", "c", "d"]) project.ok("write", name, "x");
  using database = databaseOf(project);
  const now = Date.now();
  for (const [index, days] of [31, 20, 10, 0].entries()) {
    database.run("UPDATE changes SET time = ?, removed = zeroblob(100000) WHERE id = ?", [
      now - days * DAY_MS,
      index + 1,
    ]);
  }
  const kept = () => database.query("SELECT id FROM changes").values().flat();
  prune(database, now);
  expect(kept()).toEqual([2, 3, 4]);
  prune(database, now, 250_000);
  expect(kept()).toEqual([4]);
});

test("a full state loses its copies of files before anything else", () => {
  const project = new Scratch({ a: numbered(30_000), b: numbered(30_000) });
  for (const name of ["a", "b"]) project.ok("edit", name, "replace", "1", "x");
  using database = databaseOf(project);
  const count = (table) => database.query(`SELECT count(*) FROM ${table}`).values()[0][0];
  const before = { versions: count("versions"), changes: 2 };
  expect(count("copies")).toBe(2);
  prune(database, Date.now() + 1000, statSync(join(project.stateDir, "state.db")).size - 1);
  expect(count("copies")).toBeLessThan(2);
  expect({ versions: count("versions"), changes: count("changes") }).toEqual(before);
  project.ok("undo", "--to", "start");
  expect(project.text("a")).toBe(numbered(30_000));
});

test("a process that lives on notices when its state is removed or damaged", async () => {
  const project = new Scratch({ a: "aaa\n" });
  const change = (content) => write({ path: "a", content }, project.settings);
  await change("one\n");
  rmSync(project.stateDir, { recursive: true });
  await change("two\n");
  expect(project.json("log").data.entries).toHaveLength(1);
  writeFileSync(join(project.stateDir, "state.db"), "not a database ".repeat(1000));
  expect((await change("three\n")).notes.join()).toContain("damaged");
  await change("four\n");
  expect(project.ok("undo")).toContain("|three");
});
