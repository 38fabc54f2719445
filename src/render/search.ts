import type { SearchResult } from "../operations/types.ts";
import { counted } from "../wording.ts";
import type { Answer } from "./answer.ts";
import { ignoredSentence } from "./list.ts";
import { type Style, verbatim } from "./style.ts";

export function renderSearch({ files, cutBy, searched, ignored, notes }: SearchResult, style: Style): Answer {
  if (files.length === 0 && !cutBy) {
    return { body: [`No matches in ${counted(searched, "file")}. ${ignoredSentence(ignored)}`], notes };
  }
  const body = files.flatMap(({ path, lines }, index) => [
    ...(index > 0 ? [""] : []),
    verbatim(style.header(path)),
    verbatim(style.lines(lines)),
  ]);
  const hits = files.reduce((sum, file) => sum + file.hits.length, 0);
  const lift = cutBy === "limit" ? "--limit" : "--max-bytes";
  if (cutBy)
    body.push(`[${counted(hits, "hit")} shown, and there are more; narrow the pattern or the path, or raise ${lift}]`);
  return { body, notes };
}
