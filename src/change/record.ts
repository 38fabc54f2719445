import type { Database } from "bun:sqlite";
import type { Move } from "../anchors/version.ts";
import { afterShowing, ownVersion, type Version } from "../anchors/version.ts";
import { ownerOf } from "../fs/attributes.ts";
import { missingFolders, type Staged } from "../fs/commit.ts";
import { identityOf } from "../fs/file-source.ts";
import { statsOf } from "../fs/system.ts";
import { HUGE_FILE_BYTES, MAX_UNDO_BYTES } from "../limits.ts";
import { isText, type Session } from "../session/session.ts";
import type { Copy } from "../state/copies.ts";
import { addChange, type LogFacts, type NewJournalRow } from "../state/journal.ts";
import { type FileLedger, renameLedgers } from "../state/ledger.ts";
import { checksumOf, encodeRecord, recordSize } from "../state/undo-record.ts";
import { VersionChain } from "../state/version-chain.ts";
import { firstChars } from "../text/anchor.ts";
import type { LineSpan } from "../text/sorted.ts";
import { NO_BYTES } from "../text/source.ts";
import { copiesOf } from "./copies.ts";
import type { Draft } from "./draft.ts";
import type { Outcome } from "./plan.ts";
import { willBeExecutable } from "./plan.ts";

const PREVIEW_CHARS = 20;
/** Stands for the identity that a version has only once it is on the disk. */
const UNWRITTEN = "";

export function canBeUndone(outcomes: readonly Outcome[]): boolean {
  return outcomes.reduce((sum, { content }) => sum + recordSize(content), 0) <= MAX_UNDO_BYTES;
}

/** All that the state keeps of a change, worked out while the old files can still be read. */
export interface ChangeRecord {
  rows(staged: Staged): NewJournalRow[];
  /** By row. */
  copies: (Copy | undefined)[];
  /** What the new versions are called, now that they are on the disk. */
  namesOf(staged: Staged): Map<Outcome, VersionNames>;
  saveVersions(database: Database, names: ReadonlyMap<Outcome, VersionNames>): void;
}

export type VersionNames = Pick<Version, "identity" | "tag">;

export function prepareRecord(
  session: Session,
  outcomes: readonly Outcome[],
  shown: ReadonlyMap<Outcome, LineSpan[]>,
): ChangeRecord {
  const keepsUndo = canBeUndone(outcomes);
  const prepared = outcomes.map((outcome) => ({
    outcome,
    digestIn: (staged: Staged): string | null => (outcome.to && staged.get(outcome.to.real)?.digest) ?? null,
    row: journalRow(outcome, keepsUndo),
    isNew: !isText(outcome.from),
    saveVersion: writesContent(outcome) ? prepareVersion(session, outcome, shown.get(outcome) ?? []) : undefined,
  }));
  const renames = outcomes.flatMap(({ from, path, action }): [string, string][] =>
    from && action === "moved" ? [[from.path.real, path.real]] : [],
  );
  return {
    rows: (staged) =>
      prepared.map(({ digestIn, row }) => ({ ...row, undo: row.undo && { ...row.undo, digest: digestIn(staged) } })),
    copies: keepsUndo ? copiesOf(session, outcomes) : [],
    namesOf: (staged) =>
      new Map(
        prepared
          .filter(({ saveVersion }) => saveVersion)
          .map(({ outcome, digestIn }) => [outcome, namesOf(session, outcome, digestIn(staged) as string)]),
      ),
    saveVersions(database, names) {
      const save = (all: typeof prepared): void => {
        for (const { outcome, saveVersion } of all) saveVersion?.(database, names.get(outcome) as VersionNames);
      };
      // A ledger is saved under the name that it was loaded by, and then follows its file.
      save(prepared.filter(({ isNew }) => !isNew));
      renameLedgers(database, renames);
      save(prepared.filter(({ isNew }) => isNew));
    },
  };
}

function writesContent({ to, type, action, splices }: Outcome): boolean {
  return to !== undefined && type === "file" && (action !== "moved" || splices.length > 0);
}

export function getsTag(session: Session, outcome: Outcome): boolean {
  return session.isBrief && outcome.after !== undefined && outcome.action !== "unchanged" && writesContent(outcome);
}

