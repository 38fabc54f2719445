import type { ErrorCode } from "../errors.ts";

// What the operations take and give. A result is also the `data` of a JSON answer, so its fields are stable.

/** Where a call works, and what it may do. */
export interface Settings {
  /** The project folder. Defaults to the working directory. */
  root?: string;
  /** Who is calling, where several agents share a project. */
  agent?: string;
  readOnly?: boolean;
  /** Paths, in gitignore syntax, that are never listed, searched, read or changed. */
  deny?: readonly string[];
  /** The budget for an answer's text. Defaults to 30,000; 0 lifts it. */
  maxBytes?: number;
  /** Where the ledger, log and undo history live. Defaults to `LINEPIN_STATE_DIR`, then the platform's folder. */
  stateDir?: string;
  /** Adds the removed lines to the regions of a change, so that it can be shown as a diff. */
  showRemoved?: boolean;
  /** A change that is aborted before its turn has come is not made. */
  signal?: AbortSignal;
}

/** A line as an answer shows it. Its anchor is `${line}:${hash}`. */
export interface AnchoredLine {
  line: number;
  hash: string;
  text: string;
}

type OneOrMore = string | readonly string[];

export interface ListInput {
  path?: string;
  type?: "file" | "directory" | "symlink";
  glob?: OneOrMore;
  depth?: number;
  /** Defaults to 500; 0 lifts it. */
  limit?: number;
  noIgnore?: boolean;
}

export interface ListEntry {
  path: string;
  type: "file" | "directory" | "symlink";
  size: number;
  /** Milliseconds since 1970. */
  modified: number;
}

export interface ListResult {
  entries: ListEntry[];
  /** What left entries out, if anything did. */
  cutBy: "limit" | "budget" | null;
  /** How many entries the ignore rules hid. */
  ignored: number;
  notes: string[];
}

export interface ReadInput {
  path: OneOrMore;
  /** `A-B`, `A-` or `A`, or several with commas. Defaults to the first 1,000. */
  lines?: string;
  tail?: number;
  /** `A-B`, `A-` or `A`: the characters to show of each line. Defaults to the first 2,000. */
  columns?: string;
  /** Only the file's text: one path, one range, never cut. */
  plain?: boolean;
  /** With `plain`: receives the text piece by piece, in place of `content`. A piece is valid during the call only. */
  into?: (bytes: Uint8Array) => void;
  encoding?: string;
}

export interface ReadFile {
  path: string;
  lines: AnchoredLine[];
  /** Null where it was not counted: over 64 MB, or after an error. */
  totalLines: number | null;
  /** The value of `lines` that goes on from here, or null at the end. */
  next: string | null;
  /** Why this one of several files was not read. */
  error: { code: ErrorCode; message: string } | null;
}

export interface ReadResult {
  files: ReadFile[];
  /** The text, for `plain`. */
  content: string | null;
  notes: string[];
}

interface ChangeInput {
  /** Run every check and give a diff, but change nothing. */
  dryRun?: boolean;
  force?: boolean;
  encoding?: string;
}

export interface WriteInput extends ChangeInput {
  path: string;
  content: string | Uint8Array | AsyncIterable<Uint8Array>;
  /** Write exactly these bytes, also over a file with other habits. */
  raw?: boolean;
}

export interface LineEditEntry {
  path?: string;
  action: "replace" | "replace_range" | "insert" | "insert_after" | "insert-after" | "delete";
  /** An anchor, a range `A,B` of two, or bare line numbers. */
  line: string | number;
  content?: OneOrMore;
}

export interface TextEditEntry {
  path?: string;
  find: string;
  replace?: string;
  all?: boolean;
  word?: boolean;
}

/** One of three forms: `action` and `line`, `find` and `replace`, or `edits`. */
export interface EditInput extends ChangeInput {
  /** Several only with `find`. */
  path?: OneOrMore;
  action?: LineEditEntry["action"];
  line?: string | number;
  content?: OneOrMore;
  /** Do not give the first line the indentation of its place. */
  raw?: boolean;
  find?: string;
  replace?: string;
  all?: boolean;
  word?: boolean;
  /** A batch, or its JSON. */
  edits?: readonly (LineEditEntry | TextEditEntry)[] | string;
}

export interface PatchInput extends ChangeInput {
  /** A `*** Begin Patch` envelope or a unified diff. */
  patch: string | Uint8Array;
}

/** Changed lines with one line of context. A long region has its two ends only. */
export interface Region {
  lines: AnchoredLine[];
  /** How the lines below it moved, by the example of the first of them. */
  shift: { by: number; oldLine: number; newLine: number } | null;
  /** With `showRemoved`: at `line`, `added` lines took the place of these. Many are given by the first few. */
  changes?: { line: number; added: number; removed: string[]; moreRemoved: number }[];
}

export interface ChangedFile {
  path: string;
  action: "created" | "updated" | "moved" | "deleted" | "unchanged";
  movedFrom: string | null;
  edits: number;
  /** Line counts are null where there is no file, or no text. */
  lines: number | null;
  previousLines: number | null;
  bytes: number;
  regions: Region[];
  /** How many more regions the budget left out. */
  regionsLeftOut: number;
}

export interface ChangeResult {
  files: ChangedFile[];
  /** How many of the changed files, counted from the last, the text has no room to name. `files` has them all. */
  filesLeftOut: number;
  /** Set by a dry run. */
  diff: { text: string; complete: boolean } | null;
  notes: string[];
}

export interface SearchInput {
  pattern: string;
  path?: OneOrMore;
  fixedStrings?: boolean;
  ignoreCase?: boolean;
  word?: boolean;
  context?: number;
  glob?: OneOrMore;
  /** Defaults to 200 hits; 0 lifts it. */
  limit?: number;
  noIgnore?: boolean;
  encoding?: string;
}

export interface SearchResult {
  /** `hits` has the numbers of the lines that match; the other lines are context. */
  files: { path: string; lines: AnchoredLine[]; hits: number[] }[];
  cutBy: "limit" | "budget" | null;
  searched: number;
  ignored: number;
  notes: string[];
}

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

export interface UndoInput {
  path?: string;
  dryRun?: boolean;
  encoding?: string;
}

export interface UndoResult extends ChangeResult {
  /** The change that was taken back. */
  undone: LogEntry[];
}
