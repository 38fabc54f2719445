import type { Draft, DraftFile } from "../change/draft.ts";
import { ownAnchorsOf } from "../change/pasted.ts";
import { transact } from "../change/transaction.ts";
import type { EditInput } from "../commands/edit.ts";
import type { ChangeResult } from "../commands/results.ts";
import { type Replaced, replaceAll } from "../placing/finds.ts";
import type { Located } from "../placing/locate.ts";
import { locateAll } from "../placing/locate.ts";
import { notesOnPlaced } from "../placing/notes.ts";
import { type Placed, placedAt } from "../placing/targets.ts";
import { type Form, type Request, requestsOf } from "../requests/forms.ts";
import type { OpenText, Session } from "../session/session.ts";
import { refuseSplitRange } from "../slips/pasted-output.ts";
import { keepIndentation, noteOnLeavingBlock } from "../splicing/indentation.ts";
import { assemble, linePiece } from "../splicing/pieces.ts";
import { previewOf } from "../text/new-lines.ts";
import { SplicedSource } from "../text/splice.ts";

type FileRequest = Request & { file: OpenText };

export async function edit(input: EditInput, session: Session): Promise<ChangeResult> {
  const { form, requests: named } = requestsOf(input);
  using spools = new DisposableStack();
  const names = named.map(({ path }) => path);
  return await transact(session, names, input, async (draft) => {
    const requests = opened(draft, named, form);
    const isBatch = form === "batch";
    const byFile = Map.groupBy(requests, ({ file }) => file);
    const targeted = requests.flatMap(({ file, edit, number }) =>
      "target" in edit ? [{ file, edit, number, place: edit.target }] : [],
    );
    const sought = requests.flatMap(({ file, edit, number }) =>
      "find" in edit ? [{ file, edit, number, isAlone: byFile.get(file)?.length === 1 }] : [],
    );

    const located = await locateAll(session, targeted, { isBatch, isDryRun: input.dryRun ?? false });
    const placed = targeted.map((one) => placedAt(one, one.edit, located.get(one) as Located));
    const replaced = replaceAll(session, sought, isBatch, spools);
    draft.notes.push(...notesOnPlaced(session, placed, isBatch));
    if (form === "line") takeAsTyped(session, draft, placed[0] as Placed, input);

    const placedIn = Map.groupBy(placed, ({ file }) => file);
    const replacedIn = Map.groupBy(replaced, ({ file }) => file);
    for (const file of byFile.keys())
      apply(draft.get(file.path), file, placedIn.get(file) ?? [], replacedIn.get(file) ?? []);
  });
}

/** One `--find` goes through a file once, by however many names it is given. */
function opened(draft: Draft, requests: readonly Request[], form: Form): FileRequest[] {
  return requests.flatMap((request) => {
    const path = draft.pathOf(request.path);
    return form === "text" && draft.at(path.real) ? [] : [{ ...request, file: draft.text(path) }];
  });
}

/** What only an edit outside a batch gets: its content was typed as words on a command line. */
function takeAsTyped(session: Session, draft: Draft, only: Placed, { force, raw }: EditInput): void {
  const { file, edit } = only;
  if (edit.action === "replace" && !force)
    refuseSplitRange(file.text, edit.lines.at(0) ?? "", ownAnchorsOf(session, file));
  if (raw) return;
  const leftBlock = edit.action === "insert-after" ? noteOnLeavingBlock(file.text, only.change) : undefined;
  const { change, note } = keepIndentation(file.text, only.change);
  only.change = change;
  draft.notes.push(...[note, leftBlock].filter((one) => one !== undefined));
}

function apply(drafted: DraftFile, file: OpenText, placed: readonly Placed[], replaced: readonly Replaced[]): void {
  const pieces = [
    ...placed.map(({ change, number }) => linePiece(file.text, change, number)),
    ...replaced.flatMap((one) => one.pieces),
  ];
  const streamed = replaced[0]?.streamed;
  drafted.content = new SplicedSource(file.source, streamed ? [streamed] : assemble(file.text, pieces));
  drafted.edits = replaced.reduce((sum, { count }) => sum + count, placed.length);
  if (drafted.edits === 1)
    drafted.preview = placed[0] ? previewOf(placed[0].edit.lines) : (replaced[0]?.edit.replace ?? "");
}
