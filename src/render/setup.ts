import type { SetupResult } from "../commands/setup.ts";
import type { Answer } from "./answer.ts";
import { dryRunParts } from "./change.ts";
import type { Style } from "./style.ts";

export function renderSetup({ files, diff, next, notes }: SetupResult, style: Style): Answer {
  const isDone = files.every(({ action }) => action === "unchanged");
  if (diff && !isDone) return { body: dryRunParts(diff, style), notes };
  const lines = files.map(({ action, path }) =>
    action === "unchanged"
      ? `No change to ${path}: it is set up.`
      : `${action === "created" ? "Added" : "Updated"} ${path}.`,
  );
  return { body: [...lines, `Next: ${next}`], notes };
}
