import { piecesOf } from "../text/source.ts";
import { type Splice, SplicedSource } from "../text/splice.ts";
import type { TextFile } from "../text/text-file.ts";
import type { Match } from "./find.ts";
import type { Piece } from "./pieces.ts";

const LINE_BREAKS = /\r?\n/g;
const STREAMED_MATCHES = 4096;

/** The bytes that replace a match. Their line breaks take the endings of the lines that the match is in. */
function replacer(file: TextFile, replacement: string): (match: Match) => Buffer {
  if (!replacement.includes("\n")) {
    const bytes = file.encode(replacement);
    return () => bytes;
  }
  const byEndings = new Map<string, Buffer>();
  return ({ offset, length }) => {
    const [firstLine, lastLine] = [file.lineAt(offset), file.lineAt(offset + length - 1)];
    const endings = Array.from({ length: lastLine - firstLine + 1 }, (_, index) =>
      file.format.encoding.decode(file.endingNear(firstLine + index)),
    );
    const key = endings.join();
    const bytes = byEndings.get(key) ?? file.encode(withEndings(replacement, endings));
    byEndings.set(key, bytes);
    return bytes;
  };
}

/** The last ending serves for all further line breaks. */
function withEndings(text: string, endings: readonly string[]): string {
  if (endings.every((ending) => ending === "\n") && !text.includes("\r")) return text;
  let index = 0;
  return text.replace(LINE_BREAKS, () => endings[Math.min(index++, endings.length - 1)] as string);
}

export function replacementPieces(
  file: TextFile,
  matches: readonly Match[],
  replacement: string,
  edit: number,
): Piece[] {
  if (matches.length === 0) return [];
  const bytesFor = replacer(file, replacement);
  return matches.map((match) => ({ offset: match.offset, length: match.length, insert: bytesFor(match), edit }));
}

/** Streams the text from the first match to the last into `sink`, with the matches replaced, and says where it stood. */
export function replacedStretch(
  file: TextFile,
  matches: Iterable<Match>,
  replacement: string,
  sink: (bytes: Uint8Array) => void,
): Match {
  const bytesFor = replacer(file, replacement);
  let batch: Splice[] = [];
  let start: number | undefined;
  let position = 0;
  const flush = (): void => {
    const last = batch.at(-1);
    if (!last) return;
    const content = new SplicedSource(file.source, batch);
    const end = last.offset + last.length;
    for (const piece of piecesOf({ source: content, start: position, end: end + content.size - file.size }))
      sink(piece);
    position = end;
    batch = [];
  };
  for (const match of matches) {
    if (start === undefined) [start, position] = [match.offset, match.offset];
    if (batch.push({ offset: match.offset, length: match.length, insert: bytesFor(match) }) === STREAMED_MATCHES)
      flush();
  }
  flush();
  return { offset: start ?? 0, length: position - (start ?? 0) };
}
