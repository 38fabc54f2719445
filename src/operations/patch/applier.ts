import { driftsIn } from "../../anchors/numbers.ts";
import type { ProjectPath } from "../../fs/project.ts";
import { splicesOf, viewFor } from "../../patch/apply.ts";
import type { Chunk, FilePatch, Patch } from "../../patch/model.ts";
import { placeChunks } from "../../patch/place.ts";
import { restsOnStaleNumber } from "../../patch/stale-numbers.ts";
import { wholeOf } from "../../text/source.ts";
import { TextFile } from "../../text/text-file.ts";
import { listed } from "../../wording.ts";
import type { Plan } from "../change/plan.ts";
import { isText, type Session } from "../session.ts";
import { Draft, type DraftFile, refusal } from "./draft.ts";
import { misfitError } from "./misfit.ts";

const PREVIEW_LINES = 21;

/** A section of the patch, with its paths checked. */
interface Step {
  section: FilePatch;
  path: ProjectPath;
  destination: ProjectPath;
}

function isRename({ section, path, destination }: Step): boolean {
  return section.kind === "update" && path.real !== destination.real;
}

/** Turns the sections of a patch into a plan. */
export class Applier {
  /** Files whose names are taken before their own rename comes, by the name that they had. */
  readonly #setAside = new Map<string, DraftFile>();
  readonly #draft: Draft;
  readonly #loose: string[] = [];

  constructor(
    private readonly session: Session,
    private readonly parsed: Patch,
    force: boolean,
  ) {
    this.#draft = new Draft(session, force);
  }

  plan(steps: readonly Step[]): Plan {
    // git's renames all happen at once, so one may take the name of a file that a later one moves away.
    const lastRenameOf = new Map(
      steps.flatMap((step, index) =>
        this.parsed.format === "unified" && isRename(step) ? [[step.path.real, index]] : [],
      ),
    );
    for (const [index, step] of steps.entries()) {
      const { destination } = step;
      const isLeaving = isRename(step) && (lastRenameOf.get(destination.real) ?? -1) > index;
      if (isLeaving && this.#draft.exists(destination))
        this.#setAside.set(destination.real, this.#draft.remove(destination));
      this.#apply(step);
    }
    const changes = this.#draft.changes();
    const note = `the context of ${listed(this.#loose)} differed from the file in white space or punctuation; the file's own was kept.`;
    return { changes, notes: this.#loose.length > 0 ? [note] : [] };
  }

  #apply(step: Step): void {
    const { section, path, destination } = step;
    const file = isRename(step) ? this.#takeForRename(path) : this.#fileFor(section, path, destination);
    if (section.chunks.length > 0) this.#applyChunks(file, path.name, section.chunks);
    file.executable = section.executable ?? file.executable;
    if (isRename(step)) this.#draft.put(file, destination);
    if (section.kind !== "delete") return;
    const leftOver = section.namesAllLines && TextFile.open(path.name, file.content, this.session.encoding).hasLine(1);
    if (leftOver)
      throw refusal(path, "has lines that the patch does not remove. Read it, and send a patch of all of it.");
    this.#draft.remove(path);
  }

  #takeForRename(path: ProjectPath): DraftFile {
    const file = this.#setAside.get(path.real) ?? this.#draft.remove(path);
    this.#setAside.delete(path.real);
    return file;
  }

  #fileFor({ kind, chunks }: FilePatch, path: ProjectPath, destination: ProjectPath): DraftFile {
    const onlyAdds =
      chunks.length > 0 &&
      chunks.every(({ statedLine, lines }) => statedLine === 1 && lines.every(({ sign }) => sign === "+"));
    if (kind === "add" || (kind === "update" && onlyAdds && !this.#draft.exists(path))) return this.#draft.create(path);
    if (kind !== "copy") return this.#draft.get(path);
    // git describes a copy against its source as it was before the patch.
    const { source } = this.session.open(path);
    const copy = this.#draft.create(destination);
    copy.content = copy.content.followedBy([{ offset: 0, length: 0, insert: wholeOf(source) }]);
    copy.executable = source.isExecutable;
    return copy;
  }

  #applyChunks(file: DraftFile, name: string, chunks: readonly Chunk[]): void {
    const { session, parsed } = this;
    const { origin, content } = file;
    const untouched = isText(origin) && content.splices.length === 0 ? origin : undefined;
    const view = viewFor(parsed, untouched?.text ?? TextFile.open(name, content, session.encoding), chunks);
    const placed = placeChunks(view, chunks);
    if (!Array.isArray(placed)) throw misfitError(session, name, untouched, placed);
    const doubt = untouched && restsOnStaleNumber(view, chunks, driftsIn(session.ledgerOf(untouched)));
    if (doubt) throw misfitError(session, name, untouched, doubt);

    const added = chunks.flatMap(({ lines }) => lines.filter(({ sign }) => sign === "+").map(({ text }) => text));
    for (const [index, { isLoose }] of placed.entries())
      if (isLoose) this.#loose.push(`hunk ${index + 1} of '${name}'`);
    file.content = content.followedBy(splicesOf(parsed, view, placed));
    file.hunks += chunks.length;
    file.preview ||= added.slice(0, PREVIEW_LINES).join("\n");
  }
}
