import type { LogEntry } from "../commands/log.ts";
import type { Project } from "../fs/project.ts";
import type { JournalRow } from "../state/journal.ts";

/** Undefined for a change that this caller may not see. */
export function logEntryOf(project: Project, row: JournalRow): LogEntry | undefined {
  const path = project.visibleName(row.path);
  const movedFrom = row.movedFrom === null ? null : project.visibleName(row.movedFrom);
  if (path === undefined || movedFrom === undefined) return undefined;
  return { change: row.batch, time: row.time, agent: row.agent, path, movedFrom, ...row.entry };
}
