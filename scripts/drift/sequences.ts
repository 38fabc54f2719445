import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as linepin from "../../src/index.ts";
import { Random } from "../random.ts";

const FILE = "file";
const REGION_LINES = 120;
/** Enough lines after the region that the ledger keeps only those near the shown ones. */
const BIG_TAIL = "\n".repeat(250_001);

export interface SequenceResult {
  cases: number;
  /** Cases in which the range held a line that had changed or arrived there unseen. */
  unsafe: number;
  landed: number;
  /** Refused though the range held no such line. */
  needless: number;
  /** The seeds of edits that removed such a line or other lines than the range's. */
  wrongSeeds: number[];
  /** The seeds of refusals after which the anchors that they showed for the range were refused again. */
  stuckSeeds: number[];
}

/** A file with one range in it, under calls and outside changes. Every line's text is its own, so the truth is exact. */
class Sequence {
  lines: string[];
  /** Whether the last answer showed both ends. */
  showedEnds = false;
  readonly ends: [string, string];
  /** The lines that the caller may remove: those that it met, was shown or wrote inside the range. */
  readonly #cleared = new Set<string>();
  readonly #anchors = new Map<string, string>();
  readonly #settings: linepin.Settings;
  #made = 0;

  constructor(
    private readonly random: Random,
    private readonly folder: string,
    private readonly tail: string,
    brief: boolean,
  ) {
    this.#settings = { root: folder, stateDir: join(folder, "state"), brief };
    this.lines = this.#fresh(REGION_LINES, "line");
    const from = random.between(0, 50);
    this.ends = [this.lines[from] as string, this.lines[from + random.between(2, 69)] as string];
    for (const line of this.range) this.#cleared.add(line);
    this.#save();
  }

  get range(): string[] {
    return this.lines.slice(this.lines.indexOf(this.ends[0]), this.lines.indexOf(this.ends[1]) + 1);
  }

  get isSafe(): boolean {
    return this.range.every((line) => this.#cleared.has(line));
  }

  async start(): Promise<void> {
    await (this.random.chance(0.5) ? this.#read(1, REGION_LINES) : this.searchEnds());
  }

  async step(): Promise<void> {
    const { random } = this;
    const at = random.between(1, this.lines.length);
    const kind = random.pick(["read", "search", "own", "own", "undo", "refusal", "other", "other", "other"] as const);
    if (kind === "read") await this.#read(at, at + random.between(0, 30));
    else if (kind === "search") await this.searchEnds();
    else if (kind === "own") await this.#ownEdit(at);
    else if (kind === "undo") await this.#call(linepin.undo({}, this.#settings));
    else if (kind === "refusal") await this.#edit({ action: "delete", line: `${at}:000,${at + 1}:000` });
    else this.#outsideChange(at - 1);
  }

  async searchEnds(): Promise<void> {
    await this.#call(linepin.search({ pattern: `^(${this.ends.join("|")})$`, path: FILE }, this.#settings));
  }

  /** Sends the newest anchors that were shown for the range's ends. */
  deleteRange(): Promise<boolean> {
    return this.#edit({ action: "delete", line: this.ends.map((end) => this.#anchors.get(end)).join() });
  }

  #read(from: number, to: number): Promise<boolean> {
    return this.#call(linepin.read({ path: FILE, lines: `${from}-${to}` }, this.#settings));
  }

  #edit(entry: object, settings = this.#settings): Promise<boolean> {
    return this.#call(linepin.edit({ path: FILE, edits: [entry], force: true } as linepin.EditInput, settings));
  }

