import type { ArgsDef, CommandDef, CommandMeta } from "citty";
import { description, version } from "../../package.json";
import { calls, type Reply } from "../calls.ts";
import { DEFAULT_LIST_LIMIT, DEFAULT_LOG_LIMIT, DEFAULT_READ_LINES, DEFAULT_SEARCH_LIMIT } from "../limits.ts";
import type { ReadInput, Settings } from "../operations/types.ts";
import { type Style, verbatim } from "../render/style.ts";
import type { Arguments } from "./arguments.ts";
import { argsOf, COMMON_FLAGS } from "./flags.ts";
import * as inputs from "./inputs.ts";

export interface Invocation {
  args: Arguments;
  settings: Settings;
  style: Style | undefined;
  /** Set where a file's text may go straight to the output. */
  into: ReadInput["into"];
}

/** A citty command. The tree uses citty's types alone, since importing it would slow every call. */
export interface Command extends CommandDef {
  meta: CommandMeta;
  args: ArgsDef;
  forms: string[];
  examples: string[];
  /** Gives nothing where the command has done its own talking. */
  perform(invocation: Invocation): Promise<Reply | undefined>;
}

export function textReply(text: string): Reply<null> {
  return { result: null, answer: { body: [verbatim(text)], notes: [], isPlain: true }, failures: [] };
}

export const COMMANDS: Record<string, Command> = {
  list: {
    meta: { description: `List files and folders that git does not ignore, the shallowest ${DEFAULT_LIST_LIMIT}` },
    args: argsOf(["type", "glob", "depth", "limit", "no-ignore"]),
    forms: ["[PATH]"],
    examples: ["list", "list src --type file --glob '*.ts'", "list --depth 1"],
    perform: ({ args, settings, style }) => calls.list(inputs.listInput(args), settings, style),
  },
  read: {
    meta: { description: `Show lines as N:hhh|text, the first ${DEFAULT_READ_LINES}; N:hhh is an anchor for edit` },
    args: argsOf(["lines", "tail", "columns", "plain"]),
    forms: ["PATH..."],
    examples: ["read app.py", "read app.py --lines 40-60,200-", "read build.log --tail 20", "read a.ts b.ts"],
    perform: ({ args, settings, style, into }) => calls.read({ ...inputs.readInput(args), into }, settings, style),
  },
  write: {
    meta: { description: "Create or replace a file, and its folders" },
    args: argsOf(["raw", "force", "dry-run"]),
    forms: ["PATH [CONTENT | -]"],
    examples: ["write notes.md '# Notes'", "write src/new.ts - < template.ts"],
    perform: async ({ args, settings, style }) => calls.write(await inputs.writeInput(args), settings, style),
  },
  edit: {
    meta: { description: "Change lines by anchor, or text by finding it: all of a call, or nothing" },
    args: argsOf(["raw", "find", "replace", "all", "word", "edits", "force", "dry-run"]),
    forms: [
      "PATH replace|insert|insert-after|delete TARGET [CONTENT... | -]",
      "PATH... --find TEXT --replace TEXT [--all] [--word]",
      "[PATH] --edits JSON|-",
    ],
    examples: [
      "edit app.py replace 12:a3f 'total = 0'",
      "edit app.py delete 12:a3f,15:6e4",
      "edit app.py insert-after 0:000 - < header.txt",
      "edit a.ts b.ts --find getUser --replace loadUser --all --word",
      `edit app.py --edits '[{"action":"replace","line":"2:082","content":["x = 2"]},{"find":"old","replace":"new"}]'`,
    ],
    perform: async ({ args, settings, style }) => calls.edit(await inputs.editInput(args), settings, style),
  },
  search: {
    meta: { description: `Find lines by regular expression, the first ${DEFAULT_SEARCH_LIMIT}, as anchors for edit` },
    args: argsOf(["fixed-strings", "ignore-case", "word", "context", "glob", "limit", "no-ignore"]),
    forms: ["PATTERN [PATH...]"],
    examples: ["search -w getUser src", "search -F 'items[0]' -C2", "search 'TODO|FIXME' --glob '*.py'"],
    perform: ({ args, settings, style }) => calls.search(inputs.searchInput(args), settings, style),
  },
  patch: {
    meta: { description: "Apply a '*** Begin Patch' envelope or a unified diff: all files, or none" },
    args: argsOf(["force", "dry-run"]),
    forms: ["[PATCH | -]"],
    examples: ["patch - < fix.diff", "patch --dry-run - < fix.diff"],
    perform: async ({ args, settings, style }) => calls.patch(await inputs.patchInput(args), settings, style),
  },
  undo: {
    meta: { description: "Take back your latest change, or your latest to PATH" },
    args: argsOf(["dry-run"]),
    forms: ["[PATH]"],
    examples: ["undo", "undo app.py"],
    perform: ({ args, settings, style }) => calls.undo(inputs.undoInput(args), settings, style),
  },
  log: {
    meta: { description: `Show the project's changes, oldest first, the last ${DEFAULT_LOG_LIMIT}` },
    args: argsOf(["limit"]),
    forms: ["[PATH]"],
    examples: ["log", "log src --limit 10"],
    perform: ({ args, settings }) => calls.log(inputs.logInput(args), settings),
  },
  mcp: {
    meta: { description: "Serve these commands as MCP tools over stdio" },
    args: {},
    forms: [""],
    examples: ["mcp", "mcp --root ~/project --deny '*.pem'"],
    async perform({ args, settings }) {
      inputs.operands(args, 0, "Name the project with --root.");
      await (await import("../mcp/server.ts")).serve(settings, args.text("encoding"));
      return undefined;
    },
  },
  guide: {
    meta: { description: "Print the instructions for an agent" },
    args: {},
    forms: [""],
    examples: ["guide", "guide >> AGENTS.md"],
    async perform({ args }) {
      inputs.operands(args, 0, "For one command, use its --help.");
      return textReply((await import("./guide.ts")).GUIDE);
    },
  },
};

export const MAIN = {
  meta: { name: "linepin", version, description },
  args: argsOf(COMMON_FLAGS),
  subCommands: COMMANDS,
} satisfies CommandDef;
