import { MB, SHOWN_LINE_CHARS } from "../limits.ts";
import type { LineSpan } from "./sorted.ts";
import type { Line, TextFile } from "./text-file.ts";

const CHARS_BEFORE_HIT = 150;
const CHARS_FROM_HIT = 350;

/** A line's number and the low 12 bits of its hash, written `N:hhh`. */
export interface Anchor {
  line: number;
  hash: string;
}

/** A line as an answer shows it. */
export interface ShownLine extends Anchor {
  text: string;
}

/** The low 32 bits of `Bun.hash`, of which an anchor shows 12. */
export function hashOf(bytes: Uint8Array): number {
  return Number((Bun.hash(bytes) as bigint) & 0xffffffffn);
}

export function shortHash(hash: number): string {
  return (hash & 0xfff).toString(16).padStart(3, "0");
}

export function formatAnchor({ line, hash }: Anchor): string {
  return `${line}:${hash}`;
}

export function formatLine({ line, hash, text }: ShownLine): string {
  return `${line}:${hash}|${text}`;
}

/** The bytes that `formatLine` gives, without making the string. */
export function formattedBytes({ line, hash, text }: ShownLine): number {
  return `${line}`.length + hash.length + 2 + Buffer.byteLength(text);
}

export function formatLines(lines: readonly ShownLine[]): string {
  return lines.map(formatLine).join("\n");
}

/** The plain check: that number, that hash. */
export function anchorHolds(file: TextFile, anchor: Anchor): boolean {
  const line = file.line(anchor.line);
  return line !== undefined && shortHash(hashOf(file.bytesOf(line))) === anchor.hash;
}

/** Shows a line, cut after `maxChars` characters. */
export function showLine(file: TextFile, line: Line, maxChars: number = SHOWN_LINE_CHARS): ShownLine {
  const bytes = file.bytesOf(line);
  const text =
    bytes.length <= maxChars ? file.format.encoding.decode(bytes) : partOf(file, bytes, { from: 1, to: maxChars }).text;
  return { line: line.number, hash: shortHash(hashOf(bytes)), text };
}

/** Shows a line; of one that is over `maxChars` characters, the part around the text at `column`. */
export function showLineAround(file: TextFile, line: Line, column: number, maxChars: number): ShownLine {
  const bytes = file.bytesOf(line);
  const text = file.format.encoding.decode(bytes);
  const anchor = { line: line.number, hash: shortHash(hashOf(bytes)) };
  if (text.length <= maxChars || countChars(text) <= maxChars) return { ...anchor, text };
  const onCharacter = (index: number): number => (/[\udc00-\udfff]/.test(text[index] ?? "") ? index - 1 : index);
  const start = onCharacter(Math.max(0, column - CHARS_BEFORE_HIT));
  const end = onCharacter(Math.min(text.length, column + CHARS_FROM_HIT));
  const before = start > 0 ? skipMarker(countChars(text.slice(0, start))) : "";
  const after = end < text.length ? cutMarker(countChars(text.slice(end))) : "";
  return { ...anchor, text: before + text.slice(start, end) + after };
}

export function cutMarker(hiddenChars: number): string {
  return `… [+${hiddenChars} chars]`;
}

function skipMarker(hiddenChars: number): string {
  return `[+${hiddenChars} chars] …`;
}

export function countChars(text: string): number {
  if (!/[\ud800-\udbff]/.test(text)) return text.length;
  let count = 0;
  for (const _ of text) count++;
  return count;
}

export function firstChars(text: string, count: number): string {
  const start = text.slice(0, count * 2);
  return /[\ud800-\udbff]/.test(start) ? [...start].slice(0, count).join("") : start.slice(0, count);
}

/** Decodes piece by piece, so that a line of 200 MB never becomes a string. */
export function* textPieces(file: TextFile, bytes: Buffer): Generator<string> {
  const decoder = file.format.encoding.decoder();
  for (let start = 0; start < bytes.length; start += MB) {
    yield decoder.write(bytes.subarray(start, start + MB)) + (start + MB >= bytes.length ? decoder.end() : "");
  }
}

/** Those characters of a line, counted from 1, with a marker for what is left out on each side. */
export function partOf(file: TextFile, bytes: Buffer, { from, to }: LineSpan): { text: string; isCut: boolean } {
  let part = "";
  let chars = 0;
  for (const piece of textPieces(file, bytes)) {
    const count = countChars(piece);
    if (chars < to && chars + count >= from) {
      const skipped = firstChars(piece, Math.max(0, from - 1 - chars));
      part += firstChars(piece, to - chars).slice(skipped.length);
    }
    chars += count;
  }
  const before = Math.min(chars, from - 1);
  const isCut = chars > to;
  return { text: (before > 0 ? skipMarker(before) : "") + part + (isCut ? cutMarker(chars - to) : ""), isCut };
}
