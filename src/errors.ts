import { escapeName } from "./wording.ts";

/** The stable `code` of a failure in JSON answers. */
export type ErrorCode =
  | "usage"
  | "outside_root"
  | "denied"
  | "read_only"
  | "not_found"
  | "not_a_file"
  | "binary"
  | "encoding"
  | "too_large"
  | "stale_anchor"
  | "ambiguous_anchor"
  | "stale_file"
  | "overlap"
  | "pasted_output"
  | "multiple_matches"
  | "text_not_found"
  | "patch_failed"
  | "nothing_to_undo"
  | "busy"
  | "timeout"
  | "io";

/** linepin's own prose, or text from a file, which no front end may reword. */
export type MessagePart = string | { verbatim: string };

/** Joins a message's parts, one to a line; `reword` sees the prose only. No name in prose can start a line. */
export function joinParts(parts: readonly MessagePart[], reword: (prose: string) => string = String): string {
  return parts.map((part) => (typeof part === "string" ? escapeName(reword(part)) : part.verbatim)).join("\n");
}

/** A refusal or a failure. When one is thrown, no file has changed. */
export abstract class LinepinError extends Error {
  abstract readonly code: ErrorCode;
  readonly parts: readonly MessagePart[];
  /** The message's facts as fields. */
  readonly data: object | null;

  constructor(message: string | readonly MessagePart[], data: object | null = null) {
    const parts = typeof message === "string" ? [message] : message;
    super(joinParts(parts));
    this.parts = parts;
    this.data = data;
  }
}

/** A find that did not single out one place. */
export abstract class FindError extends LinepinError {
  /** The file's unchanged text; over the output budget, only the lines that matter. */
  readonly content: string;

  constructor(message: readonly MessagePart[], content: string, data: object) {
    super(message, data);
    this.content = content;
  }
}

export class UsageError extends LinepinError {
  readonly code = "usage";
}
export class OutsideRootError extends LinepinError {
  readonly code = "outside_root";
}
export class DeniedError extends LinepinError {
  readonly code = "denied";
}
export class ReadOnlyError extends LinepinError {
  readonly code = "read_only";
}
export class NotFoundError extends LinepinError {
  readonly code = "not_found";
}
export class NotAFileError extends LinepinError {
  readonly code = "not_a_file";
}
export class BinaryFileError extends LinepinError {
  readonly code = "binary";
}
export class EncodingError extends LinepinError {
  readonly code = "encoding";
}
export class TooLargeError extends LinepinError {
  readonly code = "too_large";
}
export class StaleAnchorError extends LinepinError {
  readonly code = "stale_anchor";
}
export class AmbiguousAnchorError extends LinepinError {
  readonly code = "ambiguous_anchor";
}
export class StaleFileError extends LinepinError {
  readonly code = "stale_file";
}
export class OverlapError extends LinepinError {
  readonly code = "overlap";
}
export class PastedOutputError extends LinepinError {
  readonly code = "pasted_output";
}
export class MultipleMatchesFoundError extends FindError {
  readonly code = "multiple_matches";
}
export class SearchTextNotFoundError extends FindError {
  readonly code = "text_not_found";
}
export class PatchFailedError extends LinepinError {
  readonly code = "patch_failed";
}
export class NothingToUndoError extends LinepinError {
  readonly code = "nothing_to_undo";
}
export class BusyError extends LinepinError {
  readonly code = "busy";
}
export class TimeoutError extends LinepinError {
  readonly code = "timeout";
}
export class IoError extends LinepinError {
  readonly code = "io";
}

/** The `ENOENT`-style code of an error from the operating system or SQLite. */
export function systemCode(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

const NO_PERMISSION = "Check the permissions of the file and its folder.";
const REMEDIES: Record<string, string> = {
  ENOSPC: "The disk is full: free some space and send the call again.",
  EDQUOT: "The disk quota is used up: free some space and send the call again.",
  EFBIG: "The file would pass this process's limit on file size: raise it (ulimit -f).",
  EACCES: NO_PERMISSION,
  EPERM: NO_PERMISSION,
  EROFS: "The file system is mounted read-only.",
  EMFILE: "Too many files are open: raise the limit (ulimit -n).",
  ENAMETOOLONG: "Use a shorter name.",
};

/** Gives anything thrown a code, so that no caller meets a stack trace. */
export function toLinepinError(error: unknown): LinepinError {
  if (error instanceof LinepinError) return error;
  const cause = error instanceof Error ? error.message : String(error);
  const remedy = REMEDIES[systemCode(error) ?? ""] ?? "Send the call again once that is mended.";
  return new IoError(`${cause}. Nothing was changed. ${remedy}`);
}
