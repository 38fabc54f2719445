import { Random } from "../random.ts";

/** With this many lines, a file is too big for all its hashes to be kept. */
const BIG_LINES = 250_001;
/** How many lines a read shows on each side of the target: none, as for a search's hit, up to a page. */
const PAGE_MARGINS = [0, 0, 10, 50, 500];

/** What stands around a source file to make a big file of it. */
export interface Padding {
  above: Buffer;
  below: Buffer;
  linesAbove: number;
}

export const NO_PADDING: Padding = { above: Buffer.alloc(0), below: Buffer.alloc(0), linesAbove: 0 };

const bytesOfFile = new WeakMap<readonly string[], Buffer>();

function joined(files: readonly (readonly string[])[]): Buffer {
  for (const lines of files) if (!bytesOfFile.has(lines)) bytesOfFile.set(lines, Buffer.from(`${lines.join("\n")}\n`));
  return Buffer.concat(files.map((lines) => bytesOfFile.get(lines) as Buffer));
}

/** Other files of the corpora, each at most once, so that it has the twins and copies of real code. Then empty lines. */
export function paddingFor(corpora: readonly string[][][], source: readonly string[], seed: number): Padding {
  const random = new Random(-seed);
  const left = corpora.flat().filter((file) => file !== source);
  const files: string[][] = [];
  let missing = BIG_LINES;
  while (missing > 0 && left.length > 0) {
    const [file = []] = left.splice(random.between(0, left.length - 1), 1);
    files.push(file);
    missing -= file.length;
  }
  const above = files.splice(0, random.between(0, files.length));
  return {
    above: joined(above),
    below: Buffer.concat([joined(files), Buffer.alloc(Math.max(0, missing), "\n")]),
    linesAbove: above.reduce((sum, { length }) => sum + length, 0),
  };
}

/** The lines that a read of a big file asks for. */
export function pageAround(line: number, size: number, seed: number): string {
  const margin = new Random(seed + 0.5).pick(PAGE_MARGINS);
  return `${Math.max(1, line - margin)}-${line + size - 1 + margin}`;
}
