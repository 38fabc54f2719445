import { type Hunk, lineBefore } from "../../text/hunks.ts";
import type { Code, SyntaxFault } from "../types.ts";
import { bracketFaults } from "./brackets.ts";
import { RULES, type Rule } from "./rules.ts";
import { type Fault, parseFaults } from "./tree.ts";

const MOST_FAULTS = 3;
const LONGEST_MESSAGE = 100;

interface Change {
  after: Code;
  before: string | undefined;
  hunks: readonly Hunk[];
}

/** The errors that a change brought into a text, the most telling first, or undefined where it was not checked. */
export async function newFaults(
  after: Code,
  before: string | undefined,
  hunks: readonly Hunk[],
): Promise<SyntaxFault[] | undefined> {
  const rule = RULES[after.language];
  if (!rule) return undefined;
  const change = { after, before: before?.trim() ? before : undefined, hunks };
  const faults = await (rule.exact ? byExactParser(rule, change) : byGrammar(rule, change));
  return faults && presented(faults, change);
}

async function byExactParser(rule: Rule, change: Change): Promise<Fault[] | undefined> {
  const { after, before } = change;
  const read = rule.exact?.(after, before);
  const faults = read?.(after.text);
  if (!faults?.[0]) return faults;
  if (rule.foreign?.test(after.text)) return undefined;
  // These parsers stop at the first error, so only a grammar can tell whether a broken text got worse.
  if (before !== undefined && read?.(before)?.length !== 0) return byGrammar(rule, change);
  if (faults[0].line > 0) return faults;
  const [located] = (await treeFaults(rule, after.text)) ?? [];
  return [{ ...(located ?? { line: 1, lastLine: Number.POSITIVE_INFINITY }), message: faults[0].message }];
}

async function byGrammar(rule: Rule, change: Change): Promise<Fault[] | undefined> {
  const { after, before, hunks } = change;
  const faults = await treeFaults(rule, after.text);
  if (!faults?.length) return faults;
  const unpaired = rule.literal ? bracketFaults(after.text, rule.literal) : [];
  if (rule.literal && unpaired.length > 0 && bracketFaults(before ?? "", rule.literal).length === 0) return unpaired;
  if (before === undefined) return rule.cleanBefore ? [] : faults;
  const old = await treeFaults(rule, before);
  if (!old) return undefined;
  if (faults.length <= old.length || (rule.cleanBefore && old.length > 0)) return [];
  const oldLines = new Set<number | Hunk>(old.map(({ line }) => line));
  return faults.filter(({ line }) => !oldLines.has(lineBefore(hunks, line)));
}

async function treeFaults({ grammar, oddities }: Rule, text: string): Promise<Fault[] | undefined> {
  const { withTree } = await import("../parser.ts");
  return withTree(grammar, text, (root) => [...parseFaults(root), ...(oddities?.(root, text) ?? [])]);
}

/** A few faults on lines that exist, those nearest to the change first. A wide one is put where the change meets it. */
function presented(faults: readonly Fault[], { after, before, hunks }: Change): SyntaxFault[] {
  const lineCount = Math.max(1, after.text.split("\n").length - 1);
  const changed = before === undefined ? [] : hunks;
  const placed = faults.slice(0, 50).map(({ line, lastLine = line, message }) => {
    const met = changed.find(({ newLine, added }) => newLine <= lastLine && newLine + added >= line);
    return {
      line: Math.min(lineCount, Math.max(1, line, met?.newLine ?? 0)),
      message: message
        .replace(/^[A-Z](?=[a-z])/, (first) => first.toLowerCase())
        .replace(/\s+/g, " ")
        .slice(0, LONGEST_MESSAGE),
    };
  });
  const distance = ({ line }: SyntaxFault): number =>
    changed.reduce(
      (least, { newLine, added }) => Math.min(least, Math.max(0, newLine - line, line - newLine - added)),
      lineCount,
    );
  return placed
    .filter(({ line }, index) => placed.findIndex((other) => other.line === line) === index)
    .sort((a, b) => distance(a) - distance(b))
    .slice(0, MOST_FAULTS);
}
