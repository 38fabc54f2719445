import { firstIndex, type LineSpan, widen } from "../text/sorted.ts";
import { EDGE } from "./context.ts";
import { Relocator } from "./relocate.ts";
import { RunIndex } from "./run-index.ts";
import { type LineHashes, type Snapshot, SURROUNDING_LINES } from "./snapshot.ts";
import type { History } from "./version.ts";

const UNPAIRED = -1;

/** The indexes of a range's first and last line among some older hashes, where they can be told. */
interface Ends {
  first: number | undefined;
  last: number | undefined;
}

/** A snapshot's windows in one array, with an edge around each. */
interface Kept {
  hashes: Uint32Array;
  /** The index of each window's first line. */
  offsets: number[];
}

const keptOfSnapshot = new WeakMap<Snapshot, Kept>();

/**
 * For each line of a present span, its number in an older version, if it stood there unchanged and inside this same
 * range; otherwise 0. Two lines that have lost what stood between them count as changed.
 */
export function counterparts(history: History, span: LineSpan, older: Snapshot): Int32Array {
  const [now, old] = [history.at(0)?.snapshot.whole, older.whole];
  if (!now || !old) return counterpartsAmongKept(history, span, older);
  return pair(now.exact.subarray(span.from - 1, span.to), old.exact, endsIn(old, now, span)).map((at) => at + 1);
}

function endsIn(old: LineHashes, now: LineHashes, span: LineSpan): Ends {
  const backwards = Relocator.of(now, old);
  const whole = backwards.locate(span);
  if (whole.kind === "found") return { first: whole.line - 1, last: whole.line - 1 + span.to - span.from };
  const end = (line: number, outwards: 1 | -1): number | undefined => {
    const own = backwards.locate({ from: line, to: line });
    if (own.kind !== "gone") return own.kind === "found" ? own.line - 1 : undefined;
    // An end that is new stands where the lines beyond it begin.
    for (let beyond = line + outwards; Math.abs(beyond - line) <= SURROUNDING_LINES; beyond += outwards) {
      if (beyond < 1 || beyond > now.exact.length) return beyond < 1 ? 0 : old.exact.length - 1;
      const neighbour = backwards.locate({ from: beyond, to: beyond });
      if (neighbour.kind === "found") return neighbour.line - 1 - outwards;
    }
    return undefined;
  };
  return { first: end(span.from, -1), last: end(span.to, 1) };
}

/** A big file's twins are unknown, so an end is told only by all the surroundings on its outer side. */
function counterpartsAmongKept(history: History, span: LineSpan, older: Snapshot): Int32Array {
  const { start, exact } = history.presentLines(widen(span, SURROUNDING_LINES));
  const now = new Uint32Array(exact.length + 2).fill(EDGE);
  now.set(exact, 1);
  const [first, last] = [span.from - start + 1, span.to - start + 1];
  const above = now.subarray(Math.max(0, first - SURROUNDING_LINES), first + 1);
  const below = now.subarray(last, last + 1 + SURROUNDING_LINES);
  const { hashes, offsets } = keptOf(older);
  const index = RunIndex.of(hashes);
  const aboveAt = index.onlyPlaceOf(above);
  const ends = {
    first: aboveAt === undefined ? undefined : aboveAt + above.length - 1,
    last: index.onlyPlaceOf(below),
  };
  return pair(now.subarray(first, last + 1), hashes, ends).map((at) => {
    const window = firstIndex(offsets.length, (next) => (offsets[next] ?? 0) > at) - 1;
    return at === UNPAIRED ? 0 : (older.windows[window]?.start ?? 0) + at - (offsets[window] ?? 0);
  });
}

function keptOf(snapshot: Snapshot): Kept {
  const known = keptOfSnapshot.get(snapshot);
  if (known) return known;
  const length = snapshot.windows.reduce((sum, { exact }) => sum + exact.length + 1, 1);
  const kept: Kept = { hashes: new Uint32Array(length).fill(EDGE), offsets: [] };
  let offset = 1;
  for (const { exact } of snapshot.windows) {
    kept.hashes.set(exact, offset);
    kept.offsets.push(offset);
    offset += exact.length + 1;
  }
  keptOfSnapshot.set(snapshot, kept);
  return kept;
}

/**
 * Pairs the lines of a range with old ones between its ends, one to one. Pairs grow over equal neighbours: from each
 * end that is known, and, if both are, from each line that stands once in the range and stood once in it.
 */
function pair(lines: Uint32Array, old: Uint32Array, { first, last }: Ends): Int32Array {
  const pairs = new Int32Array(lines.length).fill(UNPAIRED);
  const taken = new Set<number>();
  const grow = (start: number, oldStart: number, step: 1 | -1): void => {
    for (let at = start, oldAt = oldStart; pairs[at] === UNPAIRED; at += step, oldAt += step) {
      if (oldAt < (first ?? 0) || oldAt > (last ?? old.length) || taken.has(oldAt) || lines[at] !== old[oldAt]) return;
      pairs[at] = oldAt;
      taken.add(oldAt);
    }
  };
  if (first !== undefined) grow(0, first, 1);
  if (last !== undefined) grow(lines.length - 1, last, -1);
  if (first !== undefined && last !== undefined && taken.size < lines.length) {
    const [inNew, inOld] = [RunIndex.of(lines), RunIndex.of(old.subarray(first, last + 1))];
    for (let at = 0; at < lines.length; at++) {
      if (pairs[at] !== UNPAIRED) continue;
      const line = lines.subarray(at, at + 1);
      const place = inOld.onlyPlaceOf(line);
      if (place === undefined || inNew.onlyPlaceOf(line) === undefined) continue;
      grow(at, first + place, 1);
      grow(at - 1, first + place - 1, -1);
    }
  }
  const isSeam = (at: number): boolean => {
    const [upper, lower] = [pairs[at] ?? UNPAIRED, pairs[at + 1] ?? UNPAIRED];
    return upper !== UNPAIRED && lower !== UNPAIRED && lower !== upper + 1;
  };
  return pairs.map((oldAt, at) => (isSeam(at - 1) || isSeam(at) ? UNPAIRED : oldAt));
}
