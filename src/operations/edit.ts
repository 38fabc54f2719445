import { keepIndentation, noteOnLeavingBlock } from "../edit/indentation.ts";
import { assemble, linePiece } from "../edit/pieces.ts";
import { refuseSplitRange } from "../edit/slips.ts";
import type { ProjectPath } from "../fs/project.ts";
import type { Plan, PlannedChange } from "./change/plan.ts";
import { transact } from "./change/transaction.ts";
import { type Replaced, replaceAll } from "./edit/finds.ts";
import { type Form, type Request, requestsOf } from "./edit/form.ts";
import { notesOnPlaced } from "./edit/notes.ts";
import { type Placed, placeAll } from "./edit/targets.ts";
import { ownAnchorsOf } from "./pasted.ts";
import { type OpenText, Session } from "./session.ts";
import type { ChangeResult, EditInput, Settings } from "./types.ts";

const PREVIEW_LINES = 21;

type FileRequest = Request & { file: OpenText };

export async function edit(input: EditInput, settings: Settings): Promise<ChangeResult> {
  const { form, requests } = requestsOf(input);
  using session = await Session.open(settings, input.encoding);
  using spools = new DisposableStack();
  const names = requests.map(({ path }) => path);
  return await transact(session, names, input, (pathOf) =>
    planEdits(session, openFiles(session, requests, form, pathOf), form, input, spools),
  );
}

/** Two names of one file get one `OpenText`, and one `--find` goes through it once. */
function openFiles(
  session: Session,
  requests: readonly Request[],
  form: Form,
  pathOf: (name: string) => ProjectPath,
): FileRequest[] {
  const files = new Map<string, OpenText>();
  return requests.flatMap((request) => {
    const path = pathOf(request.path);
    if (form === "text" && files.has(path.real)) return [];
    const file = files.get(path.real) ?? session.openText(path);
    files.set(path.real, file);
    return [{ ...request, file }];
  });
}

function planEdits(
  session: Session,
  requests: FileRequest[],
  form: Form,
  input: EditInput,
  spools: DisposableStack,
): Plan {
  const isBatch = form === "batch";
  const byFile = Map.groupBy(requests, ({ file }) => file);
  const targeted = requests.flatMap(({ file, edit, number }) => ("target" in edit ? [{ file, edit, number }] : []));
  const sought = requests.flatMap(({ file, edit, number }) =>
    "find" in edit ? [{ file, edit, number, isAlone: byFile.get(file)?.length === 1 }] : [],
  );

  const placed = placeAll(session, targeted, { isBatch, isDryRun: input.dryRun ?? false });
  const replaced = replaceAll(session, sought, isBatch, spools);
  const only = form === "line" ? placed[0] : undefined;
  if (only?.edit.action === "replace" && !input.force) {
    refuseSplitRange(only.file.text, only.edit.lines[0] ?? "", ownAnchorsOf(session, only.file));
  }
  const kept = only && !input.raw ? keepIndentation(only.file.text, only.change) : undefined;
  const leftBlock = kept && only?.edit.action === "insert-after" && noteOnLeavingBlock(only.file.text, only.change);
  if (only && kept) only.change = kept.change;

  const placedIn = Map.groupBy(placed, ({ file }) => file);
  const replacedIn = Map.groupBy(replaced, ({ file }) => file);
  return {
    changes: [...byFile.keys()].map((file) => changeOf(file, placedIn.get(file) ?? [], replacedIn.get(file) ?? [])),
    notes: [
      ...notesOnPlaced(session, placed, isBatch),
      ...[kept?.note, leftBlock].filter((note) => typeof note === "string"),
    ],
  };
}

function changeOf(file: OpenText, placed: readonly Placed[], replaced: readonly Replaced[]): PlannedChange {
  const pieces = [
    ...placed.map(({ change, number }) => linePiece(file.text, change, number)),
    ...replaced.flatMap((one) => one.pieces),
  ];
  const streamed = replaced[0]?.streamed;
  const edits = replaced.reduce((sum, { count }) => sum + count, placed.length);
  return {
    from: file,
    to: file.path,
    splices: streamed ? [streamed] : assemble(file.text, pieces),
    kind: edits > 1 ? "MultiEdit" : "Edit",
    edits,
    showsLines: true,
    preview:
      edits > 1 ? "" : (placed[0]?.edit.lines.slice(0, PREVIEW_LINES).join("\n") ?? replaced[0]?.edit.replace ?? ""),
  };
}
