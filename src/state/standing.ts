import type { Database } from "bun:sqlite";
import { AT_OR_BELOW, type JournalRow, type Reversal, rowsUnder, scopeOf, unmadeChanges } from "./journal.ts";

/** Which changes stand. That is never stored: a change is undone while a change that stands takes it back. */
export class Standing {
  readonly #reversals = new Map<number, Reversal>();
  readonly #undone = new Set<number>();

  constructor(private readonly database: Database) {
    const sql = `SELECT number, reversal FROM batches
      WHERE reversal IS NOT NULL AND number NOT IN ${unmadeChanges(database)} ORDER BY number DESC`;
    for (const { number, reversal } of database.query<{ number: number; reversal: string }, []>(sql).all()) {
      const parsed: Reversal = JSON.parse(reversal);
      this.#reversals.set(number, parsed);
      if (!this.#undone.has(number)) for (const reverted of parsed.reverts) this.#undone.add(reverted);
    }
  }

  isUndone({ batch, isErased, entry }: JournalRow): boolean {
    return this.#undone.has(batch) || (isErased && entry.kind !== "Undo");
  }

  reversalOf({ batch }: JournalRow): Reversal | undefined {
    return this.#reversals.get(batch);
  }

  /** A row of the change that `undo` takes back next. */
  nextToUndo(agent: string, scope: string): JournalRow | undefined {
    return rowsUnder(this.database, scope, agent).find((row) => row.entry.kind !== "Undo" && !this.isUndone(row));
  }

  /** A row of the latest undo that stands, unless the agent has made another kind of change since. */
  nextToRedo(agent: string, scope: string): JournalRow | undefined {
    const row = rowsUnder(this.database, scope, agent).find(
      (one) => one.entry.kind !== "Undo" || !(this.isUndone(one) || this.reversalOf(one)?.isRedo),
    );
    return row && this.reversalOf(row) && row;
  }
}

/** The agents with changes at or below a path, the latest first. */
export function agentsUnder(database: Database, path: string): string[] {
  const sql = `SELECT agent FROM changes WHERE ${AT_OR_BELOW} GROUP BY agent ORDER BY max(id) DESC`;
  return database
    .query<{ agent: string }, string[]>(sql)
    .all(...scopeOf(path))
    .map(({ agent }) => agent);
}

/** Whether pruning has taken any of an agent's changes after a number. */
export function hasDropped(database: Database, agent: string, path: string, after: number): boolean {
  const sql = "SELECT 1 FROM dropped WHERE substr(path, 1, length(?1)) = ?1 AND agent = ?2 AND number > ?3 LIMIT 1";
  return database.query(sql).get(scopeOf(path)[1], agent, after) !== null;
}
