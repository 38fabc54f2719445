import type { Draft, DraftFile } from "../change/draft.ts";
import { logEntryOf } from "../change/log-entries.ts";
import { transact } from "../change/transaction.ts";
import type { UndoInput, UndoResult } from "../commands/undo.ts";
import { IoError, NothingToUndoError, OutsideRootError, StaleFileError, TooLargeError } from "../errors.ts";
import { nameWithin } from "../fs/paths.ts";
import type { ProjectPath } from "../fs/project.ts";
import { moveTarget } from "../fs/respelling.ts";
import { removeEmptyFolders } from "../fs/system.ts";
import type { Session } from "../session/session.ts";
import { latestChangeTime } from "../state/elsewhere.ts";
import { missedChangeTime } from "../state/gaps.ts";
import { latestBatch, rowsOfBatch, type UndoFacts } from "../state/journal.ts";
import { checksumOf, decodeRecord } from "../state/undo-record.ts";

type Row = ReturnType<typeof rowsOfBatch>[number];

/** Another call made or took back a change while this one waited for its turn. */
class Overtaken extends Error {}

export async function undo(input: UndoInput, session: Session): Promise<UndoResult> {
  session.project.requireWritable();
  const scope = session.project.resolve(input.path ?? ".");
  for (;;) {
    try {
      return await undoLatest(session, scope, input.dryRun);
    } catch (error) {
      if (!(error instanceof Overtaken)) throw error;
    }
  }
}

async function undoLatest(session: Session, scope: ProjectPath, dryRun: boolean | undefined): Promise<UndoResult> {
  const { store, project, agent } = session;
  const latest = (): number | undefined => store.require((database) => latestBatch(database, agent, scope.real));
  const batch = latest();
  const rows = batch === undefined ? [] : store.require((database) => rowsOfBatch(database, batch));
  refuseToStepOver(session, scope, rows[0]?.time ?? 0);
  if (batch === undefined) {
    const where = scope.real === project.root ? "in this project" : `to '${scope.name}'`;
    throw new NothingToUndoError(
      `There is nothing to undo: no change of yours ${where} is left. log lists every agent's.`,
    );
  }
  const names = rows.flatMap(({ path, movedFrom }) => (movedFrom === null ? [path] : [path, movedFrom]));
  if (names.some((real) => nameWithin(project.root, real) === undefined)) {
    throw new OutsideRootError(
      "Your latest change here also reaches outside this root. Undo it from the root that it was made in.",
    );
  }
  const result = await transact(
    session,
    () => names.map((name) => project.resolveEntry(name)),
    { dryRun },
    (draft) => {
      if (latest() !== batch) throw new Overtaken();
      draft.undoes = batch;
      draft.facts = { undone: rows.flatMap((row) => logEntryOf(project, row) ?? []) };
      // The files of one change move at once, so all leave their names before any takes another.
      const taken = rows.map((row) => takeUp(draft, row));
      for (const [index, row] of rows.entries()) putBack(draft, row, taken[index]);
    },
  );
  if (!dryRun) removeEmptyFolders(rows.flatMap((row) => row.undo?.newFolders ?? []));
  return { ...result, undone: rows.flatMap((row) => logEntryOf(project, row) ?? []) };
}

/** @throws IoError where the agent may have made a change after `time` that this history lacks. */
function refuseToStepOver({ store, agent }: Session, scope: ProjectPath, time: number): void {
  const { folder, elsewhere } = store;
  if (elsewhere && (latestChangeTime(elsewhere, agent, scope.real) ?? 0) > time) {
    throw new IoError(
      `Your latest change is in another history (${elsewhere}), since a sandbox forbids the usual state folder to some calls. ` +
        "Nothing was undone. Undo it from where you made it.",
    );
  }
  // For one file, its digest tells of any later change.
  if (folder && scope.stats?.isDirectory() && (missedChangeTime(folder, agent, scope.real) ?? -1) >= time) {
    throw new IoError(
      "Your latest change could not be recorded, so undo stops here. Take it back with edit; undo PATH still reaches earlier changes to other files.",
    );
  }
}

function changedSince({ name }: ProjectPath, how: string): StaleFileError {
  return new StaleFileError(
    `'${name}' ${how} after the change to undo, and that later work would be lost. Nothing was undone; use edit instead.`,
    { path: name },
  );
}

function recordOf({ undo: facts, removed }: Row, path: ProjectPath): { facts: UndoFacts; record: Uint8Array } {
  if (!facts) {
    throw new TooLargeError(
      `Your latest change, to '${path.name}', was too large to keep, so undo stops here. Use edit or write.`,
    );
  }
  const record = removed ?? new Uint8Array();
  if (checksumOf(record) === facts.checksum) return { facts, record };
  throw new IoError(`The undo record of '${path.name}' is damaged, so nothing was undone. Use edit or write.`);
}

/** The file as the change left it, if it left one. */
function takeUp(draft: Draft, row: Row): DraftFile | undefined {
  const path = draft.pathOf(row.path);
  const { facts } = recordOf(row, path);
  if (path.real !== row.path) throw changedSince(path, "became a link");
  if (facts.digest === null) return undefined;
  if (!path.stats) throw changedSince(path, "was removed");
  const file = draft.remove(path);
  if (file.origin?.source.digest() !== facts.digest) throw changedSince(path, "has changed");
  return file;
}

function putBack(draft: Draft, row: Row, taken: DraftFile | undefined): void {
  const path = draft.pathOf(row.path);
  const { facts, record } = recordOf(row, path);
  if (!facts.existedBefore) return;
  const to = moveTarget(path, draft.pathOf(row.movedFrom ?? row.path));
  if (draft.exists(to)) throw changedSince(to, "was created again");
  const file = taken ?? draft.createNew(to);
  if (taken) draft.put(file, to);
  file.content = file.content.followedBy(decodeRecord(record, facts.splices));
  Object.assign(file, { mode: facts.mode ?? undefined, owner: facts.owner, type: facts.type, edits: row.entry.edits });
}
