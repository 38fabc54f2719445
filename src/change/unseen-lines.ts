import { type History, type Version, wasShown } from "../anchors/version.ts";
import type { OpenText, Session } from "../session/session.ts";
import { type JournalRow, rowsUnder } from "../state/journal.ts";
import { lineBefore, newSpan } from "../text/hunks.ts";

/** Of a longer file, only the last lines are followed: reads start at the top. */
const FOLLOWED_LINES = 50_000;
const FOLLOWED_VERSIONS = 200;

/** Whether a file has lines that the agent was never shown and did not write. */
export function hasUnseenLines(session: Session, file: OpenText): boolean {
  const history = session.ledgerOf(file);
  const lineCount = file.text.lineCount();
  const isGivenWhole = (version: Version): boolean => wasGivenWhole(session, file, version);
  let lines = Array.from({ length: Math.min(lineCount, FOLLOWED_LINES) }, (_, index) => lineCount - index);
  for (let age = 0; age < FOLLOWED_VERSIONS; age++) {
    const version = history.at(age);
    if (!version) break;
    const { hunks, snapshot } = version;
    lines = lines.filter((line) => !wasShown(version, line));
    if (hunks) lines = lines.map((line) => lineBefore(hunks, line)).filter((line) => typeof line === "number");
    if (lines.length === 0) return false;
    if (hunks) continue;
    if (isGivenWhole(version)) return false;
    const known = hashesKnown(history, age + 1, isGivenWhole);
    return lines.some((line) => !known.has(snapshot.hashAt(line)));
  }
  return true;
}

/** Whether the agent knows a version without its anchors: it created it, or read it plain. */
function wasGivenWhole({ store, agent }: Session, { path }: OpenText, version: Version): boolean {
  if (version.hunks !== undefined || version.baseline !== version.identity) return false;
  if (version.firm.length === 0) return true;
  const isCreation = (row: JournalRow): boolean =>
    row.agent === agent && row.entry.kind === "Write" && row.undo?.digest === version.identity;
  return store.read((database) => [...rowsUnder(database, path.real)].some(isCreation)) ?? false;
}

/** Past someone else's change, a line is known by its content. */
function hashesKnown(history: History, fromAge: number, isGivenWhole: (version: Version) => boolean): Set<unknown> {
  const known = new Set<unknown>();
  let room = 10 * FOLLOWED_LINES;
  for (let age = fromAge; age < FOLLOWED_VERSIONS && room > 0; age++) {
    const version = history.at(age);
    if (!version) break;
    const written = isGivenWhole(version) ? [{ from: 1, to: FOLLOWED_LINES }] : (version.hunks ?? []).map(newSpan);
    for (const { from, to } of [...version.firm, ...version.soft, ...written]) {
      for (let line = from; line <= to && room-- > 0; line++) known.add(version.snapshot.hashAt(line));
    }
  }
  known.delete(undefined);
  return known;
}
