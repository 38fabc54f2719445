/** A run whose every line is more common than this is not looked up: its places could cost a pass over the file. */
const MAX_TRIES = 64;

/** Finds runs of lines without a pass over the file, by their rarest line. Indexes count from 0. */
export class RunIndex {
  static readonly #built = new WeakMap<Uint32Array, RunIndex>();
  /** The lines whose hashes end alike are chained: `#first` leads to one, `#next` to the others, and -1 ends them. */
  readonly #first: Int32Array;
  readonly #next: Int32Array;
  readonly #counts: Int32Array;
  readonly #mask: number;

  private constructor(private readonly hashes: Uint32Array) {
    this.#mask = 2 ** Math.ceil(Math.log2(hashes.length + 1)) - 1;
    this.#first = new Int32Array(this.#mask + 1).fill(-1);
    this.#counts = new Int32Array(this.#mask + 1);
    this.#next = new Int32Array(hashes.length);
    for (let at = hashes.length - 1; at >= 0; at--) {
      const chain = (hashes[at] as number) & this.#mask;
      this.#next[at] = this.#first[chain] as number;
      this.#first[chain] = at;
      (this.#counts[chain] as number)++;
    }
  }

  static of(hashes: Uint32Array): RunIndex {
    const index = RunIndex.#built.get(hashes) ?? new RunIndex(hashes);
    RunIndex.#built.set(hashes, index);
    return index;
  }

  /** Where `run` stands, in order; nothing if all its lines are too common to tell cheaply. */
  placesOf(run: Uint32Array): number[] | undefined {
    const chainAt = (offset: number): number => (run[offset] as number) & this.#mask;
    const countAt = (offset: number): number => this.#counts[chainAt(offset)] as number;
    let rarest = 0;
    for (let offset = 1; offset < run.length; offset++) if (countAt(offset) < countAt(rarest)) rarest = offset;
    if (countAt(rarest) > MAX_TRIES) return undefined;
    const places: number[] = [];
    for (let at = this.#first[chainAt(rarest)] ?? -1; at !== -1; at = this.#next[at] ?? -1) {
      if (standsAt(run, this.hashes, at - rarest)) places.push(at - rarest);
    }
    return places;
  }

  /** Where `run` stands, if that is known to be one place. */
  onlyPlaceOf(run: Uint32Array): number | undefined {
    const places = this.placesOf(run);
    return places?.length === 1 ? places[0] : undefined;
  }
}

export function standsAt(run: Uint32Array, hashes: Uint32Array, at: number): boolean {
  for (let offset = 0; offset < run.length; offset++) if (run[offset] !== hashes[at + offset]) return false;
  return true;
}
