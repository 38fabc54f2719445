import type { LogEntry, LogResult } from "../commands/log.ts";
import { argument, say } from "../phrase.ts";
import type { Answer } from "./answer.ts";
import { verbatim } from "./style.ts";
import { formatTime } from "./time.ts";

/** Also invisible characters, which could make one line pass for another. */
const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu;

function printable(text: string): string {
  return text.replaceAll('"', '\\"').replaceAll("\n", "\\n").replace(UNPRINTABLE, "?");
}

function lineCounts({ kind, removed, added }: LogEntry): string {
  return kind === "Write" || removed === added ? `(${added}L)` : `(-${removed}/+${added}L)`;
}

/** A log line without its time. */
export function describeEntry(entry: LogEntry): string {
  const { kind, path, movedFrom, line, preview, more, edits } = entry;
  if (kind === "MultiEdit") return `{MultiEdit: "${printable(path)}" ← ${edits} edits }`;
  const place = line === null || movedFrom !== null ? path : `${path}:${line}`;
  const source = movedFrom ?? preview + (more ? "..." : "");
  return `{${kind}: "${printable(place)}" ← "${printable(source)}" ${lineCounts(entry)}}`;
}

export function renderLog({ entries, cutBy, notes }: LogResult): Answer {
  if (entries.length === 0 && !cutBy) return { body: ["No changes are logged here."], notes };
  const lines = entries.map((entry) => verbatim(`[[${formatTime(entry.time)}]] ${describeEntry(entry)}`));
  // The limit is the caller's own choice, so only the budget needs a word.
  return {
    body:
      cutBy === "budget"
        ? [say`[earlier changes are cut; name a path, or raise ${argument("maxBytes")}]`, ...lines]
        : lines,
    notes,
  };
}
