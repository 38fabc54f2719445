import { MAX_BATCH_EDITS } from "../limits.ts";
import type { Hunk } from "../text/hunks.ts";
import { type LineSpan, mergeSpans, spansInclude } from "../text/sorted.ts";
import type { TextFile } from "../text/text-file.ts";
import { shiftsLines } from "./relocate.ts";
import { Snapshot, type Window } from "./snapshot.ts";

/** More hunks than this are kept as one, whose lines are then followed by their content. */
const MAX_KEPT_HUNKS = MAX_BATCH_EDITS;

export type Move = [oldLine: number, newLine: number, lines: number];

/** One state of a file, as one agent met it. */
export interface Version {
  identity: string;
  /** Set once a brief answer has named it. */
  tag?: string;
  snapshot: Snapshot;
  /** How the agent's own change made it from the version before. Missing after anyone else's. */
  hunks: readonly Hunk[] | undefined;
  /** Lines that this change carried elsewhere in the file. Its hunks have them as removed and added. */
  moves?: readonly Move[];
  /** Lines whose anchors mean this version from now on: those of a read or a search, and refused ones. */
  firm: LineSpan[];
  /** Lines that an answer or a refusal showed. An equal anchor from earlier still means what it meant. */
  soft: LineSpan[];
  /** The identity that the agent last read or wrote, carried on through its own edits. */
  baseline: string | null;
  /** Whether someone else has shifted lines since the agent's last read. */
  drifted: boolean;
  /** Whether it is known that no one else has changed the file since the agent first met it. */
  undisturbed: boolean;
  /** Whether the agent read or outlined this version. */
  wasLookedAt?: boolean;
}

/** The versions of one file. Age 0 is the file as it is now. */
export interface History {
  at(age: number): Version | undefined;
  /** The hashes of some lines of the file as it is now, kept or not, as far as the file goes. */
  presentLines(span: LineSpan): Window;
  /** Whether older versions once existed; known once `at` has run out. */
  readonly truncated: boolean;
}

/** What a call showed of a file. */
export interface Showing {
  tag?: string;
  firm?: readonly LineSpan[];
  soft?: readonly LineSpan[];
  /** A `read`, which also brings the agent up to date for `write` and for shift hints. */
  isRead?: boolean;
  /** An `outline`, which shows no line, but tells the agent what the file declares. */
  isLook?: boolean;
}

export function wasShown(version: Version, line: number): boolean {
  return spansInclude(version.firm, line) || spansInclude(version.soft, line);
}

/** A version that the agent did not make, or the first one it meets. */
export function outsideVersion(previous: Version | undefined, identity: string, snapshot: Snapshot): Version {
  const [old, now] = [previous?.snapshot.whole, snapshot.whole];
  const drifted = previous !== undefined && (previous.drifted || !old || !now || shiftsLines(old.exact, now.exact));
  return {
    identity,
    snapshot,
    hunks: undefined,
    firm: [],
    soft: [],
    baseline: previous?.baseline ?? null,
    drifted,
    undisturbed: previous === undefined,
  };
}

/** The version that the agent's own change makes; `previous` is missing for a new file, and `after` for a binary one. */
export function ownVersion(
  previous: Version | undefined,
  identity: string,
  after: TextFile | undefined,
  hunks: readonly Hunk[],
  replacesAll: boolean,
): Version {
  const upToDate = replacesAll || !previous || previous.baseline === null || previous.baseline === previous.identity;
  return {
    identity,
    snapshot: after && previous && !replacesAll ? previous.snapshot.through(hunks, after) : Snapshot.of(after),
    hunks: previous && (hunks.length > MAX_KEPT_HUNKS ? asOneHunk(hunks) : hunks),
    firm: [],
    soft: [],
    baseline: upToDate ? identity : previous.baseline,
    drifted: !replacesAll && (previous?.drifted ?? false),
    undisturbed: previous?.undisturbed ?? true,
  };
}

function asOneHunk(hunks: readonly Hunk[]): Hunk[] {
  const { oldLine, newLine } = hunks[0] as Hunk;
  const last = hunks.at(-1) as Hunk;
  return [
    { oldLine, removed: last.oldLine + last.removed - oldLine, newLine, added: last.newLine + last.added - newLine },
  ];
}

export function afterShowing(version: Version, file: TextFile, showing: Showing): Version {
  const { firm = [], soft = [], isRead, isLook, tag } = showing;
  return {
    ...version,
    tag: version.tag ?? tag,
    snapshot: version.snapshot.including(file, [...firm, ...soft]),
    firm: mergeSpans([...version.firm, ...firm]),
    soft: mergeSpans([...version.soft, ...soft]),
    baseline: isRead ? version.identity : version.baseline,
    drifted: version.drifted && !isRead,
    wasLookedAt: version.wasLookedAt || isRead || isLook,
  };
}

export function newestAge(history: History, test: (version: Version) => boolean): number | undefined {
  for (let age = 0, version = history.at(0); version; version = history.at(++age)) if (test(version)) return age;
  return undefined;
}
