import type { LogEntry } from "../commands/log.ts";
import type { Project } from "../fs/project.ts";
import type { Session } from "../session/session.ts";
import type { JournalRow } from "../state/journal.ts";
import { rowsOfBatch } from "../state/journal.ts";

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
