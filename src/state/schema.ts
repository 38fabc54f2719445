import type { Database } from "bun:sqlite";
import { MB } from "../limits.ts";

export const FILE_NAME = "state.db";
export const MAX_AGE_MS = 30 * 24 * 3600 * 1000;
const MAX_STATE_BYTES = 256 * MB;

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
  CREATE TABLE unconfirmed (batch INTEGER PRIMARY KEY, undoes INTEGER, transitions TEXT NOT NULL);`,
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
  database.run(`PRAGMA user_version = ${MIGRATIONS.length}; COMMIT`);
}

function numberFrom(database: Database, sql: string): number | undefined {
  return (database.query(sql).values()[0]?.[0] as number | null | undefined) ?? undefined;
}

/** Rows are added in order of time, so the first of each table is as old as any. */
function oldestTime(database: Database): number {
  const sql = `SELECT min(time) FROM (
    SELECT (SELECT time FROM versions ORDER BY rowid LIMIT 1) AS time
    UNION ALL SELECT (SELECT time FROM changes ORDER BY id LIMIT 1))`;
  return numberFrom(database, sql) ?? Number.POSITIVE_INFINITY;
}

function dropUpTo(database: Database, time: number): void {
  database.run("DELETE FROM versions WHERE time <= ?", [time]);
  database.run("DELETE FROM changes WHERE time <= ?", [time]);
  database.run("DELETE FROM unconfirmed WHERE batch NOT IN (SELECT id FROM changes)");
}

function usedBytes(database: Database): number {
  const pragma = (name: string): number => numberFrom(database, `PRAGMA ${name}`) ?? 0;
  return (pragma("page_count") - pragma("freelist_count")) * pragma("page_size");
}

/** Drops what is too old, then the oldest of the rest until there is room to grow again. */
export function prune(database: Database, now: number, maxBytes: number = MAX_STATE_BYTES): void {
  if (oldestTime(database) < now - MAX_AGE_MS) dropUpTo(database, now - MAX_AGE_MS);
  if (usedBytes(database) <= maxBytes) return;
  for (
    let oldest = oldestTime(database);
    oldest < now && usedBytes(database) > maxBytes * 0.75;
    oldest = oldestTime(database)
  ) {
    dropUpTo(database, Math.floor(oldest + (now - oldest) / 8));
  }
}
