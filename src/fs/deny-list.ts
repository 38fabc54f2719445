import { basename, dirname, join, resolve, sep } from "node:path";
import ignore, { type Ignore } from "ignore";
import { UsageError } from "../errors.ts";
import { argument, say } from "../phrase.ts";
import { quoted } from "../wording.ts";
import { globWithSlashes, nameWithin } from "./paths.ts";
import { resolvePath } from "./resolve.ts";
import { expandPath } from "./shell-path.ts";
import { attempt, statsOf } from "./system.ts";

/** `--deny` takes .gitignore patterns, and people also write paths and lists. Where both readings hold, both protect. */
export function denyRules(root: string, typed: readonly string[]): Ignore {
  const rules = typed
    .flatMap(itemsOf)
    .flatMap((item) => [globWithSlashes(item).replace(/^#/, "\\#"), ...rulesForPath(root, item)]);
  const matcher = ignore({ ignorecase: process.platform !== "linux", allowRelativePaths: true });
  return matcher.add(rules.map((rule) => rule.normalize()));
}

function itemsOf(typed: string): string[] {
  const items = typed.split(/,(?![^[]*\])/).map((item) => item.trim());
  if (items.some((item) => item.includes("{") !== item.includes("}"))) {
    throw new UsageError(
      say`${argument("deny")} takes no {a,b}, as in ${quoted(typed)}. Write each pattern out: '*.pem,*.key'.`,
    );
  }
  return [...new Set([typed, ...items])].filter((item) => item !== "");
}

/** Rules for what an item names when it is read as a path: as typed, and with its links followed. */
function rulesForPath(root: string, item: string): string[] {
  const isException = item.startsWith("!");
  const path = expandPath(root, isException ? item.slice(1) : item).replaceAll(sep, "/");
  if (!path.includes("/") && path !== "." && path !== "..") return [];
  const absolute = resolve(root, path);
  const target = attempt(() => resolvePath(root, path));
  // In a pattern, /app is the project's own folder app, even where the root is /app too.
  const isAnchoredPattern = item.startsWith("/") && attempt(() => statsOf(join(root, item))) !== undefined;
  if (target && nameWithin(target.real, root) !== undefined && !isException && !isAnchoredPattern) {
    throw new UsageError(say`${argument("deny", item)} holds the whole project. Name a path in it, as in ./secrets.`);
  }
  const entry = attempt(() => join(resolvePath(root, dirname(absolute)).real, basename(absolute)));
  const places = isException ? [absolute, entry] : [absolute, entry, target?.real];
  const names = new Set(places.map((place) => place && nameWithin(root, place)));
  const ending = path.endsWith("/") && (!target?.stats || isException) ? "/" : "";
  return [...names]
    .flatMap((name) => (name && name !== "." ? [name, name.replace(/[\\[\]]/g, "\\$&")] : []))
    .map((name) => `${isException ? "!" : ""}/${name}${ending}`);
}
