import type { Random } from "../random.ts";

export interface Slip {
  kind: string;
  line: number;
  /** The line as it was, and what stands in its place. */
  row: string;
  rows: string[];
  text: string;
}

const KINDS: Record<string, (row: string, random: Random) => string[]> = {
  deleted: () => [],
  doubled: (row) => [row, row],
  indented: (row) => [(row.startsWith("\t") ? "\t" : "    ") + row],
  dedented: (row) => [row.replace(/^(\t| {1,4})/, "")],
  "cut short": (row, random) => [row.slice(0, random.between(row.search(/\S/) + 1, row.length - 1)).toWellFormed()],
};

/** A slip on one line that is not blank. */
export function slipIn(text: string, random: Random): Slip {
  const lines = text.split("\n");
  const index = random.pick([...lines.keys()].filter((at) => lines[at]?.trim())) ?? 0;
  const [kind, change] = random.pick(Object.entries(KINDS));
  const row = lines[index] ?? "";
  const rows = change(row, random);
  return { kind, line: index + 1, row, rows, text: lines.toSpliced(index, 1, ...rows).join("\n") };
}

/** Stands in for a checker: the slip changed the balance of brackets, on a line outside strings and comments. */
export function unbalances({ row, rows, line, text }: Slip): boolean {
  const isInString =
    text
      .split("\n", line - 1)
      .join("\n")
      .split('"""').length %
      2 ===
    0;
  const balance = (code: string): number => code.split(/[([{]/).length - code.split(/[)\]}]/).length;
  return !isInString && !/["'#]|\/[/*]|^\s*\*/.test(row) && balance(row) !== balance(rows.join(""));
}
