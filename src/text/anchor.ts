import type { TextFile } from "./text-file.ts";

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

export function anchorHashOf(bytes: Uint8Array): string {
  return shortHash(hashOf(bytes));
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
  return line !== undefined && anchorHashOf(file.bytesOf(line)) === anchor.hash;
}
