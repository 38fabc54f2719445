import { UsageError } from "../errors.ts";
import { MAX_BATCH_BYTES, MAX_LINE_BYTES } from "../limits.ts";
import type {
  EditInput,
  ListInput,
  LogInput,
  PatchInput,
  ReadInput,
  SearchInput,
  UndoInput,
  WriteInput,
} from "../operations/types.ts";
import { quoted } from "../wording.ts";
import type { Arguments } from "./arguments.ts";

// From a command line to each operation's input. The rules about files are the operations' own.

/** The words after the command. */
export function operands(args: Arguments, most: number, remedy = "Quote an argument that has spaces."): string[] {
  const [command, ...rest] = args.words;
  if (rest.length <= most) return rest;
  throw new UsageError(`${quoted(rest[most] ?? "")} is one argument too many for ${command}. ${remedy}`);
}

function changeFlags(args: Arguments): Pick<EditInput, "dryRun" | "force" | "encoding"> {
  return { dryRun: args.has("dry-run"), force: args.has("force"), encoding: args.text("encoding") };
}

export function listInput(args: Arguments): ListInput {
  return {
    path: operands(args, 1, "It takes one path; quote a pattern and give it to --glob.")[0],
    type: args.text("type") as ListInput["type"],
    glob: args.all("glob"),
    depth: args.number("depth"),
    limit: args.number("limit"),
    noIgnore: args.has("no-ignore"),
  };
}

export function readInput(args: Arguments): ReadInput {
  return {
    path: args.words.slice(1),
    lines: args.text("lines"),
    columns: args.text("columns"),
    tail: args.number("tail"),
    plain: args.has("plain"),
    encoding: args.text("encoding"),
  };
}

export async function writeInput(args: Arguments): Promise<WriteInput> {
  const [path, given] = operands(args, 2, "Quote the content, or pipe it in after -.");
  if (path === undefined)
    throw new UsageError("write needs a path: write PATH CONTENT, or write PATH - with the content piped in.");
  const isAskedFor = args.isStdin(2);
  const content =
    given === undefined || isAskedFor
      ? (await import("./stdin.ts")).stdinPieces({ what: "content", isAskedFor })
      : given;
  return { path, content, raw: args.has("raw"), ...changeFlags(args) };
}

export async function editInput(args: Arguments): Promise<EditInput> {
  const { actionNamed, isActionName } = await import("../edit/request.ts");
  const stdinText = async (what: string, isAskedFor: boolean, maxBytes: number): Promise<string> =>
    (await import("./stdin.ts")).stdinText({ what, isAskedFor }, maxBytes);
  const flags = {
    find: args.text("find"),
    replace: args.text("replace"),
    edits: args.text("edits"),
    all: args.has("all"),
    word: args.has("word"),
    raw: args.has("raw"),
    ...changeFlags(args),
  };
  const [, path, action, line, ...words] = args.words;
  const hasOtherForm = flags.find !== undefined || flags.edits !== undefined;
  if (hasOtherForm && !(isActionName(action ?? "") && /^\d/.test(line ?? ""))) {
    const edits = flags.edits === "-" ? await stdinText("batch", true, MAX_BATCH_BYTES) : flags.edits;
    return { ...flags, path: args.words.slice(1), edits };
  }
  if (path !== undefined && isActionName(path) && !isActionName(action ?? "")) {
    throw new UsageError(`The path comes first: edit PATH ${path} TARGET.`);
  }
  const named = action === undefined ? undefined : actionNamed(action);
  const isAskedFor = args.isStdin(4) && words.length === 1;
  const isMissing = words.length === 0 && named !== "delete" && /^\d/.test(line ?? "") && !hasOtherForm;
  const given = words.length > 0 ? words.join(" ") : undefined;
  const content = isAskedFor || isMissing ? await stdinText("content", isAskedFor, MAX_LINE_BYTES) : given;
  return { ...flags, path, action: named, line, content };
}

export function searchInput(args: Arguments): SearchInput {
  return {
    pattern: args.words[1] ?? "",
    path: args.words.slice(2),
    fixedStrings: args.has("fixed-strings"),
    ignoreCase: args.has("ignore-case"),
    word: args.has("word"),
    context: args.number("context"),
    glob: args.all("glob"),
    limit: args.number("limit"),
    noIgnore: args.has("no-ignore"),
    encoding: args.text("encoding"),
  };
}

export async function patchInput(args: Arguments): Promise<PatchInput> {
  const [given] = operands(args, 1, "The patch names its own files; quote it, or pipe it in after -.");
  const isAskedFor = args.isStdin(1);
  if (given !== undefined && !isAskedFor) {
    if (given.includes("\n")) return { patch: given, ...changeFlags(args) };
    throw new UsageError(
      "patch takes the patch's text, with its line breaks. For a file, write: linepin patch - < FILE",
    );
  }
  const { stdinBytes } = await import("./stdin.ts");
  return { patch: await stdinBytes({ what: "patch", isAskedFor }, MAX_BATCH_BYTES), ...changeFlags(args) };
}

export function undoInput(args: Arguments): UndoInput {
  return { path: operands(args, 1)[0], dryRun: args.has("dry-run"), encoding: args.text("encoding") };
}

export function logInput(args: Arguments): LogInput {
  return { path: operands(args, 1)[0], limit: args.number("limit") };
}