function namesOf(session: Session, outcome: Outcome, digest: string): VersionNames {
  const { real } = outcome.path;
  const identity = identityOf(statsOf(real), () => digest);
  return { identity, tag: getsTag(session, outcome) ? session.tags.choose(real, identity) : undefined };
}

/** A `write` of what is there already shows that the agent knows the file as well as if it had written it. */
export function recordRewrite(session: Session, { from }: Outcome): void {
  if (isText(from)) {
    session.ledgerOf(from).show({ soft: [{ from: 1, to: from.text.lineCount() }], isRead: true });
    session.saveShown();
  } else if (from) {
    const version = ownVersion(undefined, from.source.identity(), undefined, [], true);
    session.store.write((database) => new VersionChain(session.agent, from.path.real).append(database, version));
  }
}

/** Where the files were back already, the changes still count as undone. Gives the number of that undo. */
export function recordIdleReversal({ store, agent }: Session, { reversal, revertedPath: path }: Draft): number | null {
  if (!reversal || path === undefined) return null;
  // From no file to no file, so that taking it back does nothing either.
  const row: NewJournalRow = {
    path,
    movedFrom: null,
    entry: { kind: "Undo", line: null, preview: "", more: false, removed: 0, added: 0, edits: 0 },
    removed: NO_BYTES,
    undo: {
      digest: null,
      existedBefore: false,
      mode: null,
      newFolders: [],
      splices: 0,
      checksum: checksumOf(NO_BYTES),
    },
  };
  return store.write((database) => addChange(database, agent, [row], reversal).number) ?? null;
}

function prepareVersion(
  session: Session,
  outcome: Outcome,
  soft: LineSpan[],
): (database: Database, names: VersionNames) => void {
  const { from, path, after, hunks, kind } = outcome;
  const ledger: FileLedger | undefined = isText(from) ? session.ledgerOf(from) : undefined;
  const unshown = ownVersion(ledger?.current, UNWRITTEN, after, hunks, kind === "Write");
  const moves = outcome.blocks.flatMap(({ movedFrom, line, lines, isShifted }): Move[] =>
    movedFrom === undefined || isShifted ? [] : [[movedFrom, line, lines]],
  );
  if (moves.length > 0) unshown.moves = moves;
  const version = after ? afterShowing(unshown, after, { soft }) : unshown;
  return (database, { identity, tag }) => {
    const next: Version = {
      ...version,
      identity,
      tag,
      baseline: version.baseline === UNWRITTEN ? identity : version.baseline,
    };
    if (ledger) ledger.save(database, next);
    else new VersionChain(session.agent, path.real).append(database, next);
  };
}

function logFacts({ kind, hunks, preview, edits }: Outcome): LogFacts {
  const start = preview.slice(0, 4 * PREVIEW_CHARS).replaceAll("\r\n", "\n");
  const shown = firstChars(start, PREVIEW_CHARS);
  return {
    kind,
    line: kind === "Write" || kind === "Delete" ? null : (hunks[0]?.newLine ?? null),
    preview: shown,
    more: shown.length < start.length,
    removed: hunks.reduce((sum, { removed }) => sum + removed, 0),
    added: hunks.reduce((sum, { added }) => sum + added, 0),
    edits,
  };
}

function journalRow(outcome: Outcome, keepsUndo: boolean): NewJournalRow {
  const { from, to, path, action, content, changesMode } = outcome;
  const removed = keepsUndo ? encodeRecord(content) : null;
  return {
    path: path.real,
    movedFrom: action === "moved" ? (from?.path.real ?? null) : null,
    entry: logFacts(outcome),
    removed,
    undo: removed && {
      digest: null,
      before: from && from.source.size <= HUGE_FILE_BYTES ? from.source.digest() : undefined,
      isExecutable: willBeExecutable(outcome),
      existedBefore: from !== undefined,
      mode: from && (changesMode || !to) ? from.source.mode : null,
      type: outcome.type === "file" ? undefined : outcome.type,
      owner: from && !to ? ownerOf(from.source) : undefined,
      newFolders: to ? missingFolders(to) : [],
      splices: content.splices.length,
      checksum: checksumOf(removed),
    },
  };
}
