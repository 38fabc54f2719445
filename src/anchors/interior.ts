import { lineBefore } from "../text/hunks.ts";
import { spansOf } from "../text/line-ranges.ts";
import type { LineSpan } from "../text/sorted.ts";
import type { Origin } from "./carry.ts";
import { counterparts } from "./counterparts.ts";
import { type History, type Version, wasShown } from "./version.ts";

/**
 * The lines of a span of the present file that someone else may have changed or brought there unseen. A line is
 * cleared by any version that had it inside this same range, if there the agent was shown it, wrote it, or first
 * met the file. What the ledger cannot tell is unseen.
 */
export function unseenLines(history: History, span: LineSpan, origins: readonly Origin[] = []): LineSpan[] {
  if (history.at(0)?.undisturbed) return [];
  const isKnown = knowledgeIn(history);
  let unseen: number[] = [];
  for (let line = span.from; line <= span.to; line++) if (!isKnown(0, line)) unseen.push(line);
  for (const origin of origins) unseen = unseen.filter((line) => !isKnown(origin.age, origin.line + line - span.from));
  for (let age = 1; unseen.length > 0; age++) {
    const version = history.at(age);
    if (!version) break;
    // `isKnown` has already gone back through the agent's own changes.
    if (history.at(age - 1)?.hunks) continue;
    const oldLines = counterparts(history, span, version.snapshot);
    unseen = unseen.filter((line) => {
      const oldLine = oldLines[line - span.from];
      return !oldLine || !isKnown(age, oldLine);
    });
  }
  return spansOf(unseen.map((line) => ({ line })));
}

/** The same for lines that a name chose. An agent that has looked at the file since knows what the name stands for. */
export function unseenSinceLook(history: History, span: LineSpan): LineSpan[] {
  let looked = 0;
  while (history.at(looked) && !history.at(looked)?.wasLookedAt) looked++;
  const version = history.at(looked);
  if (!version) return unseenLines(history, span);
  const first = { ...version, undisturbed: true };
  const since: History = {
    at: (age) => (age < looked ? history.at(age) : age === looked ? first : undefined),
    presentLines: (lines) => history.presentLines(lines),
    truncated: false,
  };
  return unseenLines(since, span);
}

/** Asks whether a version's line is cleared, going back through the agent's own changes but no one else's. */
function knowledgeIn(history: History): (age: number, line: number) => boolean {
  const twins = new Map<number, number | undefined>();
  const olderTwinOf = (age: number): number | undefined => {
    if (!twins.has(age)) {
      let older = age + 1;
      while (history.at(older) && !mayBeEqual(history.at(older) as Version, history.at(age) as Version)) older++;
      twins.set(age, history.at(older) && older);
    }
    return twins.get(age);
  };
  return (startAge, startLine) => {
    let [age, line] = [startAge, startLine];
    for (let version = history.at(age); version; version = history.at(age)) {
      if (version.undisturbed || wasShown(version, line)) return true;
      if (!version.hunks) return !history.at(age + 1) && !history.truncated;
      const before = lineBefore(version.hunks, line);
      if (typeof before === "number") {
        [age, line] = [age + 1, before];
        continue;
      }
      // An undo writes no line of the agent's own: it brings one back, as known as it was.
      const twin = olderTwinOf(age);
      if (twin === undefined) return true;
      age = twin;
    }
    return false;
  };
}

/** A big file's identity does not come from its content, so there an equal size must do. */
function mayBeEqual(one: Version, other: Version): boolean {
  if (one.snapshot.complete || other.snapshot.complete) return one.identity === other.identity;
  return one.snapshot.fileBytes === other.snapshot.fileBytes;
}
