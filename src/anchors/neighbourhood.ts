import { type LineSpan, spansInclude, widen } from "../text/sorted.ts";
import type { TextFile } from "../text/text-file.ts";
import type { Site, Traces } from "./marks.ts";
import { type Placement, Relocator } from "./relocate.ts";
import { hashLines, part, SURROUNDING_LINES, spanOf, type Window } from "./snapshot.ts";

/** Fewer marks than this may come together by chance. */
const FEWEST_MARKS = 8;
/** A site that has this many of another's marks is in part a copy of it. */
const MARKS_OF_A_COPY = 3;
/** With more copies than this, marks come close to being common, and the true site may not be among those found. */
const MOST_COPIES = 4;

/** A line's number then and now. */
interface Pair {
  old: number;
  now: number;
}

/** The same stretch in both versions, from one mark to another. No twin in it is unknown. */
interface Excerpts {
  old: Window;
  now: Window;
}

/** Lines that have left a neighbourhood which is otherwise as it was. */
export interface Departure {
  run: Uint32Array;
  /** The old number of the first. */
  line: number;
}

function sharedMarks(one: Site, other: Site): number {
  return other.marks.keys().reduce((count, oldLine) => count + Number(one.marks.has(oldLine)), 0);
}

/** The marks that a site has once, and that moved by as many lines as another did, in their old order. */
function firmPairs({ marks }: Site): Pair[] {
  const pairs = [...marks].flatMap(([old, [now, twin]]) => (now && !twin ? [{ old, now }] : []));
  pairs.sort((a, b) => a.old - b.old);
  const agree = (one: Pair, other: Pair | undefined): boolean =>
    other !== undefined && other.now - other.old === one.now - one.old;
  return pairs.filter((pair, index) => agree(pair, pairs[index - 1]) || agree(pair, pairs[index + 1]));
}

/** What has become of the kept lines around a target, judged by where their rare lines now stand. */
export class Neighbourhood {
  readonly #sites: readonly Site[];
  /** The site that it is, if the marks are enough to tell. */
  readonly #home: Site | "contested" | undefined;
  readonly #excerpts: Excerpts | undefined;

  constructor(
    private readonly file: TextFile,
    private readonly kept: Window,
    /** By how many bytes the file has grown. */
    private readonly growth: number,
    { sites, markCount }: Traces,
  ) {
    this.#sites = sites;
    const [best] = sites;
    const home = best && best.marks.size >= FEWEST_MARKS ? this.#chooseHome(best) : undefined;
    this.#home = home;
    if (typeof home === "object" && this.#isSure(home, markCount)) this.#excerpts = this.#excerptsOf(home);
  }

  /** Follows a block as in a small file, if marks of a sure site stand on both sides of it. */
  locate({ from, to }: LineSpan): Placement | undefined {
    if (!this.#excerpts) return undefined;
    const { old, now } = this.#excerpts;
    if (from < old.start || to >= old.start + old.exact.length) return undefined;
    const placement = Relocator.of(old, now).locate({ from: from - old.start + 1, to: to - old.start + 1 });
    const inFile = (line: number): number => now.start + line - 1;
    if (placement.kind === "found") return { kind: "found", line: inFile(placement.line) };
    return placement.kind === "gone" ? placement : { kind: "unsure", candidates: placement.candidates.map(inFile) };
  }

  /** Whether a present line is among those that `locate` looks at. */
  holds(line: number): boolean {
    return this.#excerpts !== undefined && spansInclude([spanOf(this.#excerpts.now)], line);
  }

  /** Whether a line is in what may be an old copy of the neighbourhood. */
  mayBeCopy(line: number): boolean {
    const home = this.#home;
    if (typeof home !== "object") return home === "contested";
    const sites = this.#sites.filter((site) => spansInclude([widen(site, SURROUNDING_LINES)], line));
    if (sites.includes(home)) return !this.#sizeExplains(home) && this.#mayHaveBeenDeleted(home);
    return sites.some((site) => sharedMarks(home, site) >= MARKS_OF_A_COPY);
  }

  /** Where one run has gone and the file has kept its size, as many bytes have arrived elsewhere. */
  departure(): Departure | undefined {
    if (!this.#excerpts || this.growth !== 0) return undefined;
    const [old, now] = [this.#excerpts.old.exact, this.#excerpts.now.exact];
    let [head, tail] = [0, 0];
    while (head < now.length && old[head] === now[head]) head++;
    while (tail < now.length && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
    // Beside equal lines the run could start higher or lower. These lines are in it either way.
    const run = old.subarray(head, Math.max(0, old.length - tail));
    return head + tail >= now.length && run.length > 0 ? { run, line: this.#excerpts.old.start + head } : undefined;
  }

  /** Among copies it is the only one that the size explains, and only if no other has a mark that it has lost. */
  #chooseHome(best: Site): Site | "contested" {
    const isExplained = this.#sizeExplains(best);
    const copies = this.#sites.filter((site) => {
      const shared = sharedMarks(best, site);
      // What is left of a neighbourhood that was rewritten can be little.
      return shared >= best.marks.size / 2 || (!isExplained && shared >= MARKS_OF_A_COPY && this.#sizeExplains(site));
    });
    if (copies.length === 1) return best;
    const [home, ...others] = copies.filter((site) => this.#sizeExplains(site));
    if (!home || others.length > 0 || copies.length > MOST_COPIES) return "contested";
    return copies.every((site) => sharedMarks(home, site) === site.marks.size) ? home : "contested";
  }

  /** A site that lacks marks could be a look-alike of a neighbourhood that is gone. */
  #isSure(home: Site, markCount: number): boolean {
    if (!this.#sizeExplains(home)) return false;
    return home.marks.size === markCount || (home.marks.size >= markCount / 2 && !this.#mayHaveBeenDeleted(home));
  }

  /** Lines that come or go above a place move it by no more lines than bytes. */
  #sizeExplains({ marks }: Site): boolean {
    const most = Math.abs(this.growth);
    return marks.entries().some(([old, places]) => places.some((now) => Math.abs(now - old) <= most));
  }

  #mayHaveBeenDeleted({ from, to }: Site): boolean {
    return -this.growth >= (this.file.startOf(to + 1) - this.file.startOf(from)) / 2;
  }

  #excerptsOf(home: Site): Excerpts | undefined {
    const pairs = firmPairs(home);
    const [first, last] = [pairs[0], pairs.at(-1)];
    if (!first || !last || first.now >= last.now) return undefined;
    return {
      old: part(this.kept, { from: first.old, to: last.old }),
      now: hashLines(this.file, { from: first.now, to: last.now }),
    };
  }
}
