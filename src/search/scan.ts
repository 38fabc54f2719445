import { isUtf8 } from "node:buffer";
import { activity } from "../activity.ts";
import { systemCode } from "../errors.ts";
import { FileSource, peek } from "../fs/file-source.ts";
import { MB } from "../limits.ts";
import { type Encoding, isAsciiText, UTF8 } from "../text/encoding.ts";
import { mayBeWide } from "../text/format.ts";
import { TextFile } from "../text/text-file.ts";
import { Matcher } from "./matcher.ts";
import type { Pattern } from "./pattern.ts";

const BLOCK_BYTES = MB / 4;

/** A matching line, and where in its text the match starts. */
export type Hit = [line: number, column: number];

export interface Job {
  real: string;
  name: string;
}

/** Why a file without hits may hold the text all the same. */
export type PassedOver = "binary" | "undecodable";

/** `null` stands for a file that could not be read. */
export type Finding = Hit[] | PassedOver | null;

export function countHits(finding: Finding): number {
  return Array.isArray(finding) ? finding.length : 0;
}

/** Finds a pattern's hits in files, block by block. */
export class Scanner {
  readonly #matcher: Matcher;
  /** The required texts as UTF-8. Looking for them needs no decoding. */
  readonly #needles: Buffer[][];
  /** Only a pattern beyond ASCII can miss for want of the right encoding. */
  readonly #needsDecoding: boolean;
  readonly #buffer = Buffer.allocUnsafeSlow(BLOCK_BYTES);

  constructor(
    private readonly pattern: Pattern,
    private readonly encoding: Encoding | undefined,
    beforeRisk?: () => void,
  ) {
    this.#matcher = new Matcher(pattern, beforeRisk);
    const { required, flags } = pattern;
    this.#needsDecoding = !isAsciiText(pattern.source);
    const isExact = !flags.includes("i") && (encoding ?? UTF8) === UTF8;
    const usable = required.filter((texts) => isExact && !texts.some((text) => text.includes("\ufffd")));
    this.#needles = usable.map((texts) => texts.map((text) => Buffer.from(text)));
  }

  /** Yields between blocks, so that its caller can let other work run. */
  *scan({ real, name }: Job, most: number): Generator<undefined, Finding> {
    let source: FileSource | undefined;
    try {
      const whole = this.#needles.length > 0 && peek(real, this.#buffer);
      if (whole && !this.#mayMatch(whole) && !mayBeWide(whole) && !this.#isUndecodable(whole)) return [];
      source = new FileSource(real, name);
      const file = TextFile.openIfText(name, source, this.encoding);
      return file ? yield* this.#scanText(file, this.pattern.stopsAtFirst ? 1 : most) : "binary";
    } catch (error) {
      if (systemCode(error) === "ENOENT") return [];
      if (/^(E[A-Z]+|stale_file|too_large)$/.test(systemCode(error) ?? "")) return null;
      throw error;
    } finally {
      source?.close();
    }
  }

  #mayMatch(bytes: Buffer): boolean {
    return this.#needles.every((choices) => choices.some((needle) => bytes.includes(needle)));
  }

  #isUndecodable(bytes: Buffer): boolean {
    return this.#needsDecoding && !isUtf8(bytes);
  }

  *#scanText(file: TextFile, most: number): Generator<undefined, Finding> {
    let isUndecodable = false;
    const hits: Hit[] = [];
    const { encoding, markLength, loneCrEndsLine } = file.format;
    for (let start = markLength; start < file.size && hits.length < most; ) {
      const bytes = this.#blockAt(file, start);
      activity.observer?.advance(bytes.length);
      isUndecodable ||= encoding === UTF8 && this.#isUndecodable(bytes);
      if (encoding !== UTF8 || this.#mayMatch(bytes)) {
        const text = encoding.decode(bytes);
        const found = this.#scanBlock(
          loneCrEndsLine ? text.replace(/\r\n?/g, "\n") : text,
          file.name,
          most - hits.length,
        );
        const firstLine = found.length > 0 && start > markLength ? file.lineAt(start) : 1;
        for (const [line, column] of found) hits.push([firstLine + line, column]);
      }
      start += bytes.length;
      if (start < file.size) yield;
    }
    return hits.length === 0 && isUndecodable ? "undecodable" : hits;
  }

  /** Whole lines from `start`: as many as the buffer holds, or one that is longer. */
  #blockAt(file: TextFile, start: number): Buffer {
    const number = file.size - start <= BLOCK_BYTES ? undefined : file.lineAt(start + BLOCK_BYTES);
    const end = number === undefined ? file.size : file.startOf(number);
    const long = number !== undefined && end === start ? file.line(number) : undefined;
    if (long) return file.bytesOf({ ...long, end: long.next });
    const bytes = this.#buffer.subarray(0, end - start);
    file.source.read(bytes, start);
    return bytes;
  }

  /** Lines count from 0 here. */
  #scanBlock(text: string, name: string, most: number): Hit[] {
    const matcher = this.#matcher;
    const { candidates } = matcher;
    const hits: Hit[] = [];
    let [line, counted] = [0, 0];
    matcher.begin(text.length);
    for (let start = 0; start < text.length && hits.length < most; ) {
      if (candidates) {
        candidates.lastIndex = start;
        const at = candidates.exec(text)?.index;
        if (at === undefined) break;
        if (at > start) start = text.lastIndexOf("\n", at - 1) + 1;
      }
      const breakAt = text.indexOf("\n", start);
      const end = breakAt === -1 ? text.length : breakAt;
      const column = matcher.find(text.slice(start, breakAt > start && text[end - 1] === "\r" ? end - 1 : end), name);
      if (column !== -1) {
        for (; counted < start; line++) counted = text.indexOf("\n", counted) + 1;
        hits.push([line, column]);
      }
      start = end + 1;
    }
    matcher.settle(name);
    return hits;
  }
}
