import { type Refusal, shorten } from "../anchors/explain.ts";
import { resolveTargets } from "../anchors/resolve.ts";
import { AmbiguousAnchorError, StaleAnchorError, UsageError } from "../errors.ts";
import type { LineEdit } from "../requests/edits.ts";
import { formatTarget } from "../requests/target.ts";
import type { OpenText, Session } from "../session/session.ts";
import { Excerpts } from "../showing/excerpts.ts";
import type { LineChange } from "../splicing/pieces.ts";
import { formatAnchor, type ShownLine } from "../text/anchor.ts";
import { type LineSpan, widen } from "../text/sorted.ts";
import type { TextFile } from "../text/text-file.ts";
import { counted, listed } from "../wording.ts";

const CANDIDATE_CONTEXT = 2;
const LONG_CANDIDATE_LINES = 30;
const SHORTEST_FAILURE_BYTES = 70;

export interface Targeted {
  file: OpenText;
  edit: LineEdit;
  number: number;
}

export interface Placed extends Targeted {
  change: LineChange;
  /** Where the target is now. */
  span: LineSpan;
}

interface CallKind {
  isBatch: boolean;
  isDryRun: boolean;
}

type Failure = Targeted & { explain(): Refusal };
type Explained = Targeted & { refusal: Refusal };

/** @throws StaleAnchorError or AmbiguousAnchorError, which cover every failing edit of the call. */
export function placeAll(session: Session, edits: readonly Targeted[], call: CallKind): Placed[] {
  const placed: Placed[] = [];
  const failures: Failure[] = [];
  for (const [file, own] of Map.groupBy(edits, (one) => one.file)) {
    const targets = own.map(({ edit }) => edit.target);
    for (const [index, resolution] of resolveTargets(file.text, session.ledgerOf(file), targets).entries()) {
      const one = own[index] as Targeted;
      if (resolution.kind !== "found") failures.push({ ...one, explain: resolution.explain });
      else placed.push({ ...one, span: resolution.span, change: changeAt(file.text, one.edit, resolution.span) });
    }
  }
  if (failures.length > 0) throw refusalOf(session, failures, call);
  return placed;
}

function changeAt(text: TextFile, { action, target, lines }: LineEdit, { from, to }: LineSpan): LineChange {
  if (action === "insert" || action === "insert-after") {
    const wanted = Math.max(1, action === "insert" ? from : from + 1);
    const at = wanted === 1 || text.hasLine(wanted - 1) ? wanted : text.lineCount() + 1;
    return { from: at, removed: 0, lines, beside: Math.max(1, action === "insert" ? at : at - 1) };
  }
  if (from > to)
    throw new UsageError(`The range ${formatTarget(target)} ends before it starts. Put the earlier line first.`);
  if (!text.hasLine(to)) {
    throw new UsageError(
      `Line ${to} is past the end of '${text.name}', which has ${counted(text.lineCount(), "line")}. ` +
        "Name lines that exist; insert past the end appends.",
    );
  }
  return { from, removed: to - from + 1, lines, beside: from };
}

function formatSpan({ from, to }: LineSpan): string {
  return from === to ? `${from}` : `${from}-${to}`;
}

function describe({ file, edit, number, refusal }: Explained, isBatch: boolean): string {
  const target = `${formatTarget(edit.target)} in '${file.path.name}'${isBatch ? ` (edit ${number})` : ""}`;
  if (refusal.kind === "ambiguous") {
    const places = listed(refusal.candidates.map(formatSpan));
    const lines = refusal.candidates.length > 1 ? "any of lines" : "line";
    const doubt = refusal.mayBeGone ? "may be gone, or mean" : "could mean";
    return `Ambiguous anchor: since the file changed, ${target} ${doubt} ${lines} ${places}:`;
  }
  if (refusal.kind === "unseen") {
    const lines = listed(refusal.unseen.map(formatSpan));
    return (
      `Stale anchor (hash mismatch): ${target} takes in lines that you have not seen since someone else ` +
      `changed the file (${lines}). There now:`
    );
  }
  const cause = {
    unknown: file.text.hasLine(edit.target.end.line)
      ? "is not what that line holds"
      : `is past the end (${counted(file.text.lineCount(), "line")})`,
    caller: "was replaced or removed by an earlier change of yours",
    other: "was changed or removed by someone else",
    untracked: "cannot be followed for sure, since someone else has changed this very large file",
  }[refusal.cause];
  return `Stale anchor (hash mismatch): ${target} ${cause}.${file.text.hasLine(1) ? " There now:" : ""}`;
}

function spansToShow({ refusal }: Explained): LineSpan[] {
  if (refusal.kind === "stale") return refusal.spans;
  if (refusal.kind === "unseen") return shorten(refusal.span, refusal.unseen);
  const ends = ({ from, to }: LineSpan): LineSpan[] => [from, to].map((line) => ({ from: line, to: line }));
  return refusal.candidates
    .flatMap((span) => (span.to - span.from < LONG_CANDIDATE_LINES ? [span] : ends(span)))
    .map((span) => widen(span, CANDIDATE_CONTEXT));
}

function refusalOf(session: Session, failures: Failure[], { isBatch, isDryRun }: CallKind): Error {
  const excerpts = new Excerpts(session);
  const details: { path: string; edit: number; target: string; lines: ShownLine[] }[] = [];
  const most = session.maxBytes === 0 ? failures.length : Math.ceil(session.maxBytes / SHORTEST_FAILURE_BYTES);
  const explained = failures.slice(0, most).map((failure): Explained => ({ ...failure, refusal: failure.explain() }));
  // The stale ones come first, so that the message has the words that go with its code.
  const isStale = ({ refusal }: Explained): boolean => refusal.kind !== "ambiguous";
  for (const failure of explained.sort((a, b) => Number(isStale(b)) - Number(isStale(a)) || a.number - b.number)) {
    if (excerpts.isCut) break;
    const { file, edit, number } = failure;
    excerpts.say(describe(failure, isBatch));
    const lines = excerpts.show(file, spansToShow(failure));
    // Sent again, a refused anchor means the line that is shown with it here.
    const refused = lines.filter((shown) =>
      [edit.target.start, edit.target.end].some(({ line, hash }) => line === shown.line && hash === shown.hash),
    );
    const anchors = listed(refused.map(formatAnchor));
    if (refused.length > 0 && isDryRun)
      excerpts.say(`A dry run renews no anchor: read these lines before you use ${anchors}.`);
    else if (refused.length > 0) {
      excerpts.say(`From now on, ${anchors} means what is shown here.`);
      session.ledgerOf(file).show({ firm: refused.map(({ line }) => ({ from: line, to: line })) });
    }
    details.push({ path: file.path.name, edit: number, target: formatTarget(edit.target), lines });
  }
  const count = isBatch ? ` ${counted(failures.length, "edit")} failed.` : "";
  const message = excerpts.finish(
    `Nothing was changed.${count} If the lines you mean are shown here, send the call again with their anchors.`,
  );
  const data = { failed: failures.length, failures: details };
  return explained.some(isStale) ? new StaleAnchorError(message, data) : new AmbiguousAnchorError(message, data);
}
