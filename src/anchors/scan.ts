import { MAX_CANDIDATES } from "../limits.ts";
import type { LineSpan } from "../text/sorted.ts";
import type { TextFile } from "../text/text-file.ts";
import { DIRECTIONS, type Placement } from "./relocate.ts";
import { standsAt } from "./run-index.ts";
import { hashLines, type Snapshot, SURROUNDING_LINES } from "./snapshot.ts";

const SEGMENT_LINES = 65_536;
/** With one whole side matching, the other must match this far: a deleted line's twin can inherit one side. */
const MIN_OTHER_SIDE = 3;

/** A block from a partial snapshot, with the surroundings that were kept. */
export interface Sought {
  above: Uint32Array;
  block: Uint32Array;
  below: Uint32Array;
  /** Where it was, in a file of how many bytes. */
  line: number;
  fileBytes: number;
  /** The kept lines that it was among. */
  window: Uint32Array;
}

export function soughtIn(snapshot: Snapshot, span: LineSpan): Sought | undefined {
  const window = snapshot.windowAround(span);
  if (!window) return undefined;
  const [start, end] = [span.from - window.start, span.to - window.start + 1];
  return {
    above: window.exact.subarray(Math.max(0, start - SURROUNDING_LINES), start),
    block: window.exact.subarray(start, end),
    below: window.exact.subarray(end, end + SURROUNDING_LINES),
    line: span.from,
    fileBytes: snapshot.fileBytes,
    window: window.exact,
  };
}

/** A run of lines to look for. `visit` says whether more of its places are wanted. */
interface Probe {
  run: Uint32Array;
  visit(hashes: Uint32Array, at: number, line: number): boolean;
}

function standsTwice(run: Uint32Array, hashes: Uint32Array): boolean {
  const first = run[0] ?? 0;
  let count = 0;
  for (let at = hashes.indexOf(first); at !== -1 && count < 2; at = hashes.indexOf(first, at + 1)) {
    if (standsAt(run, hashes, at)) count++;
  }
  return count === 2;
}

/** What one pass finds of a block and of its surroundings. */
class Tally {
  #places = 0;
  /** The places where all of one side matches, and how far each side does. */
  readonly #named: { line: number; above: number; below: number }[] = [];
  /** How often each side stands anywhere, with the block or without. */
  readonly #sides = { above: 0, below: 0 };
  /** A side that is shorter than this, as at the file's edge, says too little. */
  readonly #wholeSide: number;

  constructor(private readonly sought: Sought) {
    this.#wholeSide = Math.max(sought.above.length, sought.below.length);
  }

  probes(): Probe[] {
    const sides = DIRECTIONS.map((side) => ({
      run: this.sought[side],
      visit: () => ++this.#sides[side] < 2,
    }));
    return [{ run: this.sought.block, visit: (hashes, at, line) => this.#weigh(hashes, at, line) }, ...sides];
  }

  #weigh(hashes: Uint32Array, at: number, line: number): boolean {
    const { above, block, below } = this.sought;
    let up = 0;
    while (up < above.length && above[above.length - 1 - up] === hashes[at - 1 - up]) up++;
    let down = 0;
    while (down < below.length && below[down] === hashes[at + block.length + down]) down++;
    this.#places++;
    if (Math.max(up, down) === this.#wholeSide) this.#named.push({ line, above: up, below: down });
    return this.#named.length < MAX_CANDIDATES;
  }

  /** The old file may have had twins that were never hashed, so being the only place now proves nothing. */
  placement(fileBytes: number): Placement {
    const { sought } = this;
    const [place, ...others] = this.#named;
    if (this.#places === 0) return { kind: "gone" };
    if (!place) return { kind: "unsure", candidates: [] };
    if (others.length > 0) return { kind: "unsure", candidates: this.#named.map(({ line }) => line) };
    const bothAgree = DIRECTIONS.every((side) => place[side] >= Math.min(MIN_OTHER_SIDE, sought[side].length));
    // A side that also stands elsewhere may have been left behind there by a target that is gone.
    const onceNow = DIRECTIONS.filter((side) => place[side] === this.#wholeSide && this.#sides[side] === 1);
    const hasOwnSide = onceNow.some((side) => !standsTwice(sought[side], sought.window));
    // One that stood twice and now stands once may be a twin's.
    if (onceNow.length > 0 && !hasOwnSide) return { kind: "unsure", candidates: [] };
    // Lines that come or go above a target move it by no more lines than bytes.
    const sizeExplainsMove = Math.abs(place.line - sought.line) <= Math.abs(fileBytes - sought.fileBytes);
    const isSure = hasOwnSide ? bothAgree || this.#places === 1 : bothAgree && sizeExplainsMove;
    return isSure ? { kind: "found", line: place.line } : { kind: "unsure", candidates: [] };
  }
}

/**
 * Finds blocks in a file too big to keep hashes of, in one pass with flat memory. Twins outside the
 * kept lines are unknown, so this asks for far more context than `Relocator` does.
 */
export function scanFor(file: TextFile, wanted: readonly Sought[]): Placement[] {
  const tallies = wanted.map((sought) => new Tally(sought));
  const probes = tallies.flatMap((tally) => tally.probes()).filter(({ run }) => run.length > 0);
  const byFirstLine = new Map([...Map.groupBy(probes, ({ run }) => run[0])].map(([hash, all]) => [hash, new Set(all)]));
  const overlap = wanted.reduce((most, { block }) => Math.max(most, block.length), 0) + SURROUNDING_LINES;
  for (let from = 1; wanted.length > 0 && file.hasLine(from); from += SEGMENT_LINES) {
    const { start, exact } = hashLines(file, {
      from: Math.max(1, from - SURROUNDING_LINES),
      to: from + SEGMENT_LINES + overlap,
    });
    for (let at = from - start; at < Math.min(exact.length, from - start + SEGMENT_LINES); at++) {
      const waiting = byFirstLine.get(exact[at]);
      if (!waiting) continue;
      for (const probe of waiting) {
        if (standsAt(probe.run, exact, at) && !probe.visit(exact, at, start + at)) waiting.delete(probe);
      }
    }
  }
  return tallies.map((tally) => tally.placement(file.size));
}
