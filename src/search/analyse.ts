import { type AST, RegExpParser, visitRegExpAST } from "@eslint-community/regexpp";
import { UsageError } from "../errors.ts";
import { say, type Words } from "../phrase.ts";
import { firstIndex } from "../text/sorted.ts";
import type { Pattern } from "./pattern.ts";

/** The most steps that one line may take in a process that cannot be ended. About a tenth of a second. */
const SAFE_STEPS = 5e7;
/** On longer lines the engine may give up on a repeated group, and call that "no match". */
const LONGEST_SAFE_LINE = 100_000;
const MAX_REQUIRED = 16;
const DOT_ALL_PREFIX = "(?s)";

/** Checks a regular expression, and works out what a match needs and what one may cost. */
export function analyse(
  typed: string,
  flags: string,
  multiline: boolean,
  literalHint: Words,
): Omit<Pattern, "flags" | "multiline"> {
  if (/\[:[a-z]+:\]/.test(typed)) {
    throw new UsageError(String.raw`JavaScript patterns have no [:classes:]. Use \d, \w, \s or a range such as [a-z].`);
  }
  const tree = parse(multiline ? acrossLines(typed, literalHint) : typed, literalHint);
  const groups: Pattern["groups"] = [];
  visitRegExpAST(tree, {
    onCapturingGroupEnter: ({ name }) => void groups.push(name),
    onBackreferenceEnter() {
      throw new UsageError("A pattern takes no backreferences, since they can give a false miss. Spell the text out.");
    },
  });
  const isTooCostly = (length: number): boolean =>
    !(length * costOfAny(tree.alternatives, length, flags).steps <= SAFE_STEPS);
  const safeLength = firstIndex(LONGEST_SAFE_LINE, (length) => isTooCostly(length + 1));
  return { source: tree.raw, required: requiredByAny(tree.alternatives), safeLength, groups };
}

/** Over several lines, `^`, `$` and `.` mean what they do in one. JavaScript's own flags would also stop at CR and U+2028. */
function acrossLines(typed: string, literalHint: Words): string {
  const dotTakesAll = typed.startsWith(DOT_ALL_PREFIX);
  const tree = parse(dotTakesAll ? typed.slice(DOT_ALL_PREFIX.length) : typed, literalHint);
  const meanings: Record<string, string> = { "^": "(?<![^\\n])", $: "(?![^\\n])", ".": dotTakesAll ? "." : "[^\\n]" };
  let source = "";
  let position = 0;
  const rewrite = ({ raw, start, end }: AST.Node): void => {
    if (!Object.hasOwn(meanings, raw)) return;
    source += tree.raw.slice(position, start) + meanings[raw];
    position = end;
  };
  visitRegExpAST(tree, { onAssertionEnter: rewrite, onCharacterSetEnter: rewrite });
  return source + tree.raw.slice(position);
}

function parse(typed: string, literalHint: Words): AST.Pattern {
  const parseAs = (source: string, unicode: boolean): AST.Pattern =>
    new RegExpParser().parsePattern(source, 0, source.length, { unicode });
  try {
    try {
      return parseAs(typed, true);
    } catch {
      return parseAs(withStrictEscapes(parseAs(typed, false)), true);
    }
  } catch (error) {
    const cause = (error as Error).message.split(": ").at(-1);
    throw new UsageError(
      say`The pattern is not a valid JavaScript regular expression (${cause ?? ""}). For literal text, escape it, or ${literalHint}.`,
    );
  }
}

/** Unicode mode rejects a lone `{` and a needless `\"`, which plain JavaScript patterns allow. */
function withStrictEscapes(tree: AST.Pattern): string {
  let source = "";
  let position = 0;
  visitRegExpAST(tree, {
    onCharacterEnter({ raw, value, start, end }) {
      if (!/^([-{}\]]|\\[^\w<>])$/.test(raw)) return;
      source += `${tree.raw.slice(position, start)}\\u{${value.toString(16)}}`;
      position = end;
    },
  });
  return source + tree.raw.slice(position);
}

function requiredByAny(alternatives: readonly AST.Alternative[]): string[][] {
  const each = alternatives.map(({ elements }) => requiredByAll(elements));
  if (each.length === 1) return each[0] ?? [];
  const oneOfAll = [...new Set(each.flatMap(([best]) => best ?? []))];
  return each.every(({ length }) => length > 0) && oneOfAll.length <= MAX_REQUIRED ? [oneOfAll] : [];
}

/** The lists whose shortest text is longest come first. */
function requiredByAll(elements: readonly AST.Element[]): string[][] {
  const lists: string[][] = [];
  let run = "";
  for (const [index, element] of elements.entries()) {
    run = element.type === "Character" ? run + String.fromCodePoint(element.value) : "";
    if (run === "") lists.push(...requiredBy(element));
    else if (elements[index + 1]?.type !== "Character") lists.push([run]);
  }
  const strength = (texts: string[]): number => Math.min(...texts.map(({ length }) => length)) - texts.length / 4;
  return lists.sort((a, b) => strength(b) - strength(a));
}

function requiredBy(element: AST.Element): string[][] {
  if (element.type === "Quantifier") return element.min > 0 ? requiredByAll([element.element]) : [];
  // A group with modifiers may ignore case where the rest does not.
  const isPlainGroup = element.type === "CapturingGroup" || (element.type === "Group" && !element.modifiers);
  return isPlainGroup ? requiredByAny(element.alternatives) : [];
}

/** An upper bound on backtracking from one start: the steps taken, and the ways in which what follows gets tried. */
interface Cost {
  steps: number;
  ways: number;
}

function costOfAny(alternatives: readonly AST.Alternative[], length: number, flags: string): Cost {
  const total = { steps: 0, ways: 0 };
  for (const { elements } of alternatives) {
    let ways = 1;
    for (const [index, element] of elements.entries()) {
      const cost = costOf(element, length, flags);
      total.steps += ways * cost.steps;
      ways *= stopsOnlyAt(element, elements[index + 1], flags) ? 1 : cost.ways;
    }
    total.ways += ways;
  }
  return total;
}

function costOf(element: AST.Element, length: number, flags: string): Cost {
  if (element.type !== "Quantifier") {
    return "alternatives" in element ? costOfAny(element.alternatives, length, flags) : { steps: 1, ways: 1 };
  }
  const once = costOf(element.element, length, flags);
  const most = Math.max(element.min, Math.min(element.max, length));
  const ways = once.ways ** most * (most - element.min + 1);
  return { steps: once.steps * Math.max(1, most) * once.ways ** most, ways };
}

/** `\w+` before `(` can go on in one way only, since `\w` never matches `(`. */
function stopsOnlyAt(element: AST.Element, next: AST.Element | undefined, flags: string): boolean {
  if (element.type !== "Quantifier" || "alternatives" in element.element || next?.type !== "Character") return false;
  return !hasOtherRules(element) && !new RegExp(element.element.raw, flags).test(String.fromCodePoint(next.value));
}

/** Under modifiers the flags are others, and a lookbehind runs backwards. */
function hasOtherRules(node: AST.Node): boolean {
  if ((node.type === "Group" && node.modifiers) || node.type === "Assertion") return true;
  return node.parent !== null && hasOtherRules(node.parent);
}
