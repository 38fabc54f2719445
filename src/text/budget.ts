/** The room that an answer's content may still take. Operations ask it piece by piece, so they load little more than is shown. */
export class Budget {
  #spent = 0;

  constructor(private readonly room: number) {}

  /** From a `--max-bytes` value. */
  static of(maxBytes: number): Budget {
    return new Budget(maxBytes === 0 ? Number.POSITIVE_INFINITY : maxBytes);
  }

  get spent(): number {
    return this.#spent;
  }

  get left(): number {
    return this.room - this.#spent;
  }

  /** Spends `bytes` if they are there. */
  spend(bytes: number): boolean {
    if (bytes > this.left) return false;
    this.#spent += bytes;
    return true;
  }

  spendText(text: string): boolean {
    return this.spend(Buffer.byteLength(text));
  }

  /** The first items, as far as the room goes. */
  take<Item>(items: Iterable<Item>, bytesOf: (item: Item) => number): { taken: Item[]; complete: boolean } {
    const taken: Item[] = [];
    for (const item of items) {
      if (!this.spend(bytesOf(item))) return { taken, complete: false };
      taken.push(item);
    }
    return { taken, complete: true };
  }

  takeTexts(texts: Iterable<string>): { taken: string[]; complete: boolean } {
    return this.take(texts, (text) => Buffer.byteLength(text));
  }
}

/** A cut answer that fills this share of the budget is not worth another round. */
const FULL_ENOUGH = 0.98;
const AIM = 0.99;
/** After this many rounds, any answer that fits will do. */
const CAREFUL_ROUNDS = 8;

/**
 * Builds an answer whose real text, as `sizeOf` measures it, is within `maxBytes`; or else the one with no content.
 * `build` may run several times. It must charge no more for a piece than the piece takes in the text, so that an
 * answer that fits is whole in the first round.
 */
export function fitted<Built>(
  maxBytes: number,
  build: (budget: Budget) => Built,
  sizeOf: (built: Built) => number,
): Built {
  if (maxBytes === 0) return build(Budget.of(0));
  let under: { room: number; size: number; built?: Built } = { room: -1, size: 0 };
  let over: { room: number; size: number } | undefined;
  for (let room = maxBytes, round = 1; ; round++) {
    const budget = new Budget(room);
    const built = build(budget);
    const size = sizeOf(built);
    if (size > maxBytes) over = { room: budget.spent, size };
    else if (!over || size >= maxBytes * FULL_ENOUGH) return built;
    else under = { room, size, built };

    if (over.room - under.room <= 1) return under.built ?? built;
    if (round >= CAREFUL_ROUNDS && under.built !== undefined) return under.built;
    // Text grows about evenly with content. Where that guess keeps missing, halving ends the search.
    const share = round <= CAREFUL_ROUNDS / 2 ? (maxBytes * AIM - under.size) / (over.size - under.size) : 0.5;
    room = under.room + Math.max(1, Math.floor((over.room - under.room) * share));
  }
}
