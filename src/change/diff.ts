import type { ChangeResult } from "../commands/results.ts";
import { nameWithin } from "../fs/paths.ts";
import type { Project, ProjectPath } from "../fs/project.ts";
import { repositoryTop } from "../fs/repository.ts";
import type { Budget } from "../text/budget.ts";
import { isExecutableMode } from "../text/file-mode.ts";
import { TextFile } from "../text/text-file.ts";
import { type DiffInput, unifiedDiff } from "../text/unified-diff.ts";
import type { Outcome } from "./plan.ts";

/** What a dry run prints. */
export function diffOf(project: Project, outcomes: readonly Outcome[], budget: Budget): ChangeResult["diff"] {
  // In a subfolder, git passes over names that do not start from the top.
  const top = repositoryTop(project.root);
  // git applies no patch through a symbolic link, so the diff names the file itself.
  const nameOf = ({ real, name }: ProjectPath): string => nameWithin(top, real) ?? name;
  const inputs = outcomes
    .filter(({ type }) => type !== "directory")
    .map((outcome): DiffInput => {
      const { from, to, splices, mode, executable, content } = outcome;
      const isLink = outcome.type === "symlink";
      const [before, after] = isLink
        ? [content.base, content].map((source) => TextFile.openIfText("", source))
        : [from?.text, outcome.after];
      const wasExecutable = from?.source.isExecutable ?? false;
      const willBe = executable ?? (mode === undefined ? wasExecutable : isExecutableMode(mode));
      return {
        from: from && { path: nameOf(from.path), mode: gitMode(isLink, wasExecutable), file: before },
        to: to && { path: nameOf(to), mode: gitMode(isLink, willBe), file: after },
        splices,
      };
    });
  return unifiedDiff(inputs, budget);
}

function gitMode(isLink: boolean, isExecutable: boolean): string {
  return isLink ? "120000" : isExecutable ? "100755" : "100644";
}
