import type { Project } from "../fs/project.ts";
import { DEFAULT_LOG_LIMIT } from "../limits.ts";
import { changesUnder, type JournalRow, rowsOfBatch } from "../state/journal.ts";
import { Budget } from "../text/budget.ts";
import { limitOr, Session } from "./session.ts";
import { stateNotes } from "./state-notes.ts";
import type { LogEntry, LogInput, LogResult, Settings } from "./types.ts";

export async function log(input: LogInput, settings: Settings): Promise<LogResult> {
  const limit = limitOr(DEFAULT_LOG_LIMIT, input.limit);
  using session = await Session.open(settings);
  const { real } = session.project.resolve(input.path ?? ".");
  const newestFirst: LogEntry[] = [];
  const gathering = Budget.of(session.maxBytes);
  const stoppedBy = session.store.require((database): LogResult["cutBy"] => {
    for (const row of changesUnder(database, real)) {
      const entry = logEntryOf(session.project, row);
      if (!entry) continue;
      if (newestFirst.length === limit) return "limit";
      if (!gathering.spend(contentBytes(entry))) return "budget";
      newestFirst.push(entry);
    }
    return null;
  });
  return session.fit((budget): LogResult => {
    const { taken, complete } = budget.take(newestFirst, contentBytes);
    return { entries: taken.reverse(), cutBy: complete ? stoppedBy : "budget", notes: stateNotes(session) };
  });
}

function contentBytes({ kind, path }: LogEntry): number {
  return kind.length + path.length;
}

/** What the log says of one change. */
export function entriesOfBatch({ store, project }: Session, batch: number): LogEntry[] {
  return store.require((database) => rowsOfBatch(database, batch)).flatMap((row) => logEntryOf(project, row) ?? []);
}

/** Undefined for a change that this caller may not see. */
export function logEntryOf(project: Project, row: JournalRow): LogEntry | undefined {
  const path = project.visibleName(row.path);
  const movedFrom = row.movedFrom === null ? null : project.visibleName(row.movedFrom);
  if (path === undefined || movedFrom === undefined) return undefined;
  return { time: row.time, agent: row.agent, path, movedFrom, ...row.entry };
}
