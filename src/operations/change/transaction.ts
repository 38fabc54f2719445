import { IoError } from "../../errors.ts";
import { commit } from "../../fs/commit.ts";
import type { ProjectPath } from "../../fs/project.ts";
import { withTurn } from "../../fs/turn.ts";
import { listed } from "../../text/wording.ts";
import type { Session } from "../session.ts";
import type { ChangeResult } from "../types.ts";
import { answerOf, dryRunAnswerOf } from "./answer.ts";
import { guard } from "./guards.ts";
import { changing, type Outcome, outcomeOf, type Plan, vacatingFirst } from "./plan.ts";
import { prepareRecord } from "./record.ts";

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
  if (changes.length > 0) {
    const saveRecord = prepareRecord(session, changes, shown, plan.undoes);
    const digests = await commit(
      session.project.root,
      changes.map(({ from, to, content, mode, executable }) => ({ from: from?.source, to, content, mode, executable })),
    );
    saveRecord(digests);
  }
  const { trouble } = session.store;
  if (trouble) {
    result.notes.unshift(
      `${trouble}, so anchors got the plain check (number and hash), and log and undo may miss changes.`,
    );
  }
  return result;
}
