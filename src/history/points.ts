import { NotFoundError } from "../errors.ts";
import { nameWithin } from "../fs/paths.ts";
import { argument, flag, say, type Words } from "../phrase.ts";
import type { Session } from "../session/session.ts";
import { checkpointsOf, latestNumber } from "../state/checkpoints.ts";
import { type JournalRow, rowsOfChange } from "../state/journal.ts";
import { agentsUnder } from "../state/standing.ts";
import { listed, quoted } from "../wording.ts";

export const START = "start";

/** A place in an agent's history. */
export interface Point {
  name: string;
  /** The number of the latest change before it. */
  after: number;
  time: number;
}

/**
 * A checkpoint, a change's number or `start`. Without one, the agent's latest checkpoint, or else the start.
 * @throws NotFoundError
 */
export function pointNamed({ store, project, agent }: Session, typed: string | undefined): Point {
  const [all, latest] = store.require(
    (database) => [checkpointsOf(database, project.root), latestNumber(database)] as const,
  );
  const points: Point[] = [
    { name: START, after: 0, time: 0 },
    ...all.filter((checkpoint) => checkpoint.agent === agent),
  ];
  const point = typed === undefined ? points.at(-1) : points.find(({ name }) => name === typed);
  if (point) return point;
  const number = /^\d+$/.test(typed ?? "") ? Number(typed) : undefined;
  if (number !== undefined && number <= latest) {
    const time = store.require((database) => rowsOfChange(database, number))[0]?.time ?? 0;
    return { name: `change ${number}`, after: number, time };
  }
  const names = listed(points.toReversed().map(({ name }) => quoted(name)));
  throw new NotFoundError(
    say`There is no point ${quoted(typed ?? "")}. Name ${names}, or a number from log ${flag("changes")}.`,
  );
}

/** @throws NotFoundError unless the change is held, and is in this project. */
export function changeNumbered({ store, project }: Session, number: number): JournalRow[] {
  const rows = store.require((database) => rowsOfChange(database, number));
  if (rows.some(({ path }) => nameWithin(project.root, path) !== undefined)) return rows;
  throw new NotFoundError(say`This project's history has no change ${number}. log ${flag("changes")} lists them.`);
}

/** For an empty answer, so that a person finds the changes of the agent that they watch. */
export function otherAgents({ store, project, agent }: Session): Words {
  const [first, ...rest] = store
    .require((database) => agentsUnder(database, project.root))
    .filter((name) => name !== agent);
  if (first === undefined) return "";
  return say` Other agents have changes (${listed([first, ...rest].map(quoted))}); add ${argument("agent", first)} for theirs.`;
}
