import type { Database } from "bun:sqlite";
import { MB } from "../limits.ts";
import { numberFrom } from "./schema.ts";

export const MAX_AGE_MS = 30 * 24 * 3600 * 1000;
const MAX_STATE_BYTES = 256 * MB;
/** What was dropped is remembered this long, so that `undo` can tell that a point is out of reach. */
const MEMORY_OF_DROPPED_MS = 12 * MAX_AGE_MS;
/** The size to which a full state is brought, so that it has room to grow again. */
const SHARE_AFTER_PRUNING = 0.75;

/** Rows are added in order of time, so the first of each table is as old as any. */
function oldestTime(database: Database): number {
  const sql = `SELECT min(time) FROM (
    SELECT (SELECT time FROM versions ORDER BY rowid LIMIT 1) AS time
    UNION ALL SELECT (SELECT time FROM changes ORDER BY id LIMIT 1))`;
  return numberFrom(database, sql) ?? Number.POSITIVE_INFINITY;
}

function dropUpTo(database: Database, time: number): void {
  database.run("DELETE FROM versions WHERE time <= ?", [time]);
  const latest = "SELECT agent, path, max(batch), max(time) FROM changes WHERE time <= ? GROUP BY agent, path";
  database.run(`INSERT OR REPLACE INTO dropped ${latest}`, [time]);
  database.run("DELETE FROM copies WHERE id IN (SELECT id FROM changes WHERE time <= ?)", [time]);
  for (const table of ["changes", "batches"]) database.run(`DELETE FROM ${table} WHERE time <= ?`, [time]);
  database.run("DELETE FROM unconfirmed WHERE batch NOT IN (SELECT number FROM batches)");
  for (const table of ["dropped", "checkpoints"]) {
    database.run(`DELETE FROM ${table} WHERE time <= ?`, [time - MEMORY_OF_DROPPED_MS]);
  }
}

/** Says whether there were any. */
function dropOldestCopies(database: Database): boolean {
  const sql = "DELETE FROM copies WHERE id <= (SELECT min(id) + (max(id) - min(id)) / 8 FROM copies)";
  return database.run(sql).changes > 0;
}

function usedBytes(database: Database): number {
  const pragma = (name: string): number => numberFrom(database, `PRAGMA ${name}`) ?? 0;
  return (pragma("page_count") - pragma("freelist_count")) * pragma("page_size");
}

/** Drops what is too old. If the state is still too large, copies of files go, and only then the oldest of the rest. */
export function prune(database: Database, now: number, maxBytes: number = MAX_STATE_BYTES): void {
  if (oldestTime(database) < now - MAX_AGE_MS) dropUpTo(database, now - MAX_AGE_MS);
  if (usedBytes(database) <= maxBytes) return;
  const isFull = (): boolean => usedBytes(database) > maxBytes * SHARE_AFTER_PRUNING;
  while (isFull() && dropOldestCopies(database));
  if (usedBytes(database) <= maxBytes) return;
  for (let oldest = oldestTime(database); oldest < now && isFull(); oldest = oldestTime(database)) {
    dropUpTo(database, Math.floor(oldest + (now - oldest) / 8));
  }
}
