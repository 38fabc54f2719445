import { lineThrough } from "../text/hunks.ts";
import { spansInclude } from "../text/sorted.ts";
import { Carrier } from "./carry.ts";
import { type History, newestAge, type Version, wasShown } from "./version.ts";

/** Which line a number means, where it comes with neither hash nor tag. */
export type Viewed =
  | { kind: "found"; line: number }
  /** The agent was never shown a line with this number. */
  | { kind: "unseen" }
  /** The line has changed or gone, has twins, or is in a huge file that someone else has changed. */
  | { kind: "lost" }
  /** It is at `line` now, and the agent may or may not have allowed for that. */
  | { kind: "doubtful"; line: number };

/**
 * Follows the line that the agent last viewed under this number. An agent that has itself changed the file since, or has
 * seen any of its newer numbers, may be counting either way: then both ways must give the same line.
 */
export function lineViewedAs(history: History, line: number): Viewed {
  const age =
    newestAge(history, (version) => spansInclude(version.firm, line) || isInOwnNewFile(version, line)) ??
    newestAge(history, (version) => wasShown(version, line));
  if (age === undefined) return { kind: "unseen" };
  const later = Array.from({ length: age }, (_, newer) => history.at(newer) as Version);
  if (later.every((version) => keepsNumber(version, line))) return { kind: "found", line };
  const fate = new Carrier(history).carry(age, { from: line, to: line });
  if (fate.kind !== "found") return { kind: "lost" };
  const isUnaware = later.every(({ hunks, firm, soft }) => !hunks && firm.length + soft.length === 0);
  return { kind: fate.span.from === line || isUnaware ? "found" : "doubtful", line: fate.span.from };
}

/** The agent knows a file that it created as well as one that it viewed. */
function isInOwnNewFile(
  { hunks, baseline, identity, wasLookedAt, undisturbed, snapshot }: Version,
  line: number,
): boolean {
  const isOwnNewFile = !hunks && baseline === identity && !wasLookedAt && undisturbed;
  return isOwnNewFile && line <= (snapshot.whole?.exact.length ?? 0);
}

/** Whether the agent's own change left the line under its number, even if with other text. */
function keepsNumber({ hunks }: Version, line: number): boolean {
  const fate = hunks && lineThrough(hunks, line);
  return typeof fate === "object" ? fate.oldLine === fate.newLine && fate.removed === fate.added : fate === line;
}
