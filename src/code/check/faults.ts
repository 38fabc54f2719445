import type { Hunk } from "../../text/hunks.ts";
import type { Code, SyntaxFault } from "../types.ts";
export async function newFaults(
  _after: Code,
  _before: string | undefined,
  _hunks: readonly Hunk[],
): Promise<SyntaxFault[] | undefined> {
  return undefined;
}
