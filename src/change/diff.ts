import type { ChangeResult } from "../commands/results.ts";
import { nameWithin } from "../fs/paths.ts";
import type { Project, ProjectPath } from "../fs/project.ts";
import { repositoryTop } from "../fs/repository.ts";
import type { Budget } from "../text/budget.ts";
import { isExecutableMode } from "../text/file-mode.ts";
import { type DiffInput, unifiedDiff } from "../text/unified-diff.ts";
import type { Outcome } from "./plan.ts";

/** What a dry run prints. */
export function diffOf(project: Project, outcomes: readonly Outcome[], budget: Budget): ChangeResult["diff"] {
  // In a subfolder, git passes over names that do not start from the top.
  const top = repositoryTop(project.root);
  // git applies no patch through a symbolic link, so the diff names the file itself.
  const nameOf = ({ real, name }: ProjectPath): string => nameWithin(top, real) ?? name;
  const inputs = outcomes.map(({ from, to, after, splices, mode, executable }): DiffInput => {
    const wasExecutable = from?.source.isExecutable ?? false;
    const willBe = executable ?? (mode === undefined ? wasExecutable : isExecutableMode(mode));
    return {
      from: from && { path: nameOf(from.path), executable: wasExecutable, file: from.text },
      to: to && { path: nameOf(to), executable: willBe, file: after },
      splices,
    };
  });
  return unifiedDiff(inputs, budget);
}
