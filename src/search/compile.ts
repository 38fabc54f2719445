import { UsageError } from "../errors.ts";
import { flag, say, type Words } from "../phrase.ts";
import { escapeLiteral } from "../text/literal.ts";
import { longestOf } from "../text/longest.ts";
import type { Pattern } from "./pattern.ts";

export interface PatternOptions {
  fixedStrings?: boolean;
  ignoreCase?: boolean;
  word?: boolean;
  multiline?: boolean;
}

/** U+FFFD stands for bytes in an unknown encoding, which are most often letters. */
const WORD_CHARACTER = String.raw`[\p{L}\p{N}\p{M}_\ufffd]`;
/** As in `edit`: an edge of the match that is no word character needs no boundary. */
const NOT_INSIDE_WORD = `(?!(?<=${WORD_CHARACTER})${WORD_CHARACTER})`;
/** Other tools take this for "ignore case", and models write it. */
const IGNORE_CASE_PREFIX = "(?i)";
const BY_FIXED_STRINGS = say`search with ${flag("fixedStrings")}`;

/**
 * `literalHint` says how the command takes literal text.
 * @throws UsageError for a pattern that is not valid, or that could never match a line.
 */
export async function compilePattern(
  typed: string,
  options: PatternOptions,
  literalHint: Words = BY_FIXED_STRINGS,
): Promise<Pattern> {
  const { fixedStrings, multiline = false } = options;
  if (typed.includes("\n") && !multiline) {
    throw new UsageError(say`A pattern goes line by line, so it cannot hold a line break. Add ${flag("multiline")}.`);
  }
  const hasPrefix = !fixedStrings && typed.startsWith(IGNORE_CASE_PREFIX);
  const text = (hasPrefix ? typed.slice(IGNORE_CASE_PREFIX.length) : typed).replaceAll("\r\n", "\n");
  const flags = options.ignoreCase || hasPrefix ? "isu" : "su";
  const isLiteral = fixedStrings || escapeLiteral(text) === text;
  const { source, required, safeLength, groups } = isLiteral
    ? { source: escapeLiteral(text), required: [[text]], safeLength: Number.MAX_SAFE_INTEGER, groups: [] }
    : (await import("./analyse.ts")).analyse(text, flags, multiline, literalHint);
  const bounded = options.word ? `${NOT_INSIDE_WORD}(?:${source})${NOT_INSIDE_WORD}` : source;
  // A file's own line endings are not known yet.
  const withinLines = required.map((texts) => texts.map(longestLine)).filter((texts) => !texts.includes(""));
  return { source: bounded, multiline, groups, flags, required: withinLines, safeLength };
}

function longestLine(text: string): string {
  return longestOf(text.split("\n"));
}
