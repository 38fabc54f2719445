import type { Draft } from "../change/draft.ts";
import { logEntryOf } from "../change/log-entries.ts";
import { transact } from "../change/transaction.ts";
import type { UndoResult } from "../commands/undo.ts";
import { OutsideRootError, StaleFileError, TooLargeError } from "../errors.ts";
import { nameWithin } from "../fs/paths.ts";
import { type ProjectPath, requireWritableFile } from "../fs/project.ts";
import { removeEmptyFolders } from "../fs/system.ts";
import { MAX_COPY_BYTES, MAX_UNDO_BYTES, MB } from "../limits.ts";
import { flag, say, type Words } from "../phrase.ts";
import type { Session } from "../session/session.ts";
import type { JournalRow } from "../state/journal.ts";
import { recordSizeOf } from "../state/undo-record.ts";
import { listed, quoted } from "../wording.ts";
import { withoutCancelling } from "./cancelling.ts";
import { isKept, type KeptRow } from "./contents.ts";
import { type Manner, type Obstacle, Rewind } from "./rewind.ts";

/** The lines of more files than this would say little. */
const SHOWN_FILES = 3;

export interface TakeBack {
  /** The rows to take back, in order of time. It is asked again once the turn has come. */
  choose(): JournalRow[];
  manner: Manner;
  isRedo?: boolean;
  dryRun: boolean | undefined;
}

/** Takes changes back as one change, or not at all. */
export async function takeBack(
  session: Session,
  { choose, manner, isRedo = false, dryRun }: TakeBack,
): Promise<UndoResult> {
  const { project } = session;
  let [chosen, rows]: [JournalRow[], KeptRow[]] = [[], []];
  const reach = (): ProjectPath[] => {
    chosen = choose();
    rows = (manner === "force" ? chosen : withoutCancelling(chosen)).map((row) => requireKept(session, row));
    return [...new Set(rows.flatMap(({ path, movedFrom }) => [path, movedFrom ?? path]))].map((real) =>
      pathAt(session, real),
    );
  };
  let newFolders: string[] = [];
  const result = await transact(session, reach, { dryRun }, async (draft) => {
    const database = session.store.require((open) => open);
    const rewind = new Rewind(database, draft, manner, (path, obstacle) => {
      throw refusal(path, obstacle, isRedo);
    });
    for (const own of [...Map.groupBy(rows, ({ batch }) => batch).values()].reverse()) await rewind.back(own);
    draft.reversal = { reverts: [...new Set(chosen.map(({ batch }) => batch))], isRedo };
    draft.facts = { undone: chosen.flatMap((row) => logEntryOf(project, row) ?? []), reverted: draft.reversal.reverts };
    requirePossible(draft, manner);
    if (new Set(rows.map(({ path }) => path)).size > SHOWN_FILES) draft.shows = "nothing";
    if (manner === "force" && rewind.disturbed.size > 0) {
      draft.notes.push(
        `this also removed someone else's work in ${listed([...rewind.disturbed].map(quoted))}. redo brings it back.`,
      );
    }
    newFolders = rows.flatMap(({ undo }) => undo.newFolders).filter((folder) => !draft.at(folder));
  });
  if (!dryRun) removeEmptyFolders(newFolders);
  return { undone: [], reverted: [], ...result };
}

function pathAt({ project }: Session, real: string): ProjectPath {
  if (nameWithin(project.root, real) === undefined) {
    throw new OutsideRootError(
      "That change also reaches outside this root. Undo it from the root that it was made in.",
    );
  }
  const path = project.resolveEntry(real);
  if (path.real.toLowerCase() === real.toLowerCase()) return { ...path, real };
  throw new StaleFileError(
    `A folder of ${quoted(path.name)} has become a link, so nothing was undone. Use edit or mv.`,
    { path: path.name },
  );
}

function requireKept({ project }: Session, row: JournalRow): KeptRow {
  if (isKept(row)) return row;
  const name = quoted(project.visibleName(row.path) ?? "a denied file");
  throw new TooLargeError(
    `Change ${row.batch}, to ${name}, was too large to keep, so undo stops here. Use edit or write.`,
  );
}

function requirePossible(draft: Draft, manner: Manner): void {
  let removed = 0;
  for (const { from, to, type, splices } of draft.changes()) {
    if (from?.source.type === "file" && to && splices.length > 0) requireWritableFile(from.path);
    if (to?.stats && to.stats.isDirectory() !== ((type ?? from?.source.type) === "directory")) {
      const message = `${quoted(to.name)} would turn from a folder into a file, or back. Nothing was undone; go back in smaller steps.`;
      throw new StaleFileError(message, { path: to.name });
    }
    for (const { length } of splices) removed += recordSizeOf(length);
  }
  if (manner !== "force" || removed <= MAX_UNDO_BYTES) return;
  throw new TooLargeError(
    `That would remove more than the ${MAX_UNDO_BYTES / MB} MB that can be brought back. Nothing was undone; use edit.`,
  );
}

function refusal({ name }: ProjectPath, obstacle: Obstacle, isRedo: boolean): Error {
  const byForce = say`${flag("force")} puts the file back as it was`;
  const remedies: Record<Obstacle, Words> = {
    "has changed": say`${flag("merge")} keeps that work, if your lines are intact; ${byForce}.`,
    "was removed": say`${flag("merge")} cannot help here; ${byForce}.`,
    "was created again": say`${flag("merge")} cannot help here; ${byForce}.`,
    "has changed in the same lines": say`Use edit, or ${byForce}.`,
    "has no copy": "Use edit.",
  };
  const what =
    obstacle === "has no copy"
      ? `has changed, and the history has no copy (it keeps those up to ${MAX_COPY_BYTES / MB} MB) from`
      : `${obstacle}`;
  const message = isRedo
    ? `${quoted(name)} ${obstacle} since the undo, and that later work would be lost. Nothing was redone; use edit.`
    : say`${quoted(name)} ${what} after the change to undo. Nothing was undone. ${remedies[obstacle]}`;
  return new StaleFileError(message, { path: name });
}
