import { UsageError } from "../errors.ts";
import { closest } from "../text/closest.ts";
import type { NewLines } from "../text/new-lines.ts";
import { linesOfContent } from "../text/new-lines.ts";
import { quoted } from "../wording.ts";
import type { Place } from "./target.ts";
import { parsePlace, positionsOf } from "./target.ts";

export type Action = "replace" | "insert" | "insert-after" | "delete";

export interface LineEdit {
  action: Action;
  target: Place;
  lines: NewLines;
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

export function lineEdit(
  actionName: string,
  line: string | number,
  content: string | readonly string[] | undefined,
): LineEdit {
  const action = actionNamed(actionName);
  const target = parsePlace(String(line));
  if (action !== "delete" && content === undefined) {
    throw new UsageError(`${actionName} needs content. To remove lines, use the action delete.`);
  }
  if (action === "delete" && content !== undefined && content.length > 0) {
    throw new UsageError("delete takes no content. To put other lines there, use replace; a range is written A,B.");
  }
  const inserts = action === "insert" || action === "insert-after";
  if (inserts && positionsOf(target).length > 1) throw new UsageError(`${actionName} takes one line, not a range.`);
  if (!inserts && positionsOf(target).some((position) => position.line === 0)) {
    throw new UsageError("Line 0 is the top of the file, where you can only insert. Lines count from 1.");
  }
  return { action, target, lines: action === "delete" ? [] : linesOf(content ?? []) };
}

function linesOf(content: string | readonly string[]): NewLines {
  if (typeof content === "string") return linesOfContent(content);
  return content.some((line) => line.includes("\n")) ? content.flatMap((part) => [...linesOfContent(part)]) : content;
}

export function textEdit(find: string, replace: string | undefined, all = false, word = false): TextEdit {
  if (find === "") throw new UsageError("The text to find is empty. Give the text, or use insert to add lines.");
  return { find, replace, all, word };
}
