import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { EncodingError, UsageError } from "../errors.ts";
import { attempt } from "../fs/system.ts";
import { closest } from "../text/closest.ts";
import { quoted } from "../wording.ts";
import { COMMON_FLAGS, FLAGS, type FlagName } from "./flags.ts";

// citty's own parser is not safe for content: it takes `-h` in a value for help, splits `- item` into
// flags and lets unknown ones pass. This reads the same definitions strictly.

const LONG_FLAG = /^--([A-Za-z][\w-]*)(?:=(.*))?$/s;
const SHORT_FLAG = /^-[A-Za-z]$/;
const COMBINED_FLAGS = /^-([A-Za-z]+)(\d*)$/;
const NAMES = Object.keys(FLAGS) as FlagName[];
/** What other tools call the same thing. */
const ELSEWHERE: Record<string, FlagName[]> = {
  h: ["help"],
  v: ["version"],
  V: ["version"],
  f: ["force"],
  g: ["glob"],
  n: ["tail", "limit", "dry-run"],
  A: ["context"],
  B: ["context"],
  include: ["glob"],
  exclude: ["glob"],
  offset: ["lines"],
  limit: ["lines"],
  head: ["lines"],
  range: ["lines"],
  old: ["find"],
  new: ["replace"],
  "replace-all": ["all"],
};

interface Flag {
  /** As it was typed, without its value. */
  typed: string;
  name: FlagName | undefined;
  value: string | undefined;
}

function flagNamed(typed: string): FlagName | undefined {
  if (typed.startsWith("--")) return NAMES.find((name) => name === typed.slice(2));
  return NAMES.find((name) => "alias" in FLAGS[name] && FLAGS[name].alias === typed.slice(1));
}

/** A command line, split into words and flags. Splitting never fails, so that even a usage error can honour `--json`. */
export class Arguments {
  /** The command, then its operands. */
  readonly words: string[] = [];
  readonly #flags: Flag[] = [];
  /** Words from this index on came after `--`. */
  #literalFrom = Number.POSITIVE_INFINITY;

  constructor(args: readonly string[]) {
    const rest = args.toReversed();
    for (let arg = rest.pop(); arg !== undefined; arg = rest.pop()) {
      if (arg === "--") {
        this.#literalFrom = this.words.length;
        this.words.push(...rest.reverse());
        break;
      }
      const flags = this.#flagsIn(arg);
      if (flags.length === 0) this.words.push(arg);
      const last = flags.at(-1);
      if (last?.name && FLAGS[last.name].type === "string") last.value ??= rest.pop();
      this.#flags.push(...flags);
    }
  }

  #flagsIn(arg: string): Flag[] {
    const flag = (typed: string, value?: string): Flag => ({ typed, name: flagNamed(typed), value });
    const [, name, value] = LONG_FLAG.exec(arg) ?? [];
    if (name) return [flag(`--${name}`, value)];
    if (SHORT_FLAG.test(arg)) return [flag(arg)];
    const [, letters, number] = ((this.words[0] ?? "search") === "search" && COMBINED_FLAGS.exec(arg)) || [];
    return [...(letters ?? "")].map((letter, index, all) =>
      flag(`-${letter}`, (index === all.length - 1 && number) || undefined),
    );
  }

  /** `-h` is help only where it cannot have been meant as content. */
  get wantsHelp(): boolean {
    return this.has("help") || (this.words.length <= 1 && this.#flags.some(({ typed }) => typed === "-h"));
  }

  /** Whether the word at `index` is the `-` that stands for standard input. */
  isStdin(index: number): boolean {
    return this.words[index] === "-" && index < this.#literalFrom && index === this.words.length - 1;
  }

  /** @throws UsageError for a flag that the command does not take, or that lacks its value. */
  check(command: string, own: readonly string[]): void {
    const allowed = [...own, ...COMMON_FLAGS];
    const seen = new Set<FlagName>();
    for (const { typed, name, value } of this.#flags) {
      if (!name || !allowed.includes(name)) throw unknownFlag(typed, command, own, allowed);
      const takesValue = FLAGS[name].type === "string";
      if (takesValue && value === undefined) throw new UsageError(`${typed} needs a value.`);
      if (!takesValue && value !== undefined) throw new UsageError(`${typed} takes no value.`);
      if (takesValue && seen.has(name) && name !== "glob" && !COMMON_FLAGS.includes(name)) {
        const remedy = name === "find" || name === "replace" ? " For several replacements, use --edits." : "";
        throw new UsageError(`${typed} is given twice. Give it once.${remedy}`);
      }
      seen.add(name);
    }
  }

  has(name: FlagName): boolean {
    return this.#flags.some((flag) => flag.name === name);
  }

  all(name: FlagName): string[] {
    return this.#flags.flatMap((flag) => (flag.name === name ? (flag.value ?? []) : []));
  }

  text(name: FlagName): string | undefined {
    return this.all(name).at(-1);
  }

  number(name: FlagName): number | undefined {
    return wholeNumber(`--${name}`, this.text(name));
  }
}

/** Bun has replaced an argument's stray bytes before linepin sees it. Only Linux tells what they were. */
export function requireUtf8(args: readonly string[]): void {
  const raw = args.some((arg) => arg.includes("\ufffd"))
    ? attempt(() => readFileSync("/proc/self/cmdline"))
    : undefined;
  if (!raw || isUtf8(raw)) return;
  throw new EncodingError("An argument is not UTF-8. Send it as UTF-8, and name the file's encoding with --encoding.");
}

export function wholeNumber(what: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new UsageError(`${what} takes a whole number, not ${quoted(text)}.`);
}

function unknownFlag(typed: string, command: string, own: readonly string[], allowed: readonly string[]): UsageError {
  const word = typed.replace(/^-+/, "");
  const synonyms = Object.hasOwn(ELSEWHERE, word) ? ELSEWHERE[word] : undefined;
  const near =
    synonyms?.find((name) => allowed.includes(name)) ??
    (word.length > 1
      ? (closest(word, allowed) ?? allowed.find((name) => name.startsWith(word) || word.startsWith(name)))
      : undefined);
  const list = own.length > 0 ? `It takes ${own.map((name) => `--${name}`).join(", ")}.` : "See --help.";
  return new UsageError(
    `${command} has no flag ${quoted(typed).slice(1, -1)}. ${near ? `Did you mean --${near}?` : list} If it is content, put -- before it.`,
  );
}
