import { activity } from "../../activity.ts";
import { IoError } from "../../errors.ts";
import { commit } from "../../fs/commit.ts";
import type { ProjectPath } from "../../fs/project.ts";
import { withTurn } from "../../fs/turn.ts";
import type { LineSpan } from "../../text/sorted.ts";
import { listed } from "../../wording.ts";
import type { Session } from "../session.ts";
import { stateNotes } from "../state-notes.ts";
import type { ChangeResult } from "../types.ts";
import { answerOf, dryRunAnswerOf } from "./answer.ts";
import { guard } from "./guards.ts";
import { JournalEntry, settleKilledChanges } from "./history.ts";
import { changing, type Outcome, outcomeOf, type Plan, vacatingFirst } from "./plan.ts";
import { prepareRecord, recordRewrite } from "./record.ts";

/** Gets each named path as it is once the turn has come, and says what should change. */
export type Planner = (pathOf: (name: string) => ProjectPath) => Plan;

/** The one way from a plan to the disk, the answer, the ledger, the log and the undo history. */
export function transact(
  session: Session,
  names: readonly string[],
  { dryRun, force = false }: { dryRun?: boolean; force?: boolean },
  planner: Planner,
): Promise<ChangeResult> {
  const { project } = session;
  const unique = [...new Set(names)];
  const run = async (paths: ProjectPath[], takenBack: readonly string[]): Promise<ChangeResult> => {
    if (session.signal?.aborted) throw new IoError("The call was cancelled. Nothing was changed.");
    if (!dryRun) settleKilledChanges(session, paths);
    const byName = new Map(unique.map((name, index) => [name, paths[index] as ProjectPath]));
    const plan = planner((name) => byName.get(name) as ProjectPath);
    const restored = takenBack.flatMap((real) => project.visibleName(real) ?? []).map((name) => `'${name}'`);
    if (restored.length > 0) {
      plan.notes.push(`an earlier change was killed half-way, and has been taken back in ${listed(restored)}.`);
    }
    const outcomes = vacatingFirst(plan.changes).map((change) => outcomeOf(session, change));
    plan.notes.push(...guard(session, outcomes, force));
    const isSeveral = changing(outcomes).length > 1 || outcomes.some(({ action }) => action === "moved");
    if (isSeveral) project.requireWritableFolder(project.root);
    return dryRun ? dryRunAnswerOf(session, plan, outcomes) : carryOut(session, plan, outcomes);
  };
  if (!dryRun) return withTurn(project, unique, run);
  return run(
    unique.map((name) => project.resolveForChange(name)),
    [],
  );
}

async function carryOut(session: Session, plan: Plan, outcomes: readonly Outcome[]): Promise<ChangeResult> {
  const { result, shown } = answerOf(session, plan, outcomes);
  const changes = changing(outcomes);
  const journalNotes = changes.length > 0 ? await commitAndRecord(session, changes, shown, plan.undoes) : [];
  for (const outcome of outcomes) {
    if (outcome.action === "unchanged" && outcome.kind === "Write") recordRewrite(session, outcome);
  }
  result.notes.unshift(...stateNotes(session), ...journalNotes);
  return result;
}

async function commitAndRecord(
  session: Session,
  changes: readonly Outcome[],
  shown: ReadonlyMap<Outcome, LineSpan[]>,
  undoes: number | undefined,
): Promise<string[]> {
  const record = prepareRecord(session, changes, shown, undoes);
  const entry = new JournalEntry(session, changes, undoes);
  const staged = await commit(
    session.project.root,
    changes.map((change) => ({
      from: change.from?.source,
      to: change.to,
      content: change.content,
      attributes: change,
    })),
    (files) => entry.begin(record.rows(files), files),
  ).catch((error: unknown) => {
    entry.abandon();
    throw error;
  });
  session.store.keepShown(session.agent, [...staged.keys()], (database) => {
    activity.observer?.step("confirming the change");
    record.saveVersions(database, staged);
    entry.confirm(database);
  });
  return entry.notes();
}
