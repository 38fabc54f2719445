import type { ListResult } from "../operations/types.ts";
import { escapeCell } from "../wording.ts";
import type { Answer } from "./answer.ts";
import { type Style, verbatim } from "./style.ts";
import { formatTime } from "./time.ts";

const HEAD = ["path", "type", "size", "modification_time"];

export function ignoredSentence(ignored: number): string {
  return ignored > 0 ? `Ignore rules hid ${ignored}; --no-ignore includes them.` : "Ignore rules hid nothing.";
}

export function renderList({ entries, cutBy, ignored, notes }: ListResult, style: Style): Answer {
  if (entries.length === 0 && !cutBy)
    return { body: [`No files or folders found. ${ignoredSentence(ignored)}`], notes };
  const rows = entries.map(({ path, type, size, modified }) => [
    escapeCell(path),
    type,
    `${size}`,
    formatTime(modified),
  ]);
  const body = [verbatim(style.table([HEAD, ...rows]))];
  const lift = cutBy === "limit" ? "--limit" : "--max-bytes";
  if (cutBy) body.push(`[${entries.length} shown, and there are more; name a folder, use --glob, or raise ${lift}]`);
  return { body, notes };
}
