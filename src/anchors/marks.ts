import type { LineHashes, Window } from "./snapshot.ts";

/** A line that stands more often than this in a file says nothing about where anything is. */
const MOST_PLACES = 8;
/** Marks that are further apart than this belong to two sites. */
const WIDEST_GAP = 128;

/** A stretch of the present file that has rare lines of a neighbourhood. */
export interface Site {
  from: number;
  to: number;
  /** For each of those lines, by its old number, where the site has it. */
  marks: Map<number, number[]>;
}

export interface Traces {
  /** The one with the most marks first. */
  sites: Site[];
  /** How many marks a site would have if nothing had changed. */
  markCount: number;
}

/** Where the present file has some kept lines, indentation aside. Its memory grows with those lines alone. */
export class Marks {
  /** Keys are signed, which a `Map` holds without boxing. */
  readonly #slots = new Map<number, number>();
  readonly #counts: Uint8Array;
  readonly #places: Uint32Array;

  constructor(kept: Iterable<LineHashes>) {
    for (const { loose } of kept) {
      for (const hash of loose) if (!this.#slots.has(hash | 0)) this.#slots.set(hash | 0, this.#slots.size);
    }
    this.#counts = new Uint8Array(this.#slots.size);
    this.#places = new Uint32Array(this.#slots.size * MOST_PLACES);
  }

  /** Takes in one line of the present file. */
  note(looseHash: number, line: number): void {
    const slot = this.#slots.get(looseHash | 0);
    if (slot === undefined) return;
    const count = this.#counts[slot] as number;
    if (count < MOST_PLACES) this.#places[slot * MOST_PLACES + count] = line;
    if (count <= MOST_PLACES) this.#counts[slot] = count + 1;
  }

  /** A mark is a line that stood once in the neighbourhood and is not common now. */
  tracesOf({ start, loose }: Window): Traces {
    const onlyIndex = new Map<number, number | undefined>();
    for (const [index, hash] of loose.entries()) onlyIndex.set(hash | 0, onlyIndex.has(hash | 0) ? undefined : index);
    const hits: [line: number, oldLine: number][] = [];
    let markCount = 0;
    for (const [hash, index] of onlyIndex) {
      const slot = this.#slots.get(hash) as number;
      const count = this.#counts[slot] as number;
      if (index === undefined || count > MOST_PLACES) continue;
      markCount++;
      for (const line of this.#places.subarray(slot * MOST_PLACES, slot * MOST_PLACES + count))
        hits.push([line, start + index]);
    }
    const sites: Site[] = [];
    for (const [line, oldLine] of hits.sort(([a], [b]) => a - b)) {
      if (line - (sites.at(-1)?.to ?? -WIDEST_GAP) > WIDEST_GAP) sites.push({ from: line, to: line, marks: new Map() });
      const site = sites.at(-1) as Site;
      site.to = line;
      site.marks.set(oldLine, [...(site.marks.get(oldLine) ?? []), line]);
    }
    return { sites: sites.sort((a, b) => b.marks.size - a.marks.size), markCount };
  }
}
