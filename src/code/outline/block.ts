import type { Code, Extent } from "../types.ts";
export async function blockAt(_code: Code, _line: number): Promise<Extent | null | undefined> {
  return undefined;
}
