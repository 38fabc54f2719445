import type { Session } from "../session.ts";
import { refuseStale } from "../stale-file.ts";
import type { Outcome } from "./plan.ts";

/** Judges what a change would do, whichever operation planned it. Throws its refusals, and gives its notes. */
export function guard(session: Session, outcomes: readonly Outcome[], force: boolean): string[] {
  for (const { from, kind } of force ? [] : outcomes) if (from && kind === "Write") refuseStale(session, from);
  return [];
}
