import { joinParts } from "./errors.ts";
import type { CallSettings, Ruler } from "./operations/ruler.ts";
import type {
  ChangeResult,
  EditInput,
  ListInput,
  ListResult,
  LogInput,
  LogResult,
  PatchInput,
  ReadInput,
  ReadResult,
  SearchInput,
  SearchResult,
  Settings,
  UndoInput,
  UndoResult,
  WriteInput,
} from "./operations/types.ts";
import { type Answer, textOf } from "./render/answer.ts";
import { renderEdit, renderUndo, renderWrite } from "./render/change.ts";
import { renderList } from "./render/list.ts";
import { renderLog } from "./render/log.ts";
import { renderRead } from "./render/read.ts";
import { renderSearch } from "./render/search.ts";
import { PLAIN, type Style } from "./render/style.ts";

export interface Reply<Result = object | null> {
  result: Result;
  answer: Answer;
  /** What failed in a call that still has something to show. */
  failures: { code: string; message: string }[];
}

export type Call<Input, Result> = (input: Input, settings: Settings, style?: Style) => Promise<Reply<Result>>;

/** Each operation loads on first use, so that a read does not pay for the others. */
function call<Input, Result extends object>(
  load: () => Promise<(input: Input, settings: CallSettings) => Promise<Result>>,
  render: (result: Result, style: Style, input: Input) => Answer,
  failuresOf: (result: Result) => Reply["failures"] = () => [],
): Call<Input, Result> {
  let loading: ReturnType<typeof load> | undefined;
  return async (input, settings, style = PLAIN) => {
    loading ??= load();
    let latest: { result: Result; noteCount: number; answer: Answer } | undefined;
    // The result that was measured is usually the one that is returned, unless a note has come since.
    const answerTo = (result: Result): Answer => {
      const noteCount = (result as { notes?: string[] }).notes?.length ?? 0;
      if (latest?.result !== result || latest.noteCount !== noteCount) {
        latest = { result, noteCount, answer: render(result, style, input) };
      }
      return latest.answer;
    };
    const ruler: Ruler = {
      result: (result) => style.bytesOf(textOf(answerTo(result as Result), style)),
      parts: (parts) => Buffer.byteLength(joinParts(parts, style.reword)) + 1,
      line: style.lineBytes,
    };
    const result = await (await loading)(input, { ...settings, ruler });
    return { result, answer: answerTo(result), failures: failuresOf(result) };
  };
}

/** The operations with their text. The command line, the server and the library all go through here. */
export const calls = {
  list: call<ListInput, ListResult>(async () => (await import("./operations/list.ts")).list, renderList),
  read: call<ReadInput, ReadResult>(
    async () => (await import("./operations/read.ts")).read,
    renderRead,
    ({ files }) => files.flatMap(({ error }) => error ?? []),
  ),
  write: call<WriteInput, ChangeResult>(async () => (await import("./operations/write.ts")).write, renderWrite),
  edit: call<EditInput, ChangeResult>(async () => (await import("./operations/edit.ts")).edit, renderEdit),
  search: call<SearchInput, SearchResult>(async () => (await import("./operations/search.ts")).search, renderSearch),
  patch: call<PatchInput, ChangeResult>(async () => (await import("./operations/patch.ts")).patch, renderEdit),
  undo: call<UndoInput, UndoResult>(async () => (await import("./operations/undo.ts")).undo, renderUndo),
  log: call<LogInput, LogResult>(async () => (await import("./operations/log.ts")).log, renderLog),
};
