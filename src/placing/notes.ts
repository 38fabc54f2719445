import { driftsIn } from "../anchors/numbers.ts";
import { readingsOf } from "../anchors/readings.ts";
import { formatPlace, positionsOf } from "../requests/target.ts";
import type { Session } from "../session/session.ts";
import { droppedLeads } from "../slips/dropped-leads.ts";
import { repeatedNeighbour } from "../slips/pasted-output.ts";
import { missingIndentation } from "../splicing/indentation.ts";
import { textsOf } from "../text/passages.ts";
import { listed } from "../wording.ts";
import type { Placed } from "./targets.ts";

/** Following a line can cost a pass over its file. */
const CHECKED_NUMBERS = 20;

/** Points out what the caller may not have expected of edits that were applied. */
export function notesOnPlaced(session: Session, placed: readonly Placed[], isBatch: boolean): string[] {
  const moved = placed
    .filter(({ place, span }) =>
      positionsOf(place).some(({ line }, index) => line !== (index ? span.to : (span.named ?? span.from))),
    )
    .map(({ place, span }) => `${formatPlace(place)} to line ${span.named ?? span.from}`);
  const stripped = placed.flatMap(({ file, place, edit, span: { from, start = from } }) => {
    const isWhole = "symbol" in place && edit.action === "replace" && edit.lines.length > 0;
    const dropped = isWhole ? droppedLeads(textsOf(file.text, from, start - from), edit.lines) : [];
    return dropped.length > 0 ? [`the ${dropped.join(" and ")} of ${formatPlace(place)}`] : [];
  });
  const repeats = placed.flatMap(({ file, change, number }) => {
    const side = repeatedNeighbour(file.text, change);
    return side ? [`${isBatch ? `edit ${number}` : "the content"} repeats the line just ${side} its target`] : [];
  });
  const unindented = placed
    .filter(({ file, change }) => isBatch && change.removed > 0 && missingIndentation(file.text, change) !== "")
    .map(({ number }) => `edit ${number}`);
  const numbered = placed.filter(({ place }) =>
    positionsOf(place).some(({ line, hash }) => hash === undefined && line > 0),
  );
  const unchecked = [...Map.groupBy(numbered, ({ file }) => file)]
    .filter(([file]) => session.ledgerOf(file).current.drifted)
    .flatMap(([file, own]) => {
      const driftOf = driftsIn(session.ledgerOf(file));
      return own.slice(0, CHECKED_NUMBERS).filter(({ place }) => driftOf(positionsOf(place)[0]?.line ?? 0)?.byOthers);
    })
    .map(({ place }) => formatPlace(place));

  const unknown = placed.slice(0, CHECKED_NUMBERS).filter((one) => restsOnPlainCheck(session, one));

  const notes: string[] = [];
  if (unknown.length > 0) {
    notes.push(
      `no read of ${listed(unknown.map(({ place }) => formatPlace(place)))} is on record, and the file may have an equal line. ` +
        "If this hit the wrong one, undo it and read again.",
    );
  }
  if (unchecked.length > 0) {
    notes.push(
      `a bare number (${listed(unchecked)}) is not checked, and someone else has shifted lines since your read. ` +
        "If this hit the wrong line, undo it and use the anchor.",
    );
  }
  if (moved.length > 0) notes.push(`the target had moved (${listed(moved)}), and the edit landed there.`);
  if (stripped.length > 0)
    notes.push(`this dropped ${listed(stripped)}, which its range takes in. Insert that again, or undo.`);
  if (repeats.length > 0) notes.push(`${listed(repeats)}, so that line is now there twice.`);
  if (unindented.length > 0) {
    notes.push(`the first line of ${listed(unindented)} lost its indentation; a batch takes content exactly.`);
  }
  return notes;
}

/** Whether an anchor that the ledger does not know could as well have come from a twin of its line. */
function restsOnPlainCheck(session: Session, { file, place }: Placed): boolean {
  const ledger = session.ledgerOf(file);
  const hashes = ledger.current.snapshot.whole?.exact;
  return positionsOf(place).some(({ line, hash }) => {
    if (hash === undefined || readingsOf(ledger, { line, hash }).ages.length > 0) return false;
    const own = hashes?.[line - 1] ?? 0;
    return !hashes || hashes.indexOf(own) !== hashes.lastIndexOf(own);
  });
}
