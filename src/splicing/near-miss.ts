import { MB } from "../limits.ts";
import { linesOfContent } from "../text/new-lines.ts";
import type { LineSpan } from "../text/sorted.ts";
import type { TextFile } from "../text/text-file.ts";

/** Decoding every line of a larger file would make a miss slow. */
const MAX_EXAMINED_BYTES = 32 * MB;
const MAX_PLACES = 5;

type Fold = (line: string) => string;

/** Differences that a reader does not see, in the order that they are folded away. */
const DIFFERENCES: [name: string, fold: Fold][] = [
  ["no-break spaces", (line) => line.replace(/[\u00a0\u2002-\u200a\u202f\u205f\u3000]/g, " ")],
  ["curly quotes", (line) => line.replace(/[\u2018-\u201b]/g, "'").replace(/[\u201c-\u201f]/g, '"')],
  ["trailing spaces", (line) => line.trimEnd()],
  ["indentation", (line) => line.replace(/^[ \t]+/, "")],
  ["tabs or the number of spaces", (line) => line.replace(/[ \t]+/g, " ")],
];

export interface NearMiss {
  /** What differs, in words. */
  differences: string[];
  places: LineSpan[];
}

function foldWith(folds: readonly Fold[]): Fold {
  return (line) => folds.reduce((text, fold) => fold(text), line);
}

/** Text may start and end inside a line; the lines between must be whole. */
function occursIn(lines: readonly string[], wanted: readonly string[]): boolean {
  if (wanted.length === 1) return lines[0]?.includes(wanted[0] ?? "") ?? false;
  return wanted.every((text, index) => {
    if (index === 0) return lines[0]?.endsWith(text);
    return index === wanted.length - 1 ? lines[index]?.startsWith(text) : lines[index] === text;
  });
}

/** Looks for text that was not found, but for differences that are hard to see. This only explains: it never edits. */
export function findNearMiss(file: TextFile, text: string): NearMiss | undefined {
  const foldAll = foldWith(DIFFERENCES.map(([, fold]) => fold));
  const typed = [...linesOfContent(text)];
  const wanted = typed.map(foldAll);
  if (file.size > MAX_EXAMINED_BYTES || wanted.join("") === "") return undefined;

  const places: LineSpan[] = [];
  const recent: string[] = [];
  for (const line of file.lines()) {
    if (recent.push(foldAll(file.textOf(line))) > wanted.length) recent.shift();
    if (recent.length < wanted.length || !occursIn(recent, wanted)) continue;
    if (places.push({ from: line.number - wanted.length + 1, to: line.number }) === MAX_PLACES) break;
  }
  const [first] = places;
  if (!first) return undefined;
  const stored = Array.from(file.lines(first.from, first.to), (line) => file.textOf(line));
  return { differences: nameDifferences(stored, typed), places };
}

/** Drops each fold that the match can do without; those left are the causes. */
function nameDifferences(stored: readonly string[], typed: readonly string[]): string[] {
  let needed = DIFFERENCES;
  for (const difference of DIFFERENCES.toReversed()) {
    const others = needed.filter((other) => other !== difference);
    const fold = foldWith(others.map(([, otherFold]) => otherFold));
    if (occursIn(stored.map(fold), typed.map(fold))) needed = others;
  }
  const hasTabs = (lines: readonly string[]): boolean => lines.some((line) => /^ *\t/.test(line));
  const tabsDiffer = hasTabs(stored) !== hasTabs(typed);
  const names = needed.map(([name]) =>
    name === "indentation" && tabsDiffer ? "indentation (tabs against spaces)" : name,
  );
  return names.length > 0 ? names : ["its final line break"];
}
