import type { LineSpan } from "../text/sorted.ts";
import { Lines, type Occurrence, occurrences } from "./context.ts";
import { RunIndex } from "./run-index.ts";
import type { LineHashes } from "./snapshot.ts";

/** Where a block of lines is after a change that nobody described. Lines count from 1. */
export type Placement = { kind: "found"; line: number } | { kind: "gone" } | { kind: "unsure"; candidates: number[] };

type Direction = "above" | "below";
export const DIRECTIONS: readonly Direction[] = ["above", "below"];
const MAX_RIVALS = 8;
/** A copy brings some of the original's surroundings along. Where there may be one, less context than this proves nothing. */
const CONTEXT_PAST_A_COPY = 12;
/** How much context to look up on each side. More is tried where the nearest lines are all common ones. */
const LOOKED_UP_CONTEXT = [CONTEXT_PAST_A_COPY, 64, 512];

function longest(places: readonly Occurrence[], direction: Direction): number {
  return places.reduce((most, place) => Math.max(most, place[direction]), 0);
}

/** The places with the most context in one direction, if that is more than `floor`. */
function best(places: readonly Occurrence[], direction: Direction, floor: number): Occurrence[] {
  const most = longest(places, direction);
  return most > floor ? places.filter((place) => place[direction] === most) : [];
}

function unsure(places: readonly Occurrence[]): Placement {
  return { kind: "unsure", candidates: [...new Set(places.map(({ at }) => at + 1))].sort((a, b) => a - b) };
}

/**
 * Two witnesses, the lines above a block and the lines below it. One speaks only if it matches further
 * than it did for any of the block's twins in the old version. Nearness is never evidence.
 */
class Witnesses {
  readonly #old: Lines;
  readonly #now: Lines;

  constructor(
    private readonly old: Uint32Array,
    private readonly now: Uint32Array,
  ) {
    this.#old = Lines.of(old);
    this.#now = Lines.of(now);
  }

  locate(at: number, size: number): Placement {
    return this.#lookUp(at, size) ?? this.#weigh(at, size);
  }

  /** What `#weigh` would say in the plain cases, without its passes over the file. */
  #lookUp(at: number, size: number): Placement | undefined {
    const [inOld, inNow] = [RunIndex.of(this.old), RunIndex.of(this.now)];
    if (inNow.placesOf(this.old.subarray(at, at + size))?.length === 0) return { kind: "gone" };
    const onlyPlaceWith = (above: number, below: number): number | undefined => {
      const start = Math.max(0, at - above);
      const run = this.old.subarray(start, at + size + below);
      const place = inOld.onlyPlaceOf(run) === undefined ? undefined : inNow.onlyPlaceOf(run);
      return place === undefined ? undefined : place + at - start;
    };
    const alone = onlyPlaceWith(0, 0);
    if (alone !== undefined) return { kind: "found", line: alone + 1 };
    for (const context of LOOKED_UP_CONTEXT) {
      if (at < context || at + size + context > this.old.length) break;
      const place = onlyPlaceWith(context, 0);
      if (place !== undefined && place === onlyPlaceWith(0, context)) return { kind: "found", line: place + 1 };
    }
    return undefined;
  }

  #weigh(at: number, size: number): Placement {
    const twins = occurrences(this.#old, this.#old, at, size);
    const floor = { above: longest(twins, "above"), below: longest(twins, "below") };
    const places = occurrences(this.#now, this.#old, at, size, Math.max(floor.above, floor.below));
    const [only] = places;
    if (!only) return { kind: "gone" };
    if (twins.length === 0 && places.length === 1) return { kind: "found", line: only.at + 1 };

    const above = best(places, "above", floor.above);
    const below = best(places, "below", floor.below);
    const named = new Set(below);
    const agreed =
      above.length > 0 && below.length > 0 ? above.filter((place) => named.has(place)) : [...above, ...below];
    const [place] = agreed;
    if (!place || agreed.length > 1) return unsure([...above, ...below]);
    const reachesEdge = place.above > place.at || place.at + size + place.below > this.#now.length;
    const hasNewTwin = places.length > twins.length + 1;
    if (hasNewTwin && !reachesEdge && place.above + place.below < CONTEXT_PAST_A_COPY) {
      return unsure(
        places.filter((other) => twins.length === 0 || other.above > floor.above || other.below > floor.below),
      );
    }
    const silent = DIRECTIONS.find((direction) => place[direction] <= floor[direction]);
    if (silent && this.#isClaimedByTwin(place, size, silent)) return unsure([place]);
    return { kind: "found", line: place.at + 1 };
  }

  /** Whether the side that says nothing for the block speaks for one of its twins, as when the block was deleted. */
  #isClaimedByTwin(place: Occurrence, size: number, direction: Direction): boolean {
    const rivals = best(occurrences(this.#old, this.#now, place.at, size), direction, place[direction]);
    return rivals.slice(0, MAX_RIVALS).some((rival) => {
      const ownPlaces = occurrences(this.#now, this.#old, rival.at, size);
      const other = direction === "above" ? "below" : "above";
      const isAccountedFor = ownPlaces.some(
        (own) => own.at !== place.at && own[direction] >= rival[direction] && own[other] > rival[other],
      );
      return !isAccountedFor;
    });
  }
}

/** Follows blocks of lines from one version of a file to another, by their hashes alone. */
export class Relocator {
  readonly #exact: Witnesses;
  readonly #loose: Witnesses;

  constructor(
    private readonly old: LineHashes,
    private readonly now: LineHashes,
  ) {
    this.#exact = new Witnesses(old.exact, now.exact);
    this.#loose = new Witnesses(old.loose, now.loose);
  }

  /** Asks twice: with indentation, which tells twins apart, and without it, which sees through a re-indented block. */
  locate({ from, to }: LineSpan): Placement {
    const size = to - from + 1;
    const exact = this.#exact.locate(from - 1, size);
    if (exact.kind === "gone") return exact;
    const loose = this.#loose.locate(from - 1, size);
    if (loose.kind !== "found")
      return exact.kind === "found" && !this.#isIntact(from, exact.line, size) ? { kind: "gone" } : exact;
    if (!this.#isIntact(from, loose.line, size)) return { kind: "gone" };
    const named = exact.kind === "found" ? [exact.line] : exact.candidates;
    if (named.length === 0 || (exact.kind === "found" && exact.line === loose.line)) return loose;
    return { kind: "unsure", candidates: [...new Set([...named, loose.line])].sort((a, b) => a - b) };
  }

  #isIntact(oldLine: number, newLine: number, size: number): boolean {
    return (["exact", "loose"] as const).every((kind) =>
      this.old[kind]
        .subarray(oldLine - 1, oldLine - 1 + size)
        .every((hash, index) => hash === this.now[kind][newLine - 1 + index]),
    );
  }
}

/** Whether a change gave any surviving line another number. */
export function shiftsLines(old: Uint32Array, now: Uint32Array): boolean {
  const arrived = new Set(now.filter((hash, index) => hash !== old[index]));
  return old.some((hash, index) => hash !== now[index] && arrived.has(hash));
}
