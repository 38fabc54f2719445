import { activity } from "../activity.ts";
import type { Reply } from "../calls.ts";
import { FindError, toLinepinError, UsageError } from "../errors.ts";
import { attempt } from "../fs/system.ts";
import type { Settings } from "../operations/types.ts";
import { errorText, failuresText, notesText, textOf } from "../render/answer.ts";
import type { Style } from "../render/style.ts";
import { closest } from "../text/closest.ts";
import { quoted } from "../wording.ts";
import { Arguments, requireUtf8, wholeNumber } from "./arguments.ts";
import { COMMANDS, type Command, MAIN, textReply } from "./commands.ts";
import { isTerminal, print, STDERR, STDOUT } from "./streams.ts";

const EXIT = { done: 0, refused: 1, usage: 2 };
/** What other tools call the same thing. */
const ELSEWHERE: Record<string, string> = {
  ls: "list",
  cat: "read",
  view: "read",
  grep: "search",
  rg: "search",
  apply: "patch",
  create: "write",
};

/** The JSON answer. */
interface Report {
  status: "COMPLETED" | "FAILURE";
  output: string;
  error: string | null;
  code: string | null;
  data: object | null;
}

/** Runs one command line, prints its answer and gives the exit status. It never throws. */
export async function run(argv: readonly string[]): Promise<number> {
  const args = new Arguments(argv);
  const isJson = args.has("json");
  const onTerminal = { out: !isJson && isTerminal(STDOUT), err: isTerminal(STDERR) };
  const terminal = onTerminal.out || onTerminal.err ? await import("./terminal.ts") : undefined;
  let report: Report;
  let aside = "";
  let status: number;
  try {
    const settings = { ...settingsOf(args), showRemoved: onTerminal.out };
    requireUtf8(argv);
    using observer =
      args.has("verbose") || onTerminal.err
        ? (await import("./observer.ts")).stderrObserver(args.has("verbose"), onTerminal.err)
        : undefined;
    if (observer) activity.observer = observer;
    const reply = await perform(
      args,
      settings,
      onTerminal.out ? terminal?.TERMINAL : undefined,
      !isJson && !onTerminal.out,
    );
    if (!reply) return EXIT.done;
    report = reportOf(reply);
    if (reply.answer.isPlain) aside = notesText(reply.answer.notes);
    status = report.error === null ? EXIT.done : EXIT.refused;
  } catch (thrown) {
    const error = toLinepinError(thrown);
    const output = isJson && error instanceof FindError ? error.content : "";
    report = { status: "FAILURE", output, error: errorText(error), code: error.code, data: error.data };
    status = error.code === "usage" ? EXIT.usage : EXIT.refused;
  }

  const output = isJson ? `${JSON.stringify(report)}\n` : report.output;
  const complaint = isJson ? "" : aside + (report.error === null ? "" : `${report.error}\n`);
  try {
    print(STDOUT, onTerminal.out && terminal ? terminal.forTerminal(output) : output);
  } catch (error) {
    // The exit status still tells whether files changed.
    attempt(() => print(STDERR, `The answer could not be printed: ${(error as Error).message}\n`));
  }
  attempt(() =>
    print(STDERR, onTerminal.err && terminal ? terminal.forTerminal(terminal.asError(complaint)) : complaint),
  );
  return status;
}

function reportOf({ result, answer, failures }: Reply): Report {
  const [failure] = failures;
  return {
    status: failure ? "FAILURE" : "COMPLETED",
    output: textOf(answer),
    error: failure ? failuresText(failures) : null,
    code: failure?.code ?? null,
    data: result,
  };
}

function settingsOf(args: Arguments): Settings {
  const { env } = process;
  const deny = (env.LINEPIN_DENY ?? "").split(",").map((pattern) => pattern.trim());
  return {
    root: args.text("root") ?? (env.LINEPIN_ROOT || undefined),
    agent: args.text("agent") ?? env.LINEPIN_AGENT,
    // A value that is not plainly "off" protects the project.
    readOnly: args.has("read-only") || !/^(|0|false|no|off)$/i.test(env.LINEPIN_READ_ONLY ?? ""),
    // The variable's come last, so that a flag cannot take one back with `!`.
    deny: [...args.all("deny"), ...deny].filter((pattern) => pattern !== ""),
    maxBytes: args.number("max-bytes") ?? wholeNumber("LINEPIN_MAX_BYTES", env.LINEPIN_MAX_BYTES || undefined),
  };
}

function commandNamed(name: string): Command {
  if (Object.hasOwn(COMMANDS, name)) return COMMANDS[name] as Command;
  const near = Object.hasOwn(ELSEWHERE, name) ? ELSEWHERE[name] : closest(name, Object.keys(COMMANDS));
  throw new UsageError(`Unknown command ${quoted(name)}. ${near ? `Did you mean ${near}?` : commandList()}`);
}

function commandList(): string {
  return `The commands are ${Object.keys(COMMANDS).join(", ")}; see --help.`;
}

async function perform(
  args: Arguments,
  settings: Settings,
  style: Style | undefined,
  streams: boolean,
): Promise<Reply | undefined> {
  const asksHelp = args.words[0] === "help";
  const name = args.words[asksHelp ? 1 : 0];
  const command = name === undefined ? undefined : commandNamed(name);
  if (asksHelp || args.wantsHelp) return textReply(await (await import("./help.ts")).helpFor(name));
  args.check(name ?? "linepin", Object.keys(command?.args ?? {}));
  if (args.has("version")) return textReply(`${MAIN.meta.version}\n`);
  if (!command) throw new UsageError(`No command was given. ${commandList()}`);
  activity.observer?.step(`${name} in ${settings.root ?? process.cwd()}`);
  return command.perform({ args, settings, style, into: streams ? (bytes) => print(STDOUT, bytes) : undefined });
}
