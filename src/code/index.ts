import type { Hunk } from "../text/hunks.ts";
import type { Code, Declaration, Extent, SyntaxFault } from "./types.ts";

// All that the rest of linepin asks of a parser. Each answer is undefined where the text could not be parsed in time.

/** A text's declarations, in order. */
export async function declarationsIn(code: Code): Promise<Declaration[] | undefined> {
  return (await import("./outline/declarations.ts")).declarationsIn(code);
}

/** The largest statement or declaration that starts on a line, or null if none does. `from` takes in only its decorators. */
export async function blockAt(code: Code, line: number): Promise<Extent | null | undefined> {
  return (await import("./outline/block.ts")).blockAt(code, line);
}

/** The errors that a change brought into a text. `before` is missing for a new file. Also undefined for HTML and Markdown. */
export async function newFaults(
  after: Code,
  before: string | undefined,
  hunks: readonly Hunk[],
): Promise<SyntaxFault[] | undefined> {
  return (await import("./check/faults.ts")).newFaults(after, before, hunks);
}
