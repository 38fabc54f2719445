import type { Database } from "bun:sqlite";

export interface Checkpoint {
  agent: string;
  name: string;
  /** The number of the latest change before it. */
  after: number;
  time: number;
}

/** Numbers are never given twice, so this also counts changes that have been pruned. */
export function latestNumber(database: Database): number {
  return database.query<{ seq: number }, []>("SELECT seq FROM sqlite_sequence WHERE name = 'batches'").get()?.seq ?? 0;
}

/** A name that is used again moves. */
export function putCheckpoint(database: Database, root: string, { agent, name, after, time }: Checkpoint): void {
  database.run("INSERT OR REPLACE INTO checkpoints VALUES (?, ?, ?, ?, ?)", [root, agent, name, after, time]);
}

/** Every agent's, oldest first. */
export function checkpointsOf(database: Database, root: string): Checkpoint[] {
  return database
    .query<Checkpoint, [string]>("SELECT agent, name, after, time FROM checkpoints WHERE root = ? ORDER BY rowid")
    .all(root);
}
