import { UsageError } from "../errors.ts";
import { attempt } from "../fs/system.ts";
import type { FilePatch } from "../patch/model.ts";
import { parsePatch } from "../patch/parse.ts";
import { transact } from "./change/transaction.ts";
import { Applier } from "./patch/applier.ts";
import { Session } from "./session.ts";
import type { ChangeResult, PatchInput, Settings } from "./types.ts";

export async function patch(input: PatchInput, settings: Settings): Promise<ChangeResult> {
  if (!input.patch?.length)
    throw new UsageError("patch needs a patch: a '*** Begin Patch' envelope or a unified diff.");
  const parsed = parsePatch(input.patch);
  using session = await Session.open(settings, input.encoding);
  const sections = parsed.files.map((file) => ({ ...file, path: pathMeant(session, file) }));
  const names = sections.flatMap(({ path, destination }) => (destination === undefined ? [path] : [path, destination]));
  return await transact(session, names, input, (pathOf) => {
    const resolved = sections.map((section) => ({
      section,
      path: pathOf(section.path),
      destination: pathOf(section.destination ?? section.path),
    }));
    return new Applier(session, parsed, input.force ?? false).plan(resolved);
  });
}

function pathMeant({ project }: Session, { path, alternatives = [] }: FilePatch): string {
  if (alternatives.length === 0) return path;
  return [path, ...alternatives].find((name) => attempt(() => project.resolve(name).stats?.isFile())) ?? path;
}
