import type { Database } from "bun:sqlite";
import { sep } from "node:path";
import type { Owner } from "../fs/attributes.ts";
import type { EntryType } from "../fs/file-source.ts";
import { hasHappened, unconfirmedChanges } from "./unconfirmed.ts";

/** What the log says of one file's change. It never holds replaced text. */
export interface LogFacts {
  kind: "Write" | "Edit" | "MultiEdit" | "Delete" | "Move" | "Undo";
  /** The first changed line, for an `Edit`. */
  line: number | null;
  /** The first characters of the new content, and whether there were more. */
  preview: string;
  more: boolean;
  removed: number;
  added: number;
  edits: number;
}

/** How to take one file's change back. */
export interface UndoFacts {
  /** The digest that the change left, or null where it deleted the file. */
  digest: string | null;
  existedBefore: boolean;
  /** The permissions to restore, where the change altered or removed them. */
  mode: number | null;
  /** Set for a link or a folder. */
  type?: EntryType;
  /** Of a deleted file. */
  owner?: Owner;
  /** Folders that the change created. */
  newFolders: string[];
  splices: number;
  checksum: string;
}

export interface JournalRow {
  /** The rows of one call share this. */
  batch: number;
  time: number;
  agent: string;
  /** Real paths. */
  path: string;
  movedFrom: string | null;
  entry: LogFacts;
  /** Null for an undo, and for a change too large to keep. */
  undo: UndoFacts | null;
}

export type NewJournalRow = Omit<JournalRow, "batch" | "time" | "agent"> & { removed: Uint8Array | null };

type RawRow = Omit<JournalRow, "entry" | "undo"> & { id: number; entry: string; undo: string | null };

const COLUMNS = "id, batch, time, agent, path, moved_from AS movedFrom, entry, undo";
/** `?1` is a path, and `?2` is that path with a final separator. */
export const AT_OR_BELOW =
  "(?1 IN (path, moved_from) OR ?2 IN (substr(path, 1, length(?2)), substr(moved_from, 1, length(?2))))";

export function scopeOf(path: string): [string, string] {
  return [path, path.endsWith(sep) ? path : path + sep];
}

function parse(row: RawRow): JournalRow & { id: number } {
  return { ...row, entry: JSON.parse(row.entry), undo: JSON.parse(row.undo ?? "null") };
}

export function addBatch(database: Database, agent: string, rows: readonly NewJournalRow[]): number {
  const batch = Number(database.query("SELECT coalesce(max(id), 0) + 1 FROM changes").values()[0]?.[0]);
  const time = Date.now();
  const insert = database.query("INSERT INTO changes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
  for (const { path, movedFrom, entry, undo, removed } of rows) {
    // An undo is not itself undone: the next one goes further back.
    const undone = entry.kind === "Undo" ? 1 : 0;
    insert.run(
      batch,
      time,
      agent,
      path,
      movedFrom,
      undone,
      JSON.stringify(entry),
      undo && JSON.stringify(undo),
      removed,
    );
  }
  return batch;
}

/** A condition that leaves out the changes that were entered, but have not been made. */
function madeOnly(database: Database): string {
  const unmade = unconfirmedChanges(database).filter((change) => !hasHappened(change));
  return `batch NOT IN (${unmade.map(({ batch }) => batch).join()})`;
}

/** Every agent's changes at or below a path, newest first. */
export function* changesUnder(database: Database, path: string): Generator<JournalRow> {
  const query = database.query<RawRow, [string, string]>(
    `SELECT ${COLUMNS} FROM changes WHERE ${AT_OR_BELOW} AND ${madeOnly(database)} ORDER BY id DESC`,
  );
  try {
    for (const row of query.iterate(...scopeOf(path))) yield parse(row);
  } finally {
    query.finalize();
  }
}

/** The agent's latest change at or below a path that has not been taken back. */
export function latestBatch(database: Database, agent: string, path: string): number | undefined {
  const sql = `SELECT batch FROM changes WHERE agent = ?3 AND NOT undone AND ${AT_OR_BELOW} AND ${madeOnly(database)}
    ORDER BY id DESC LIMIT 1`;
  return database.query<{ batch: number }, [string, string, string]>(sql).get(...scopeOf(path), agent)?.batch;
}

export function rowsOfBatch(database: Database, batch: number): (JournalRow & { removed: Uint8Array | null })[] {
  const sql = `SELECT ${COLUMNS}, removed FROM changes WHERE id >= ?1 AND batch = ?1 ORDER BY id`;
  const rows = database.query<RawRow & { removed: Uint8Array | null }, [number]>(sql).all(batch);
  return rows.map((row) => ({ ...parse(row), removed: row.removed }));
}
