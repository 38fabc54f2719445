import { UsageError } from "../errors.ts";
import { escapeLiteral } from "../text/literal.ts";
import type { Pattern } from "./pattern.ts";

export interface PatternOptions {
  fixedStrings?: boolean;
  ignoreCase?: boolean;
  word?: boolean;
}

/** U+FFFD stands for bytes in an unknown encoding, which are most often letters. */
const WORD_CHARACTER = String.raw`[\p{L}\p{N}\p{M}_\ufffd]`;
/** As in `edit`: an edge of the match that is no word character needs no boundary. */
const NOT_INSIDE_WORD = `(?!(?<=${WORD_CHARACTER})${WORD_CHARACTER})`;
/** Other tools take this for "ignore case", and models write it. */
const IGNORE_CASE_PREFIX = "(?i)";

/** @throws UsageError for a pattern that is not valid, or that could never match a line. */
export async function compilePattern(typed: string, options: PatternOptions): Promise<Pattern> {
  if (!typed) throw new UsageError("search needs a pattern.");
  if (typed.includes("\n"))
    throw new UsageError("search goes line by line, so a pattern cannot hold a line break. Search for one line of it.");
  const hasPrefix = !options.fixedStrings && typed.startsWith(IGNORE_CASE_PREFIX);
  const text = hasPrefix ? typed.slice(IGNORE_CASE_PREFIX.length) : typed;
  const flags = options.ignoreCase || hasPrefix ? "isu" : "su";
  const isLiteral = options.fixedStrings || escapeLiteral(text) === text;
  const { source, required, safeLength } = isLiteral
    ? { source: escapeLiteral(text), required: [[text]], safeLength: Number.MAX_SAFE_INTEGER }
    : (await import("./analyse.ts")).analyse(text, flags);
  const bounded = options.word ? `${NOT_INSIDE_WORD}(?:${source})${NOT_INSIDE_WORD}` : source;
  return { source: bounded, flags, required: text === "" ? [] : required, safeLength };
}
