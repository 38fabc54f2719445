import type { CheckpointResult } from "../commands/checkpoint.ts";
import { argument, say } from "../phrase.ts";
import type { Answer } from "./answer.ts";

export function renderCheckpoint({ name, notes }: CheckpointResult): Answer {
  return {
    body: [say`Checkpoint set. diff starts here; undo with ${argument("to", name)} comes back.`],
    notes,
  };
}
