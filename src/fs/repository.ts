import { join } from "node:path";
import { selfAndAncestors } from "./paths.ts";
import { attempt, statsOf } from "./system.ts";

/** The folder that names in a git diff start from: the top of the repository that holds `root`, or else `root`. */
export function repositoryTop(root: string): string {
  const isTop = (folder: string): boolean =>
    attempt(() => statsOf(join(folder, ".git"))?.isFile() || statsOf(join(folder, ".git", "HEAD")) !== undefined) ===
    true;
  return selfAndAncestors(root).find(isTop) ?? root;
}
