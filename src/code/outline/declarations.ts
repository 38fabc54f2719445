import type { Code, Declaration } from "../types.ts";
export async function declarationsIn(_code: Code): Promise<Declaration[] | undefined> {
  return undefined;
}
