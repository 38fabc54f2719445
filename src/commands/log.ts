import { DEFAULT_LOG_LIMIT } from "../limits.ts";
import type { Command } from "./command.ts";
import { limit, PATH } from "./fields.ts";

export interface LogInput {
  path?: string;
  /** Defaults to 50; 0 lifts it. */
  limit?: number;
}

export interface LogEntry {
  /** Milliseconds since 1970. */
  time: number;
  agent: string;
  kind: "Write" | "Edit" | "MultiEdit" | "Delete" | "Move" | "Undo";
  path: string;
  movedFrom: string | null;
  /** The first changed line. */
  line: number | null;
  /** The first characters of the new content, and whether there were more. */
  preview: string;
  more: boolean;
  removed: number;
  added: number;
  edits: number;
}

export interface LogResult {
  entries: LogEntry[];
  cutBy: "limit" | "budget" | null;
  notes: string[];
}

export const LOG: Command<LogInput> = {
  description: "Show the changes made through linepin, oldest first",
  changesFiles: false,
  forms: ["[PATH]"],
  operands: ["path"],
  fields: { path: PATH, limit: { ...limit(DEFAULT_LOG_LIMIT), aliases: ["-n", "max_count"] } },
  examples: ["log", "log src --limit 10"],
};
