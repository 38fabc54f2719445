import { Database } from "bun:sqlite";
import { join } from "node:path";
import { attempt, statsOf } from "../fs/system.ts";
import { AT_OR_BELOW, scopeOf } from "./journal.ts";
import { FILE_NAME } from "./schema.ts";

// A sandbox that forbids the usual state folder gives its calls the temporary one. Neither side can write to both,
// so each looks at the other's history, to say that there are two.

/** Older work elsewhere is not worth a note on every call. */
const RECENT_MS = 24 * 3600 * 1000;

function timeIn(folder: string, sql: string, ...values: string[]): number | undefined {
  const path = join(folder, FILE_NAME);
  if (!statsOf(path)) return undefined;
  using database = new Database(path, { readonly: true });
  database.run("PRAGMA busy_timeout = 1000");
  return database.query<{ time: number | null }, string[]>(sql).get(...values)?.time ?? undefined;
}

/** Whether the state in `folder` knows recent work on a project, or may. */
export function hasRecentWork(folder: string, root: string): boolean {
  const sql = `SELECT max(time) AS time FROM (
    SELECT time FROM changes WHERE ${AT_OR_BELOW} UNION ALL SELECT time FROM versions WHERE substr(path, 1, length(?2)) = ?2)`;
  return attempt(() => (timeIn(folder, sql, ...scopeOf(root)) ?? 0) > Date.now() - RECENT_MS) ?? true;
}

/** When the agent made its latest change at or below a path that stands, by the state in `folder`. */
export function latestChangeTime(folder: string, agent: string, path: string): number | undefined {
  const sql = `SELECT max(time) AS time FROM changes WHERE agent = ?3 AND NOT undone AND ${AT_OR_BELOW}`;
  return attempt(() => timeIn(folder, sql, ...scopeOf(path), agent));
}
