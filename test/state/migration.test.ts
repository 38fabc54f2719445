import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fromSource } from "../support/from-source.ts";
import { allowSlowMachines, BINARY, Scratch } from "../support/project.ts";

allowSlowMachines();

// In the stored state, `f` was read and then had its first line replaced by two.
const ORIGINAL = "if (old) {\n}\nif (b) {\n}\n";
const EDITED = "top\nif (a) {\n}\nif (b) {\n}\n";
const LOG_LINE = '{Edit: "f:1" ← "top\\nif (a) {" (-1/+2L)}\n';

const databaseOf = (project) => new Database(join(project.stateDir, "state.db"));

function projectOfVersion1(text = EDITED) {
  const project = new Scratch({ f: text });
  mkdirSync(project.stateDir);
  using database = databaseOf(project);
  database.run(readFileSync(join(import.meta.dir, "version-1.sql"), "utf8"));
  for (const table of ["versions", "changes"]) {
    database.run(`UPDATE ${table} SET path = ?, time = ?`, [project.path("f"), Date.now()]);
  }
  return project;
}

test("state of version 1 opens whole: ledger, log and undo", () => {
  const project = projectOfVersion1(`if (c) {\n}\n${EDITED}`);
  expect(project.ok("log")).toEndWith(LOG_LINE);
  project.refused("stale_file", "write", "f", "x");
  expect(project.ok("edit", "f", "delete", "2:6e4", "--dry-run")).toContain(" if (a) {\n-}\n");
  project.put("f", EDITED);
  project.ok("undo");
  expect(project.text("f")).toBe(ORIGINAL);
});

test("its changes have numbers, a diff and a way back, and new ones count on from them", () => {
  const project = projectOfVersion1();
  expect(project.json("write", "g", "x").data.change).toBe(2);
  expect(project.ok("diff", "--change", "1")).toContain("-if (old) {\n+top\n+if (a) {\n");
  project.ok("undo", "--to", "start");
  expect(project.tree()).toEqual({ f: ORIGINAL });
});

test("twenty processes that start at once migrate it once", async () => {
  const project = projectOfVersion1();
  const writes = Array.from({ length: 20 }, (_, index) => project.start("write", `d${index}/a`, "x").stdout.text());
  expect((await Promise.all(writes)).join("")).not.toContain("Note");
  expect(project.json("log", "--changes").data.changes).toHaveLength(21);
  expect(project.ok("log", "f")).toEndWith(LOG_LINE);
});

test("a kill during the migration leaves version 1 for the next call", () => {
  const project = projectOfVersion1();
  project.command = fromSource("killed-at-step.ts");
  expect(project.run("log", { env: { KILL_AT_STEP: "2" } }).status).toBeNull();
  {
    using database = databaseOf(project);
    expect(database.query("PRAGMA user_version").values()).toEqual([[1]]);
    expect(database.query("SELECT name FROM sqlite_master WHERE type = 'table'").values().flat().sort()).toEqual([
      "changes",
      "versions",
    ]);
  }
  project.command = [BINARY];
  expect(project.ok("log")).toEndWith(LOG_LINE);
});
