import { CHECKPOINT } from "./commands/checkpoint.ts";
import type { Command } from "./commands/command.ts";
import { DIFF } from "./commands/diff.ts";
import { EDIT } from "./commands/edit.ts";
import { LIST } from "./commands/list.ts";
import { LOG } from "./commands/log.ts";
import { MV } from "./commands/mv.ts";
import { OUTLINE } from "./commands/outline.ts";
import { PATCH } from "./commands/patch.ts";
import { READ } from "./commands/read.ts";
import { RM } from "./commands/rm.ts";
import { SEARCH } from "./commands/search.ts";
import type { Settings } from "./commands/settings.ts";
import { SETUP } from "./commands/setup.ts";
import { REDO, UNDO } from "./commands/undo.ts";
import { WRITE } from "./commands/write.ts";
import { joinParts } from "./errors.ts";
import { type Answer, textOf } from "./render/answer.ts";
import { briefStyle } from "./render/brief.ts";
import { renderEdit, renderWrite } from "./render/change.ts";
import { renderCheckpoint } from "./render/checkpoint.ts";
import { renderDiff } from "./render/diff.ts";
import { renderEntries } from "./render/entries.ts";
import { renderList } from "./render/list.ts";
import { renderLog } from "./render/log.ts";
import { renderOutline } from "./render/outline.ts";
import { renderRead } from "./render/read.ts";
import { renderSearch } from "./render/search.ts";
import { renderSetup } from "./render/setup.ts";
import { PLAIN, type Style } from "./render/style.ts";
import { renderRedo, renderUndo } from "./render/undo.ts";
import type { Ruler } from "./session/ruler.ts";
import { Session } from "./session/session.ts";
import { stateNotes } from "./session/state-notes.ts";

export interface Reply<Result = object | null> {
  result: Result;
  answer: Answer;
}

interface Noted {
  notes: string[];
}

/** A command's declaration, joined to what it does and says. */
export interface Call<Input = Record<string, unknown>, Result = Noted> {
  command: Command<Input>;
  /** The input has been checked against the command. */
  perform(input: Input, settings: Settings, style: Style): Promise<Reply<Result>>;
}

type Load<Input, Result> = () => Promise<(input: Input, session: Session) => Promise<Result>>;
type Render<Input, Result> = (result: Result, style: Style, input: Input) => Answer;

/** Runs an operation in a session of its own. It loads on first use, so that a read does not pay for the others. */
export function performer<Input extends object, Result extends Noted>(
  load: Load<Input, Result>,
  render: Render<Input, Result>,
): Call<Input, Result>["perform"] {
  let loading: ReturnType<typeof load> | undefined;
  return async (input: Input, settings: Settings, usual: Style): Promise<Reply<Result>> => {
    const style = settings.brief ? briefStyle(usual) : usual;
    loading ??= load();
    // The result that was measured is usually the one that is returned.
    let latest: Reply<Result> | undefined;
    const replyWith = (result: Result): Reply<Result> => {
      latest = latest?.result === result ? latest : { result, answer: render(result, style, input) };
      return latest;
    };
    const ruler: Ruler = {
      result: (result) => style.bytesOf(textOf(replyWith(result as Result).answer, style.spelling)),
      parts: (parts) => Buffer.byteLength(joinParts(parts, style.spelling)) + 1,
      line: style.lineBytes,
      lines: (settings.brief || style.spelling.isForeign ? style : PLAIN).lines,
      header: (file) => (file.tag ? style.header(file) : undefined),
      spelling: style.spelling,
    };
    using session = await Session.open(settings, (input as { encoding?: string }).encoding, ruler);
    const result = await (await loading)(input, session);
    const late = session.spell(stateNotes(session));
    return replyWith(late.length === 0 ? result : { ...result, notes: [...late, ...result.notes] });
  };
}

function call<Input extends object, Result extends Noted>(
  command: Command<Input>,
  load: Load<Input, Result>,
  render: Render<Input, Result>,
): Call<Input, Result> {
  return { command, perform: performer(load, render) };
}

/** The table of operations. The command line, the server and the library all go through here. */
export const calls = {
  list: call(LIST, async () => (await import("./operations/list.ts")).list, renderList),
  read: call(READ, async () => (await import("./operations/read.ts")).read, renderRead),
  outline: call(OUTLINE, async () => (await import("./operations/outline.ts")).outline, renderOutline),
  search: call(SEARCH, async () => (await import("./operations/search.ts")).search, renderSearch),
  write: call(WRITE, async () => (await import("./operations/write.ts")).write, renderWrite),
  edit: call(EDIT, async () => (await import("./operations/edit.ts")).edit, renderEdit),
  patch: call(PATCH, async () => (await import("./operations/patch.ts")).patch, renderEdit),
  mv: call(MV, async () => (await import("./operations/mv.ts")).mv, renderEntries),
  rm: call(RM, async () => (await import("./operations/rm.ts")).rm, renderEntries),
  diff: call(DIFF, async () => (await import("./operations/diff.ts")).diff, renderDiff),
  checkpoint: call(CHECKPOINT, async () => (await import("./operations/checkpoint.ts")).checkpoint, renderCheckpoint),
  undo: call(UNDO, async () => (await import("./operations/undo.ts")).undo, renderUndo),
  redo: call(REDO, async () => (await import("./operations/redo.ts")).redo, renderRedo),
  log: call(LOG, async () => (await import("./operations/log.ts")).log, renderLog),
  setup: call(SETUP, async () => (await import("./operations/setup.ts")).setup, renderSetup),
};

/** The same, for a front end that knows a command only by its name. */
export const CALLS_BY_NAME: ReadonlyMap<string, Call> = new Map(Object.entries(calls) as [string, never][]);
