import type { Command } from "./command.ts";
import { DRY_RUN, ENCODING, PATH } from "./fields.ts";
import type { LogEntry } from "./log.ts";
import type { ChangeResult } from "./results.ts";

export interface UndoInput {
  path?: string;
  dryRun?: boolean;
  encoding?: string;
}

export interface UndoResult extends ChangeResult {
  /** The change that was taken back. */
  undone: LogEntry[];
}

export const UNDO: Command<UndoInput> = {
  description: "Take back your latest change, or your latest to a path; again, the one before",
  changesFiles: true,
  forms: ["[PATH]"],
  operands: ["path"],
  fields: { path: PATH, dryRun: DRY_RUN, encoding: ENCODING },
  examples: ["undo", "undo app.py"],
};
