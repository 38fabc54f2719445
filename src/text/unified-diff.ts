import { diffArrays } from "diff";
import type { Budget } from "./budget.ts";
import { type Hunk, hunksOf } from "./hunks.ts";
import { NO_SOURCE } from "./source.ts";
import type { Splice } from "./splice.ts";
import { type Line, TextFile } from "./text-file.ts";

const CONTEXT = 3;
/** Longer hunks are printed as they are: comparing them line by line would take too long. */
const MAX_REFINED_LINES = 20_000;

export interface DiffSide {
  path: string;
  /** As git writes it. */
  mode: string;
  /** Missing for a file that is not text. */
  file: TextFile | undefined;
}

/** One file's change; a side is missing where the file is created or deleted. */
export interface DiffInput {
  from: DiffSide | undefined;
  to: DiffSide | undefined;
  splices: readonly Splice[];
}

/** Prints changes as `git diff` would, as far as the budget goes. */
export function unifiedDiff(changes: readonly DiffInput[], budget: Budget): { text: string; complete: boolean } {
  let text = "";
  for (const change of changes) {
    for (const line of diffLines(change)) {
      if (!budget.spend(Buffer.byteLength(line))) return { text, complete: false };
      text += line;
    }
  }
  return { text, complete: true };
}

function* diffLines({ from, to, splices }: DiffInput): Generator<string> {
  const oldName = quotePath(`a/${(from ?? to)?.path}`);
  const newName = quotePath(`b/${(to ?? from)?.path}`);
  yield `diff --git ${oldName} ${newName}\n`;
  if (to && !from) yield `new file mode ${to.mode}\n`;
  if (from && !to) yield `deleted file mode ${from.mode}\n`;
  if (from && to && from.mode !== to.mode) yield `old mode ${from.mode}\nnew mode ${to.mode}\n`;
  if (from && to && from.path !== to.path)
    yield `rename from ${quotePath(from.path)}\nrename to ${quotePath(to.path)}\n`;
  if (splices.length === 0) return;

  const nothing = TextFile.open("", NO_SOURCE);
  const oldLabel = from ? oldName : "/dev/null";
  const newLabel = to ? newName : "/dev/null";
  const [before, after] = [from, to].map((side) => (side ? side.file : nothing)?.asGitSeesIt());
  if (!before || !after) {
    yield `Binary files ${oldLabel} and ${newLabel} differ\n`;
    return;
  }
  const groups = groupHunks(hunksOf(before, after, splices).flatMap((hunk) => refine(before, after, hunk)));
  const tabbed = (label: string): string => (label.includes(" ") ? `${label}\t` : label);
  if (groups.length > 0) yield `--- ${tabbed(oldLabel)}\n+++ ${tabbed(newLabel)}\n`;
  for (const group of groups) yield* groupLines(before, after, group);
}

function withEnding(file: TextFile, line: Line): string {
  return file.textOf(line) + file.format.encoding.decode(file.bytes(line.end, line.next));
}

/** Splits a hunk around the lines that it wrote back unchanged. */
function refine(before: TextFile, after: TextFile, hunk: Hunk): Hunk[] {
  if (hunk.removed === 0 && hunk.added === 0) return [];
  if (hunk.removed === 0 || hunk.added === 0 || hunk.removed + hunk.added > MAX_REFINED_LINES) return [hunk];
  const keys = (file: TextFile, from: number, count: number): bigint[] =>
    Array.from(file.lines(from, from + count - 1), (line) =>
      Bun.hash.wyhash(file.bytesOf(line), BigInt(line.next - line.end)),
    );
  const parts = diffArrays(keys(before, hunk.oldLine, hunk.removed), keys(after, hunk.newLine, hunk.added), {
    maxEditLength: 1000,
  });
  if (!parts) return [hunk];
  const hunks: Hunk[] = [];
  let { oldLine, newLine } = hunk;
  for (const { added, removed, count } of parts) {
    if (added || removed) hunks.push({ oldLine, removed: removed ? count : 0, newLine, added: added ? count : 0 });
    if (!added) oldLine += count;
    if (!removed) newLine += count;
  }
  return hunks;
}

function groupHunks(hunks: readonly Hunk[]): Hunk[][] {
  const groups: Hunk[][] = [];
  let previousEnd = Number.NEGATIVE_INFINITY;
  for (const hunk of hunks) {
    if (hunk.oldLine - previousEnd > 2 * CONTEXT) groups.push([]);
    groups.at(-1)?.push(hunk);
    previousEnd = hunk.oldLine + hunk.removed;
  }
  return groups;
}

function* groupLines(before: TextFile, after: TextFile, group: readonly Hunk[]): Generator<string> {
  const first = group[0];
  const last = group.at(-1);
  if (!first || !last) return;
  const oldEnd = last.oldLine + last.removed;
  const above = Math.min(CONTEXT, first.oldLine - 1);
  const below = [...before.lines(oldEnd, oldEnd + CONTEXT - 1)].length;
  const range = (start: number, end: number): string => {
    const count = end - start + above + below;
    return `${count === 0 ? 0 : start - above},${count}`;
  };
  yield `@@ -${range(first.oldLine, oldEnd)} +${range(first.newLine, last.newLine + last.added)} @@\n`;
  let position = first.oldLine - above;
  for (const hunk of group) {
    yield* signed(" ", before, position, hunk.oldLine - position);
    yield* signed("-", before, hunk.oldLine, hunk.removed);
    yield* signed("+", after, hunk.newLine, hunk.added);
    position = hunk.oldLine + hunk.removed;
  }
  yield* signed(" ", before, position, below);
}

function* signed(sign: string, file: TextFile, from: number, count: number): Generator<string> {
  for (const line of file.lines(from, from + count - 1)) {
    const text = sign + withEnding(file, line);
    if (line.end === line.next) yield `${text}\n\\ No newline at end of file\n`;
    else yield text.endsWith("\n") ? text : `${text}\n`;
  }
}

function quotePath(path: string): string {
  const escaped = path.replace(/["\\]|[^ -\uffff]/g, (character) =>
    character < " " ? `\\${character.charCodeAt(0).toString(8).padStart(3, "0")}` : `\\${character}`,
  );
  return escaped === path ? path : `"${escaped}"`;
}
