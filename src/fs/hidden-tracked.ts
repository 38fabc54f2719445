import { join } from "node:path";
import { trackedPaths } from "./git-index.ts";
import { nameWithin } from "./paths.ts";
import { attempt, statsOf } from "./system.ts";

/** The real paths of the files that git tracks at or below the `hidden` entries of the repository at `top`. */
export function trackedAmong(top: string, hidden: readonly string[]): string[] {
  const names = new Set(hidden.map((real) => nameWithin(top, real)));
  const isHidden = (path: string): boolean =>
    names.has(path) || (path.includes("/") && isHidden(path.slice(0, path.lastIndexOf("/"))));
  const found = new Set<string>();
  for (const path of trackedPaths(top)) if (isHidden(path)) found.add(join(top, path));
  return [...found].filter((real) => attempt(() => statsOf(real)));
}
