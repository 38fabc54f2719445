import { UsageError } from "../errors.ts";
import { attempt } from "../fs/system.ts";
import type { FilePatch } from "../patch/model.ts";
import { parsePatch } from "../patch/parse.ts";
import { listed, quoted } from "../wording.ts";
import { transact } from "./change/transaction.ts";
import { Applier } from "./patch/applier.ts";
import { namedFromRoot } from "./patch/repository.ts";
import { moveTarget } from "./patch/respelling.ts";
import { Session } from "./session.ts";
import type { ChangeResult, PatchInput, Settings } from "./types.ts";

export async function patch(input: PatchInput, settings: Settings): Promise<ChangeResult> {
  if (!input.patch?.length)
    throw new UsageError("patch needs a patch: a '*** Begin Patch' envelope or a unified diff.");
  const parsed = parsePatch(input.patch);
  using session = await Session.open(settings, input.encoding);
  const { files, notes } = namedFromRoot(session.project.root, parsed.files);
  if (parsed.omissions.length > 0) notes.push(omissionNote(parsed.omissions));
  const sections = files.map((file) => ({ ...file, path: pathMeant(session, file) }));
  // A copy only reads its source, which may be read-only.
  const names = sections.flatMap(({ kind, path, destination = path }) =>
    kind === "copy" ? [destination] : [path, destination],
  );
  return await transact(session, names, input, (pathOf) => {
    const resolved = sections.map((section) => {
      const destination = pathOf(section.destination ?? section.path);
      if (section.kind === "copy") return { section, path: session.project.resolve(section.path), destination };
      const path = pathOf(section.path);
      return { section, path, destination: moveTarget(path, destination) };
    });
    const plan = new Applier(session, parsed, input.force ?? false).plan(resolved);
    return { ...plan, notes: [...notes, ...plan.notes] };
  });
}

function omissionNote(omissions: readonly string[]): string {
  return (
    `not carried out, since the patch has no lines for it: ${listed(omissions.map(quoted))}. ` +
    "Do that part yourself, or make the diff with diff -ruN or git."
  );
}

function pathMeant({ project }: Session, { path, alternatives = [] }: FilePatch): string {
  if (alternatives.length === 0) return path;
  return [path, ...alternatives].find((name) => attempt(() => project.resolve(name).stats?.isFile())) ?? path;
}
