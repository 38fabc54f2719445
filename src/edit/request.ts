import { TooLargeError, UsageError } from "../errors.ts";
import { MAX_BATCH_BYTES, MAX_BATCH_EDITS, MB } from "../limits.ts";
import { closest } from "../text/closest.ts";
import { quoted } from "../wording.ts";
import { parseTarget, type Target } from "./target.ts";

export type Action = "replace" | "insert" | "insert-after" | "delete";

export interface LineEdit {
  action: Action;
  target: Target;
  lines: readonly string[];
}

export interface TextEdit {
  find: string;
  /** May be missing until the text has been found: a caller can use that to look. */
  replace: string | undefined;
  all: boolean;
  word: boolean;
}

export type Edit = LineEdit | TextEdit;

const ACTIONS = new Map<string, Action>([
  ["replace", "replace"],
  ["replace-range", "replace"],
  ["insert", "insert"],
  ["insert-before", "insert"],
  ["insert-after", "insert-after"],
  ["delete", "delete"],
]);
const LINE_KEYS = ["path", "action", "line", "content"];
const TEXT_KEYS = ["path", "find", "replace", "all", "word"];
const BATCH_EXAMPLE = '[{"action":"replace","line":"2:082","content":["new line"]},{"find":"old","replace":"new"}]';

export function isActionName(name: string): boolean {
  return ACTIONS.has(name.replace("_", "-"));
}

export function actionNamed(name: string): Action {
  const action = ACTIONS.get(name.replace("_", "-"));
  if (action) return action;
  const near = closest(name, ACTIONS.keys());
  const remedy = near ? `Did you mean ${near}?` : "Use replace, insert, insert-after or delete.";
  throw new UsageError(`Unknown action ${quoted(name)}. ${remedy}`);
}

/** One final line break is dropped, so an empty string is one empty line. */
export function splitContent(content: string): string[] {
  const lines = content.split(content.includes("\r") ? /\r?\n/ : "\n");
  if (lines.length > 1 && lines.at(-1) === "") lines.pop();
  return lines;
}

export function lineEdit(
  actionName: string,
  line: string | number,
  content: string | readonly string[] | undefined,
): LineEdit {
  const action = actionNamed(actionName);
  const target = parseTarget(String(line));
  if (action !== "delete" && content === undefined) {
    throw new UsageError(`${actionName} needs content. To remove lines, use the action delete.`);
  }
  if (action === "delete" && content !== undefined && content.length > 0) {
    throw new UsageError("delete takes no content. To put other lines there, use replace; a range is written A,B.");
  }
  const inserts = action === "insert" || action === "insert-after";
  if (inserts && target.start !== target.end) throw new UsageError(`${actionName} takes one line, not a range.`);
  if (!inserts && (target.start.line === 0 || target.end.line === 0)) {
    throw new UsageError("Line 0 is the top of the file, where you can only insert. Lines count from 1.");
  }
  return { action, target, lines: action === "delete" ? [] : linesOf(content ?? []) };
}

function linesOf(content: string | readonly string[]): readonly string[] {
  if (typeof content === "string") return splitContent(content);
  return content.some((line) => line.includes("\n")) ? content.flatMap(splitContent) : content;
}

export function textEdit(find: string, replace: string | undefined, all = false, word = false): TextEdit {
  if (find === "") throw new UsageError("The text to find is empty. Give the text, or use insert to add lines.");
  return { find, replace, all, word };
}

export function requireBatchSize(what: string, bytes: number, edits = 0): void {
  if (bytes <= MAX_BATCH_BYTES && edits <= MAX_BATCH_EDITS) return;
  throw new TooLargeError(
    `The ${what} is over the limit of ${MAX_BATCH_BYTES / MB} MB and ${MAX_BATCH_EDITS} edits. Send it in parts, or use write.`,
  );
}

/** Checks a batch, given as JSON text or as parsed JSON. */
export function parseBatch(batch: unknown): { path: string | undefined; edit: Edit }[] {
  const entries = typeof batch === "string" ? parseJson(batch) : batch;
  if (!Array.isArray(entries) || entries.length === 0) {
    throw new UsageError(`A batch is a JSON array of one edit or more, such as ${BATCH_EXAMPLE}`);
  }
  requireBatchSize("batch", 0, entries.length);
  if (typeof batch !== "string") requireBatchSize("batch", Buffer.byteLength(JSON.stringify(entries)));
  return entries.map((entry: unknown, index) => {
    try {
      return parseEntry(entry);
    } catch (error) {
      throw error instanceof UsageError ? new UsageError(`Edit ${index + 1}: ${error.message}`) : error;
    }
  });
}

function parseJson(text: string): unknown {
  requireBatchSize("batch", Buffer.byteLength(text));
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new UsageError(
      `The batch is not valid JSON (${(error as Error).message.slice(0, 200)}). It looks like ${BATCH_EXAMPLE}`,
    );
  }
}

function parseEntry(entry: unknown): { path: string | undefined; edit: Edit } {
  if (typeof entry !== "object" || entry === null || Array.isArray(entry)) {
    throw new UsageError(`it must be an object, as in ${BATCH_EXAMPLE}`);
  }
  // Models that must fill every field of a schema send null for the ones they do not use.
  const isUnused = ([key, value]: [string, unknown]): boolean =>
    value === undefined || (value === null && [...LINE_KEYS, ...TEXT_KEYS].includes(key));
  const fields = new Map(Object.entries(entry).filter((pair) => !isUnused(pair)));
  const keys = fields.has("find") ? TEXT_KEYS : LINE_KEYS;
  for (const key of fields.keys()) {
    if (!keys.includes(key))
      throw new UsageError(`unknown key "${quoted(key).slice(1, -1)}". ${remedyForKey(key, keys)}`);
  }
  const field = <T>(key: string, kind: string, isKind: (value: unknown) => value is T): T | undefined => {
    const value: unknown = fields.get(key);
    if (value === undefined || isKind(value)) return value;
    throw new UsageError(`"${key}" must be ${kind}.`);
  };
  const text = (key: string): string | undefined => field(key, "a string", isString);
  const flag = (key: string): boolean | undefined => field(key, "true or false", (value) => typeof value === "boolean");

  const find = text("find");
  if (find !== undefined)
    return { path: text("path"), edit: textEdit(find, text("replace"), flag("all"), flag("word")) };
  const action = text("action");
  const line = field(
    "line",
    "an anchor or a number",
    (value) => typeof value === "string" || typeof value === "number",
  );
  if (action === undefined || line === undefined) throw new UsageError('it needs "action" and "line", or "find".');
  return {
    path: text("path"),
    edit: lineEdit(action, line, field("content", "a string or an array of strings", isContent)),
  };
}

function remedyForKey(key: string, keys: readonly string[]): string {
  if (LINE_KEYS.includes(key)) {
    return 'An edit with "find" takes only replace, all, word and path. Leave this key out, or leave out "find".';
  }
  if (TEXT_KEYS.includes(key)) return 'It goes only with "find". Leave it out, or give the text to find.';
  const near = closest(key, keys);
  if (near) return `Did you mean "${near}"?`;
  return "An edit has action, line and content, or find and replace, and may have a path.";
}

function isString(value: unknown): value is string {
  return typeof value === "string";
}

function isContent(value: unknown): value is string | string[] {
  return isString(value) || (Array.isArray(value) && value.every(isString));
}
