import { UsageError } from "../errors.ts";
import { quoted } from "../wording.ts";

/** An anchor, or a bare line number, which is not checked. */
export interface Position {
  line: number;
  hash?: string;
}

/** One line, where `start` and `end` are the same object, or an inclusive range. */
export interface Target {
  start: Position;
  end: Position;
}

const POSITION = String.raw`(\d{1,15})(?::([0-9a-f]{3}))?`;
const PLAIN = new RegExp(String.raw`^${POSITION}\|?(?:\s*[,-]\s*${POSITION}(?:\|.*)?)?$`, "is");
/** Anchors pasted with their `|text`. The text may hold commas, so only a whole anchor starts a range's end. */
const PASTED = /^(\d{1,15}):([0-9a-f]{3})\|[^\n]*?(?:,\s*(\d{1,15}):([0-9a-f]{3})(?:\|[^\n]*)?)?$/i;

export function parseTarget(text: string): Target {
  const [, startLine, startHash, endLine, endHash] = PLAIN.exec(text.trim()) ?? PASTED.exec(text.trim()) ?? [];
  if (startLine === undefined) {
    throw new UsageError(
      `${quoted(text)} is not a target. Use an anchor from read (12:a3f), a range (12:a3f,15:6e4) or line numbers (12 or 12,15).`,
    );
  }
  const start = position(startLine, startHash);
  const end = endLine === undefined ? start : position(endLine, endHash);
  return { start, end: end.line === start.line && end.hash === start.hash ? start : end };
}

function position(line: string, hash: string | undefined): Position {
  if (Number(line) === 0 && hash !== undefined && hash !== "000") {
    throw new UsageError(`'${line}:${hash}' is not an anchor. Lines count from 1, and 0:000 is the top of the file.`);
  }
  return hash === undefined || Number(line) === 0
    ? { line: Number(line) }
    : { line: Number(line), hash: hash.toLowerCase() };
}

export function formatTarget({ start, end }: Target): string {
  const format = ({ line, hash }: Position): string => (hash === undefined ? `${line}` : `${line}:${hash}`);
  return start === end ? format(start) : `${format(start)},${format(end)}`;
}