  /** By bare numbers, so it can remove lines that were never seen, which an undo then brings back. */
  async #ownEdit(at: number): Promise<void> {
    const removed = this.#movable(at - 1, this.random.between(0, 20));
    const content = this.#fresh(this.random.between(removed > 0 ? 0 : 1, 3), "own");
    const line = removed > 0 ? `${at},${at + removed - 1}` : at;
    await this.#edit(
      { action: removed > 0 ? "replace" : "insert", line, content },
      { ...this.#settings, brief: false },
    );
    for (const own of this.range) if (content.includes(own)) this.#cleared.add(own);
  }

  #outsideChange(at: number): void {
    const { random, lines } = this;
    const kind = random.pick(["insert", "remove", "alter", "move", "move", "move an end"] as const);
    if (kind === "move an end") {
      lines.splice(lines.indexOf(this.ends[1]), 1);
      lines.splice(random.between(lines.indexOf(this.ends[0]) + 1, lines.length), 0, this.ends[1]);
    } else {
      const taken = lines.splice(at, kind === "insert" ? 0 : this.#movable(at, random.between(1, 6)));
      if (kind === "move") lines.splice(random.between(0, lines.length), 0, ...taken);
      else if (kind !== "remove") lines.splice(at, 0, ...this.#fresh(taken.length || 2, "theirs"));
    }
    this.#save();
  }

  /** How many of these lines come before one of the range's ends. */
  #movable(at: number, most: number): number {
    const block = this.lines.slice(at, at + most);
    const end = block.findIndex((line) => this.ends.includes(line));
    return end === -1 ? block.length : end;
  }

  /** Takes in what an answer or a refusal shows, and says whether the call succeeded. */
  async #call(call: Promise<{ output: string }>): Promise<boolean> {
    const [succeeded, text] = await call.then(
      ({ output }) => [true, output] as const,
      (error: unknown) => {
        if (!(error instanceof linepin.LinepinError) || error instanceof linepin.UsageError) throw error;
        return [false, error.message] as const;
      },
    );
    const content = readFileSync(join(this.folder, FILE), "utf8");
    this.lines = content
      .slice(0, content.length - this.tail.length)
      .split("\n")
      .slice(0, -1);
    const tag = /^\[file (@\w+)\]$/m.exec(text)?.[1] ?? "";
    const rows = [...text.matchAll(/^(\d+(?::[0-9a-f]{3})?)[|\t](.+)$/gm)];
    const shown = new Map(rows.map(([, anchor, line]) => [line, anchor + tag]));
    for (const line of this.range) if (shown.has(line)) this.#cleared.add(line);
    if (this.#settings.brief && !tag) shown.clear();
    for (const end of this.ends) if (shown.has(end)) this.#anchors.set(end, shown.get(end) as string);
    this.showedEnds = this.ends.every((end) => shown.has(end));
    return succeeded;
  }

  #fresh(count: number, author: string): string[] {
    return Array.from({ length: count }, () => `${author} ${++this.#made}`);
  }

  #save(): void {
    writeFileSync(join(this.folder, FILE), `${this.lines.join("\n")}\n${this.tail}`);
  }
}

async function runSequence(sequence: Sequence, random: Random, seed: number, result: SequenceResult): Promise<void> {
  await sequence.start();
  for (let steps = random.between(1, 10); steps > 0; steps--) await sequence.step();
  const endsAreFresh = random.chance(0.75);
  if (endsAreFresh) await sequence.searchEnds();
  const { isSafe, range, lines } = sequence;
  const expected = lines.filter((line) => !range.includes(line)).join();
  result.cases++;
  if (!isSafe) result.unsafe++;
  if (await sequence.deleteRange()) {
    if (isSafe && sequence.lines.join() === expected) result.landed++;
    else result.wrongSeeds.push(seed);
    return;
  }
  if (isSafe) result.needless++;
  if (!endsAreFresh || !sequence.showedEnds) return;
  const isSafeNow = sequence.isSafe;
  if (!(await sequence.deleteRange())) result.stuckSeeds.push(seed);
  else if (!isSafeNow || sequence.lines.join() !== expected) result.wrongSeeds.push(seed);
}

/** Runs reads, searches, own edits, undos, refusals and outside changes in a seeded order, then deletes a range. */
export async function runSequences(
  cases: number,
  seed: number,
  size: "small" | "big",
  brief = false,
): Promise<SequenceResult> {
  const result: SequenceResult = { cases: 0, unsafe: 0, landed: 0, needless: 0, wrongSeeds: [], stuckSeeds: [] };
  for (let caseSeed = seed; caseSeed < seed + cases; caseSeed++) {
    const folder = mkdtempSync(join(tmpdir(), "linepin-drift-"));
    const random = new Random(caseSeed);
    const sequence = new Sequence(random, folder, size === "big" ? BIG_TAIL : "", brief);
    await runSequence(sequence, random, caseSeed, result).finally(() => rmSync(folder, { recursive: true }));
  }
  return result;
}
