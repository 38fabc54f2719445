import type { Database } from "bun:sqlite";
import { activity } from "../activity.ts";

export const FILE_NAME = "state.db";

/**
 * Each step leads to the next version of the format, and a released one never changes.
 * Blobs come last in a row, so that a query on the other columns does not read them.
 */
const MIGRATIONS: readonly string[] = [
  `
  CREATE TABLE versions (
    agent TEXT NOT NULL, path TEXT NOT NULL, sequence INTEGER NOT NULL, time INTEGER NOT NULL,
    identity TEXT NOT NULL, facts TEXT NOT NULL, hashes BLOB NOT NULL,
    UNIQUE (path, agent, sequence)
  );
  CREATE TABLE changes (
    id INTEGER PRIMARY KEY, batch INTEGER NOT NULL, time INTEGER NOT NULL, agent TEXT NOT NULL,
    path TEXT NOT NULL, moved_from TEXT, undone INTEGER NOT NULL, entry TEXT NOT NULL, undo TEXT, removed BLOB
  );`,
  `
  CREATE TABLE batches (number INTEGER PRIMARY KEY AUTOINCREMENT, time INTEGER NOT NULL, agent TEXT NOT NULL, reversal TEXT);
  INSERT INTO batches SELECT batch, min(time), min(agent), NULL FROM changes GROUP BY batch;
  CREATE INDEX changes_by_batch ON changes (batch);
  CREATE INDEX changes_by_path ON changes (path);
  CREATE TABLE unconfirmed (batch INTEGER PRIMARY KEY, transitions TEXT NOT NULL);
  CREATE TABLE copies (id INTEGER PRIMARY KEY, before BLOB, added BLOB NOT NULL);
  CREATE TABLE checkpoints (
    root TEXT NOT NULL, agent TEXT NOT NULL, name TEXT NOT NULL, after INTEGER NOT NULL, time INTEGER NOT NULL,
    UNIQUE (root, agent, name)
  );
  CREATE TABLE dropped (
    agent TEXT NOT NULL, path TEXT NOT NULL, number INTEGER NOT NULL, time INTEGER NOT NULL, PRIMARY KEY (agent, path)
  ) WITHOUT ROWID;
  ALTER TABLE versions ADD COLUMN tag TEXT;
  CREATE INDEX versions_by_tag ON versions (tag, path, identity, agent) WHERE tag IS NOT NULL;`,
];

export class NewerStateError extends Error {}

/**
 * Brings a new or an older database to this version, in one transaction.
 * @throws NewerStateError
 */
export function migrate(database: Database): void {
  const stepsLeft = (): readonly string[] => {
    const version = numberFrom(database, "PRAGMA user_version") ?? 0;
    if (version > MIGRATIONS.length) throw new NewerStateError("a newer linepin wrote it");
    return MIGRATIONS.slice(version);
  };
  const steps = stepsLeft();
  if (steps.length === 0) return;
  if (steps.length === MIGRATIONS.length) database.run("PRAGMA auto_vacuum = FULL");
  database.run("BEGIN IMMEDIATE");
  // Another process may have been quicker.
  for (const step of stepsLeft()) database.run(step);
  if (steps.length < MIGRATIONS.length) activity.observer?.step("migrating the state");
  database.run(`PRAGMA user_version = ${MIGRATIONS.length}; COMMIT`);
}

export function numberFrom(database: Database, sql: string): number | undefined {
  return (database.query(sql).values()[0]?.[0] as number | null | undefined) ?? undefined;
}
