import type { Database } from "bun:sqlite";
import { type JournalRow, rowsWhere } from "../state/journal.ts";

/** Where recorded moves have since taken the files that one change edited in place: new real paths, by the old. */
export function movedSince(database: Database, rows: readonly JournalRow[]): Map<string, string> {
  const edited = rows.filter(
    ({ movedFrom, undo }) => movedFrom === null && undo?.existedBefore && undo.digest !== null,
  );
  const places = new Map(edited.map(({ path }) => [path, path]));
  const moves = [...rowsWhere(database, "batch > ? AND moved_from IS NOT NULL", rows[0]?.batch ?? 0)].reverse();
  for (const together of Map.groupBy(moves, ({ batch }) => batch).values()) {
    const targets = new Map(together.map(({ movedFrom, path }) => [movedFrom, path]));
    for (const [first, place] of places) places.set(first, targets.get(place) ?? place);
  }
  return new Map([...places].filter(([first, place]) => first !== place));
}
