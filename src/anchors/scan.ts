import type { TextFile } from "../text/text-file.ts";
import { Marks } from "./marks.ts";
import { Neighbourhood } from "./neighbourhood.ts";
import type { Placement } from "./relocate.ts";
import { standsAt } from "./run-index.ts";
import { type Probe, Sides } from "./sides.ts";
import {
  hashLines,
  NEIGHBOURHOOD_LINES,
  part,
  type Sought,
  SURROUNDING_LINES,
  spanOf,
  type Window,
} from "./snapshot.ts";

const SEGMENT_LINES = 65_536;
/** Neighbourhoods start and end at multiples of this, so that the targets of a batch share them. */
const TILE_LINES = 64;
/** A longer block is found by its sides alone, since marks take memory for each of its lines. */
const LONGEST_MARKED_BLOCK = 4096;

/** Finds blocks in a file too big to keep hashes of, with flat memory. Twins outside the kept lines are unknown. */
export function scanFor(file: TextFile, wanted: readonly Sought[]): Placement[] {
  if (wanted.length === 0) return [];
  const groups = groupsOf(wanted.filter(({ span }) => span.to - span.from < LONGEST_MARKED_BLOCK));
  const marks = new Marks(groups.map(({ kept }) => kept));
  const sides = new Map(wanted.map((sought) => [sought, new Sides(sought)]));
  pass(
    file,
    [...sides.values()].flatMap((one) => one.probes()),
    marks,
  );

  const placements = new Map([...sides].map(([sought, own]) => [sought, own.placement(file.size)]));
  const departed: Departed[] = [];
  for (const { kept, fileBytes, members } of groups) {
    const neighbourhood = new Neighbourhood(file, kept, file.size - fileBytes, marks.tracesOf(kept));
    const departure = neighbourhood.departure();
    for (const sought of members) {
      const placement = placementOf(sought, neighbourhood, placements.get(sought) as Placement);
      placements.set(sought, placement);
      if (placement.kind === "found" || !departure) continue;
      const { run, line } = departure;
      const { from, to } = sought.span;
      if (line <= from && to < line + run.length) departed.push({ sought, run, offset: from - line, places: [] });
    }
  }
  // A run that has left its neighbourhood is known only now, so finding it takes a second pass.
  pass(
    file,
    departed.map(({ run, places }) => ({ run, visit: (_hashes, _at, line) => places.push(line) < 2 })),
  );
  for (const {
    sought,
    offset,
    places: [line, another],
  } of departed) {
    if (line && !another) placements.set(sought, { kind: "found", line: line + offset });
  }
  return wanted.map((sought) => placements.get(sought) as Placement);
}

/** Blocks with the same neighbourhood. */
interface Group {
  kept: Window;
  fileBytes: number;
  members: Sought[];
}

/** A block that is `offset` lines into a run which has moved, and the first places of that run. */
interface Departed {
  sought: Sought;
  run: Uint32Array;
  offset: number;
  places: number[];
}

function groupsOf(wanted: readonly Sought[]): Group[] {
  const keptAround = ({ span, window }: Sought): Window => {
    const { from, to } = spanOf(window);
    return part(window, {
      from: Math.max(from, Math.floor((span.from - NEIGHBOURHOOD_LINES) / TILE_LINES) * TILE_LINES),
      to: Math.min(to, Math.ceil((span.to + NEIGHBOURHOOD_LINES) / TILE_LINES) * TILE_LINES),
    });
  };
  return [...Map.groupBy(wanted, ({ window }) => window).values()]
    .flatMap((own) => [...Map.groupBy(own, (sought) => JSON.stringify(spanOf(keptAround(sought)))).values()])
    .map((members) => {
      const first = members[0] as Sought;
      return { kept: keptAround(first), fileBytes: first.fileBytes, members };
    });
}

/** The neighbourhood decides where it can. Otherwise a whole side does, unless it may be that of a copy. */
function placementOf({ span }: Sought, neighbourhood: Neighbourhood, bySides: Placement): Placement {
  const near = neighbourhood.locate(span);
  if (near && near.kind !== "gone") return near;
  if (bySides.kind !== "found") return bySides;
  const isDoubtful = neighbourhood.mayBeCopy(bySides.line) || (near && neighbourhood.holds(bySides.line));
  return isDoubtful ? { kind: "unsure", candidates: [] } : bySides;
}

function pass(file: TextFile, all: readonly Probe[], marks?: Marks): void {
  const probes = all.filter(({ run }) => run.length > 0);
  const byFirstLine = new Map([...Map.groupBy(probes, ({ run }) => run[0])].map(([hash, own]) => [hash, new Set(own)]));
  const overlap = probes.reduce((most, { run }) => Math.max(most, run.length), 0) + SURROUNDING_LINES;
  for (let from = 1; probes.length > 0 && file.hasLine(from); from += SEGMENT_LINES) {
    const { start, exact, loose } = hashLines(file, {
      from: Math.max(1, from - SURROUNDING_LINES),
      to: from + SEGMENT_LINES + overlap,
    });
    for (let at = from - start; at < Math.min(exact.length, from - start + SEGMENT_LINES); at++) {
      marks?.note(loose[at] as number, start + at);
      const waiting = byFirstLine.get(exact[at]);
      if (!waiting) continue;
      for (const probe of waiting) {
        if (standsAt(probe.run, exact, at) && !probe.visit(exact, at, start + at)) waiting.delete(probe);
      }
    }
  }
}
