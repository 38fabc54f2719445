import { MAX_CANDIDATES } from "../limits.ts";
import { DIRECTIONS, type Placement } from "./relocate.ts";
import { standsAt } from "./run-index.ts";
import { type Sought, SURROUNDING_LINES } from "./snapshot.ts";

/** With one whole side matching, the other must match this far: a deleted line's twin can inherit one side. */
const MIN_OTHER_SIDE = 3;

/** A run of lines to look for. `visit` says whether more of its places are wanted. */
export interface Probe {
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

/** Finds a block by all the surroundings on one of its sides. This needs no rare line. */
export class Sides {
  #places = 0;
  /** The places where all of one side matches, and how far each side does. */
  readonly #named: { line: number; above: number; below: number }[] = [];
  /** How often each side stands anywhere, with the block or without. */
  readonly #sides = { above: 0, below: 0 };
  /** A side that is shorter than this, as at the file's edge, says too little. */
  readonly #wholeSide: number;
  readonly #runs: Record<"above" | "block" | "below", Uint32Array>;

  constructor(private readonly sought: Sought) {
    const { span, window } = sought;
    const [start, end] = [span.from - window.start, span.to - window.start + 1];
    this.#runs = {
      above: window.exact.subarray(Math.max(0, start - SURROUNDING_LINES), start),
      block: window.exact.subarray(start, end),
      below: window.exact.subarray(end, end + SURROUNDING_LINES),
    };
    this.#wholeSide = Math.max(this.#runs.above.length, this.#runs.below.length);
  }

  probes(): Probe[] {
    const sides = DIRECTIONS.map((side) => ({
      run: this.#runs[side],
      visit: () => ++this.#sides[side] < 2,
    }));
    return [{ run: this.#runs.block, visit: (hashes, at, line) => this.#weigh(hashes, at, line) }, ...sides];
  }

  #weigh(hashes: Uint32Array, at: number, line: number): boolean {
    const { above, block, below } = this.#runs;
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
    const bothAgree = DIRECTIONS.every((side) => place[side] >= Math.min(MIN_OTHER_SIDE, this.#runs[side].length));
    // A side that also stands elsewhere may have been left behind there by a target that is gone.
    const onceNow = DIRECTIONS.filter((side) => place[side] === this.#wholeSide && this.#sides[side] === 1);
    const hasOwnSide = onceNow.some((side) => !standsTwice(this.#runs[side], sought.window.exact));
    // One that stood twice and now stands once may be a twin's.
    if (onceNow.length > 0 && !hasOwnSide) return { kind: "unsure", candidates: [] };
    // Lines that come or go above a target move it by no more lines than bytes.
    const sizeExplainsMove = Math.abs(place.line - sought.span.from) <= Math.abs(fileBytes - sought.fileBytes);
    const isSure = hasOwnSide ? bothAgree || this.#places === 1 : bothAgree && sizeExplainsMove;
    return isSure ? { kind: "found", line: place.line } : { kind: "unsure", candidates: [] };
  }
}
