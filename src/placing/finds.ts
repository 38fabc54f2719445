import { UsageError } from "../errors.ts";
import { Spool } from "../fs/spool.ts";
import { argument, say } from "../phrase.ts";
import type { TextEdit } from "../requests/edits.ts";
import type { OpenText, Session } from "../session/session.ts";
import { findMatches, type Match } from "../splicing/find.ts";
import { placesOfTexts } from "../splicing/find-many.ts";
import type { Piece } from "../splicing/pieces.ts";
import { replacedStretch, replacementPieces } from "../splicing/replacement.ts";
import { wholeOf } from "../text/source.ts";
import type { Splice } from "../text/splice.ts";
import { noMatch, severalMatches } from "./find-refusals.ts";

const SHOWN_MATCHES = 20;
/** Past this many matches, a file's only edit is streamed into one splice, so that memory stays flat. */
const MAX_HELD_MATCHES = 100_000;
/** For fewer texts than this, a native scan for each beats one pass for all. */
const MANY_TEXTS = 50;

export interface Sought {
  file: OpenText;
  edit: TextEdit;
  number: number;
  /** Whether it is the file's only edit. */
  isAlone: boolean;
}

export interface Replaced extends Sought {
  count: number;
  pieces: Piece[];
  /** In place of `pieces`, for a great many matches. */
  streamed?: Splice;
}

/** Finds the text of each edit. Requests that share an edit, as the files of one `--find` do, are judged together. */
export function replaceAll(
  session: Session,
  sought: readonly Sought[],
  isBatch: boolean,
  spools: DisposableStack,
): Replaced[] {
  const places = placesOf(sought);
  return [...Map.groupBy(sought, ({ edit }) => edit)].flatMap(([edit, group]) => {
    const subject = isBatch ? `The text of edit ${group[0]?.number}` : "The text";
    const found = group.map((one) => ({ ...one, ...matchesOf(one, places.get(one)) }));
    const missing = found.filter(({ count }) => count === 0).map(({ file }) => file);
    if (missing.length > (edit.all ? found.length - 1 : 0)) throw noMatch(session, missing, subject, edit);
    const repeated = edit.all ? undefined : found.find(({ count }) => count > 1);
    if (repeated) throw severalMatches(session, repeated.file, subject, repeated.matches, repeated.count);

    const { replace } = edit;
    if (replace === undefined)
      throw new UsageError(say`${subject} was found, but ${argument("replace")} is missing. Use '' to delete it.`);
    return found.map(({ matches, ...one }): Replaced => {
      const { text } = one.file;
      if (matches.length === one.count)
        return { ...one, pieces: replacementPieces(text, matches, replace, one.number) };
      const spool = spools.use(new Spool());
      const again = findMatches(text, edit.find, { word: edit.word, overlapping: false });
      const stretch = replacedStretch(text, again, replace, (bytes) => spool.append(bytes));
      return { ...one, pieces: [], streamed: { ...stretch, insert: wholeOf(spool) } };
    });
  });
}

function placesOf(sought: readonly Sought[]): Map<Sought, number[] | undefined> {
  const places = new Map<Sought, number[] | undefined>();
  for (const [file, own] of Map.groupBy(sought, ({ file }) => file)) {
    if (own.length < MANY_TEXTS) continue;
    const found = placesOfTexts(
      file.text,
      own.map(({ edit }) => edit.find),
    );
    for (const [index, one] of own.entries()) places.set(one, found[index]);
  }
  return places;
}

function matchesOf({ file, edit, isAlone }: Sought, near: number[] | undefined): { matches: Match[]; count: number } {
  const mostHeld = edit.all ? (isAlone ? MAX_HELD_MATCHES : Number.POSITIVE_INFINITY) : SHOWN_MATCHES;
  const matches: Match[] = [];
  let count = 0;
  for (const match of findMatches(file.text, edit.find, { word: edit.word, overlapping: !edit.all, near })) {
    if (++count <= mostHeld) matches.push(match);
  }
  return { matches, count };
}
