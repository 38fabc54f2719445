import { type Refusal, shorten } from "../anchors/explain.ts";
import { AmbiguousAnchorError, StaleAnchorError } from "../errors.ts";
import { formatPlace, positionsOf } from "../requests/target.ts";
import type { Session } from "../session/session.ts";
import { Excerpts } from "../showing/excerpts.ts";
import { formatAnchor, type ShownLine } from "../text/anchor.ts";
import { Budget } from "../text/budget.ts";
import { type LineSpan, widen } from "../text/sorted.ts";
import { counted, listed } from "../wording.ts";
import type { Wanted } from "./wanted.ts";

const CANDIDATE_CONTEXT = 2;
const LONG_CANDIDATE_LINES = 30;
const REMEDY = "If your lines are shown here, resend with their anchors.";

export interface CallKind {
  isBatch: boolean;
  isDryRun: boolean;
}

export type Failure = Wanted & { explain(): Refusal };
type Explained = Wanted & { refusal: Refusal };

function formatSpan({ from, to }: LineSpan): string {
  return from === to ? `${from}` : `${from}-${to}`;
}

function describe({ file, place, number, refusal }: Explained, isBatch: boolean): string {
  const target = `${formatPlace(place)} in '${file.path.name}'${isBatch ? ` (edit ${number})` : ""}`;
  if (refusal.kind === "ambiguous") {
    const places = listed(refusal.candidates.map(formatSpan));
    const lines = refusal.candidates.length > 1 ? "any of lines" : "line";
    const doubt = refusal.mayBeGone ? "may be gone, or mean" : "could mean";
    return `Ambiguous anchor: since the file changed, ${target} ${doubt} ${lines} ${places}:`;
  }
  const stale = positionsOf(place).some(({ tag }) => tag) ? "Stale anchor" : "Stale anchor (hash mismatch)";
  const thereNow = file.text.hasLine(1) ? " There now:" : "";
  if (refusal.kind === "unshown") {
    const instead = refusal.otherTag ? `, but under @${refusal.otherTag}` : "";
    return `${stale}: ${target} was not shown under that tag${instead}.${thereNow}`;
  }
  if (refusal.kind === "unseen") {
    const lines = listed(refusal.unseen.map(formatSpan));
    return `${stale}: ${target} takes in lines that you have not seen since someone else's change (${lines}). There now:`;
  }
  const cause = {
    unknown: file.text.hasLine(positionsOf(place).at(-1)?.line ?? 0)
      ? "is not what that line holds"
      : `is past the end (${counted(file.text.lineCount(), "line")})`,
    "unknown tag": "has a tag unknown for this file",
    caller: "was replaced or removed by an earlier change of yours",
    other: "was changed or removed by someone else",
    untracked: "cannot be followed: someone else has changed this very large file",
  }[refusal.cause];
  return `${stale}: ${target} ${cause}.${thereNow}`;
}

function spansToShow({ refusal }: Explained): LineSpan[] {
  if ("spans" in refusal) return refusal.spans;
  if (refusal.kind === "unseen") return shorten(refusal.span, refusal.unseen);
  const ends = ({ from, to }: LineSpan): LineSpan[] => [from, to].map((line) => ({ from: line, to: line }));
  return refusal.candidates
    .flatMap((span) => (span.to - span.from < LONG_CANDIDATE_LINES ? [span] : ends(span)))
    .map((span) => widen(span, CANDIDATE_CONTEXT));
}

export function refusalOf(session: Session, failures: Failure[], { isBatch, isDryRun }: CallKind): Error {
  const excerpts = new Excerpts(session);
  const details: { path: string; edit: number; target: string; lines: ShownLine[] }[] = [];
  // Explaining is slow, and no failure takes less room than the words that close the refusal.
  const { taken } = Budget.of(session.maxBytes).take(failures, () => REMEDY.length);
  const explained = failures
    .slice(0, taken.length + 1)
    .map((failure): Explained => ({ ...failure, refusal: failure.explain() }));
  // The stale ones come first, so that the message has the words that go with its code.
  const isStale = ({ refusal }: Explained): boolean => refusal.kind !== "ambiguous";
  for (const failure of explained.sort((a, b) => Number(isStale(b)) - Number(isStale(a)) || a.number - b.number)) {
    if (excerpts.isCut) break;
    const { file, place, number } = failure;
    excerpts.say(describe(failure, isBatch));
    const lines = excerpts.show(file, spansToShow(failure));
    // Sent again, a refused anchor means the line that is shown with it here.
    const refused = lines.filter((shown) =>
      positionsOf(place).some(({ line, hash }) => line === shown.line && hash === shown.hash),
    );
    const anchors = listed(refused.map(formatAnchor));
    if (refused.length > 0 && isDryRun) {
      excerpts.say(`A dry run renews no anchor: read these lines before you use ${anchors}.`);
    } else if (refused.length > 0) {
      excerpts.say(`From now on, ${anchors} means what is shown here.`);
      session.ledgerOf(file).show({ firm: refused.map(({ line }) => ({ from: line, to: line })) });
    }
    details.push({ path: file.path.name, edit: number, target: formatPlace(place), lines });
  }
  const count = isBatch ? ` ${counted(failures.length, "edit")} failed.` : "";
  const message = excerpts.finish(`Nothing was changed.${count} ${REMEDY}`);
  const data = { failed: failures.length, failures: details };
  return explained.some(isStale) ? new StaleAnchorError(message, data) : new AmbiguousAnchorError(message, data);
}
