import { IoError, NothingToUndoError, OutsideRootError, StaleFileError, TooLargeError } from "../errors.ts";
import { nameWithin } from "../fs/paths.ts";
import type { ProjectPath } from "../fs/project.ts";
import { removeEmptyFolders } from "../fs/system.ts";
import { latestBatch, rowsOfBatch, type UndoFacts } from "../state/journal.ts";
import { checksumOf, decodeRecord } from "../state/undo-record.ts";
import { type PlannedChange, removalOf } from "./change/plan.ts";
import { transact } from "./change/transaction.ts";
import { logEntryOf } from "./log.ts";
import { Session } from "./session.ts";
import type { Settings, UndoInput, UndoResult } from "./types.ts";

type Row = ReturnType<typeof rowsOfBatch>[number];

/** Another call made or took back a change while this one waited for its turn. */
class Overtaken extends Error {}

export async function undo(input: UndoInput, settings: Settings): Promise<UndoResult> {
  using session = await Session.open(settings, input.encoding);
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
  if (batch === undefined) {
    const where = scope.real === project.root ? "in this project" : `to '${scope.name}'`;
    throw new NothingToUndoError(
      `There is nothing to undo: no change of yours ${where} is left. log lists every agent's.`,
    );
  }
  const rows = store.require((database) => rowsOfBatch(database, batch));
  const names = rows.flatMap(({ path, movedFrom }) => (movedFrom === null ? [path] : [path, movedFrom]));
  if (names.some((real) => nameWithin(project.root, real) === undefined)) {
    throw new OutsideRootError(
      "Your latest change here also reaches outside this root. Undo it from the root that it was made in.",
    );
  }
  const result = await transact(session, names, { dryRun }, (pathOf) => {
    if (latest() !== batch) throw new Overtaken();
    const changes = rows.map((row) => reversal(session, row, pathOf));
    const vacated = new Set(changes.map(({ from }) => from?.path.real));
    for (const { to } of changes) if (to?.stats && !vacated.has(to.real)) throw changedSince(to, "was created again");
    return { changes, notes: [], undoes: batch };
  });
  if (!dryRun) removeEmptyFolders(rows.flatMap((row) => row.undo?.newFolders ?? []));
  return { ...result, undone: rows.flatMap((row) => logEntryOf(project, row) ?? []) };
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

function reversal(session: Session, row: Row, pathOf: (name: string) => ProjectPath): PlannedChange {
  const path = pathOf(row.path);
  const { facts, record } = recordOf(row, path);
  if (path.real !== row.path) throw changedSince(path, "became a link");
  if (facts.digest !== null && !path.stats) throw changedSince(path, "was removed");
  const from = facts.digest === null ? undefined : session.open(path);
  if (from && from.source.digest() !== facts.digest) throw changedSince(path, "has changed");
  const change = { from, kind: "Undo", edits: row.entry.edits, preview: "", showsLines: true } as const;
  if (from && !facts.existedBefore) return { ...change, to: undefined, splices: removalOf(from) };
  const to = pathOf(row.movedFrom ?? row.path);
  return { ...change, to, splices: decodeRecord(record, facts.splices), mode: facts.mode ?? undefined };
}
