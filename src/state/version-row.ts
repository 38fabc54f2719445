import { Snapshot, type Window } from "../anchors/snapshot.ts";
import type { Move, Version } from "../anchors/version.ts";
import type { LineSpan } from "../text/sorted.ts";
import { DamagedStateError } from "./store.ts";

/** How a version is stored. Changing this needs a new schema version. */
export interface VersionRow {
  identity: string;
  tag: string | null;
  /** `Facts` as JSON. */
  facts: string;
  /** For each window, its exact hashes and then its loose ones, 32 bits each, little-endian. */
  hashes: Uint8Array;
}

interface Facts {
  complete: boolean;
  /** Of a partial snapshot. */
  fileBytes?: number;
  windows: [start: number, lines: number][];
  hunks: [oldLine: number, removed: number, newLine: number, added: number][] | null;
  firm: [from: number, to: number][];
  soft: [from: number, to: number][];
  baseline: string | null;
  drifted: boolean;
  /** Older rows lack it. */
  undisturbed?: boolean;
  wasLookedAt?: boolean;
  moves?: readonly Move[];
}

export function factsOf(version: Version): string {
  const { snapshot, hunks, firm, soft, baseline, drifted, undisturbed, wasLookedAt, moves } = version;
  const pairs = (spans: LineSpan[]): [number, number][] => spans.map(({ from, to }) => [from, to]);
  const facts: Facts = {
    complete: snapshot.complete,
    fileBytes: snapshot.complete ? undefined : snapshot.fileBytes,
    windows: snapshot.windows.map(({ start, exact }) => [start, exact.length]),
    hunks: hunks?.map(({ oldLine, removed, newLine, added }) => [oldLine, removed, newLine, added]) ?? null,
    firm: pairs(firm),
    soft: pairs(soft),
    baseline,
    drifted,
    undisturbed,
    wasLookedAt,
    moves,
  };
  return JSON.stringify(facts);
}

export function hashesOf({ snapshot }: Version): Uint8Array {
  const arrays = snapshot.windows.flatMap(({ exact, loose }) => [exact, loose]);
  return Buffer.concat(arrays.map((array) => new Uint8Array(array.buffer, array.byteOffset, array.byteLength)));
}

function unlessDamaged<T>(parse: () => T): T {
  try {
    return parse();
  } catch {
    throw new DamagedStateError();
  }
}

function spansOf(pairs: [number, number][]): LineSpan[] {
  return pairs.map(([from, to]) => ({ from, to }));
}

/** What can be known of a version without its hashes, and its tag, which is stored behind them. */
export type VersionFacts = Omit<Version, "snapshot" | "tag">;

function versionFacts(identity: string, facts: Facts): VersionFacts {
  return {
    identity,
    hunks: facts.hunks?.map(([oldLine, removed, newLine, added]) => ({ oldLine, removed, newLine, added })),
    firm: spansOf(facts.firm),
    soft: spansOf(facts.soft),
    baseline: facts.baseline,
    drifted: facts.drifted,
    undisturbed: facts.undisturbed ?? false,
    wasLookedAt: facts.wasLookedAt,
    moves: facts.moves,
  };
}

export function factsFrom(identity: string, facts: string): VersionFacts {
  return unlessDamaged(() => versionFacts(identity, JSON.parse(facts)));
}

export function versionFrom(row: VersionRow): Version {
  return unlessDamaged(() => {
    const facts: Facts = JSON.parse(row.facts);
    const { buffer } = row.hashes.byteOffset === 0 ? row.hashes : new Uint8Array(row.hashes);
    let offset = 0;
    const take = (lines: number): Uint32Array => {
      offset += lines * 4;
      return new Uint32Array(buffer, offset - lines * 4, lines);
    };
    const windows = facts.windows.map(([start, lines]): Window => ({ start, exact: take(lines), loose: take(lines) }));
    const snapshot = new Snapshot(facts.complete, windows, facts.fileBytes ?? 0);
    return { ...versionFacts(row.identity, facts), tag: row.tag ?? undefined, snapshot };
  });
}
