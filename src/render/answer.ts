import { joinParts, type LinepinError, type MessagePart } from "../errors.ts";

/** An answer's text before a front end has put it in its own words. */
export interface Answer {
  /** One part to a line or more. */
  body: MessagePart[];
  notes: readonly string[];
  /** Set where the body is a file's own text, which gets no final line break and no notes. */
  isPlain?: boolean;
}

/** Turns the flags that prose names into what the caller can send. */
export type Reword = (prose: string) => string;

export interface Voice {
  reword?: Reword;
}

const SHOWN_FAILURES = 10;

export function notesText(notes: readonly string[], reword: Reword = String): string {
  return notes.map((note) => `${joinParts([`Note: ${note}`], reword)}\n`).join("");
}

/** Cuts nothing: the operation has fitted its result to the budget, and the ledger counts all of it as shown. */
export function textOf({ body, notes, isPlain }: Answer, { reword }: Voice = {}): string {
  const text = joinParts(body, reword);
  if (isPlain) return text;
  return `${text}\n${notes.length > 0 ? `\n${notesText(notes, reword)}` : ""}`;
}

export function errorText({ parts }: LinepinError, { reword }: Voice = {}): string {
  return joinParts(parts, reword);
}

/** Why some of a call's several files failed. */
export function failuresText(failures: readonly { message: string }[], reword: Reword = String): string {
  const more = failures.length - SHOWN_FAILURES;
  const shown = failures.slice(0, SHOWN_FAILURES).map(({ message }) => reword(message));
  return [...shown, ...(more > 0 ? [`[and ${more} more]`] : [])].join("\n");
}
