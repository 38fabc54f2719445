import { diffArrays } from "diff";
import { type Hunk, hunksOf, newSpan, oldSpan } from "./hunks.ts";
import type { Splice } from "./splice.ts";
import type { TextFile } from "./text-file.ts";

/** Larger hunks, and ones that differ in more lines, stay whole: comparing them would take too long. */
const MAX_REFINED_LINES = 400_000;
const MAX_DIFFERING_LINES = 2000;

/** Like `hunksOf`, without the lines that the splices wrote back unchanged. */
export function differingLines(before: TextFile, after: TextFile, splices: readonly Splice[]): Hunk[] {
  const hunks: Hunk[] = [];
  for (const hunk of hunksOf(before, after, splices).flatMap((coarse) => refine(before, after, coarse))) {
    const last = hunks.at(-1);
    if (last && last.oldLine + last.removed === hunk.oldLine) {
      last.removed += hunk.removed;
      last.added += hunk.added;
    } else hunks.push({ ...hunk });
  }
  return hunks;
}

function refine(before: TextFile, after: TextFile, hunk: Hunk): Hunk[] {
  if (hunk.removed === 0 && hunk.added === 0) return [];
  if (hunk.removed === 0 || hunk.added === 0 || hunk.removed + hunk.added > MAX_REFINED_LINES) return [hunk];
  // The most common hunk needs no search.
  if (hunk.removed === 1 && hunk.added === 1) {
    return before.bytesIn(oldSpan(hunk)).equals(after.bytesIn(newSpan(hunk))) ? [] : [hunk];
  }
  const keys = (file: TextFile, from: number, count: number): bigint[] =>
    Array.from(file.lines(from, from + count - 1), (line) =>
      Bun.hash.wyhash(file.bytesOf(line), BigInt(line.next - line.end)),
    );
  const parts = diffArrays(keys(before, hunk.oldLine, hunk.removed), keys(after, hunk.newLine, hunk.added), {
    maxEditLength: MAX_DIFFERING_LINES,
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
