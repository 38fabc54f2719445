import { TooLargeError } from "../errors.ts";
import { attempt } from "../fs/system.ts";
import { type Entry, inPathOrder, Walk } from "../fs/walk.ts";
import { DEFAULT_SEARCH_LIMIT, MAX_LINE_BYTES, MB } from "../limits.ts";
import { Findings } from "../search/findings.ts";
import { compilePattern } from "../search/pattern.ts";
import type { Hit, PassedOver } from "../search/scan.ts";
import { passedOverNotes, patternNotes } from "../search/why-no-hits.ts";
import { showLine, showLineAround } from "../text/anchor.ts";
import { Budget } from "../text/budget.ts";
import { spansOf } from "../text/line-ranges.ts";
import { type LineSpan, mergeSpans, widen } from "../text/sorted.ts";
import type { TextFile } from "../text/text-file.ts";
import { encodingNotes } from "./encoding-note.ts";
import { countOr, limitOr, type OpenText, Session } from "./session.ts";
import type { SearchInput, SearchResult, Settings } from "./types.ts";

/** The last line, and room for a note. */
const RESERVED_BYTES = 450;
const HEADER_BYTES = 10;
/** No answer line is shorter, so a budget also bounds the hits worth finding. */
const SHORTEST_LINE_BYTES = 7;

export async function search(input: SearchInput, settings: Settings): Promise<SearchResult> {
  const limit = limitOr(DEFAULT_SEARCH_LIMIT, input.limit);
  const wantedContext = countOr(0, "--context", input.context);
  const pattern = await compilePattern(input.pattern, input);
  using session = await Session.open(settings, input.encoding);
  const walk = new Walk(session.project, { noIgnore: input.noIgnore ?? false, globs: [input.glob ?? []].flat() });
  const budget = Budget.of(session.maxBytes, Math.min(RESERVED_BYTES, session.maxBytes / 3));
  // One more than is shown tells whether there are more.
  const most = Math.min(limit, Math.ceil(budget.left / SHORTEST_LINE_BYTES), Number.MAX_SAFE_INTEGER - 1) + 1;
  using findings = new Findings<Entry>(pattern, session.encoding, most);

  const result: SearchResult = { files: [], cutBy: null, searched: 0, ignored: 0, notes: [] };
  const shown: { text: TextFile; spans: LineSpan[] }[] = [];
  const passedOver: Record<PassedOver, string[]> = { binary: [], undecodable: [] };
  let room = limit;
  let context = wantedContext;
  for await (const [entries, found] of findings.of(filesToSearch(session, walk, [input.path ?? []].flat()))) {
    for (const [index, hits] of found.entries()) {
      const entry = entries[index] as Entry;
      result.searched++;
      if (typeof hits === "string") passedOver[hits].push(entry.name);
      if (typeof hits === "string" || hits?.length === 0) continue;
      const file = attempt(() => session.openText(session.project.resolve(entry.real)));
      if (!hits && file && file.text.size > MAX_LINE_BYTES) throw lineTooLong(entry);
      if (!hits || !file) {
        walk.couldNotRead(entry);
        continue;
      }
      if (shown.length === 0) context = contextThatFits(file, hits, context, budget);
      const { part, complete } = showHits(file, hits.slice(0, room), context, budget);
      if (part.hits.length > 0) {
        const spans = spansOf(part.lines);
        result.files.push(part);
        shown.push({ text: file.text, spans });
        session.ledgerOf(file).show({ firm: spans });
      }
      room -= hits.length;
      result.cutBy = !complete ? "budget" : room < 0 ? "limit" : null;
      if (result.cutBy) break;
    }
    if (result.cutBy) break;
  }
  session.saveShown();
  const narrowed = context < wantedContext ? [`--context was cut to ${context} to fit the budget.`] : [];
  const isEmpty = result.files.length === 0 && !result.cutBy;
  const causes = isEmpty
    ? [...patternNotes(input.pattern, input), ...passedOverNotes(passedOver), ...(await walk.whyEmpty())]
    : [];
  return {
    ...result,
    ignored: walk.ignored,
    notes: [...causes, ...narrowed, ...walk.notes(), ...encodingNotes(shown)],
  };
}

function lineTooLong({ name }: Entry): TooLargeError {
  return new TooLargeError(`'${name}' has a line over ${MAX_LINE_BYTES / MB} MB. Leave that file out with --glob.`);
}

/** Each file once, in path order. A file that the caller named is searched even if it is ignored. */
function* filesToSearch({ project }: Session, walk: Walk, paths: readonly string[]): Generator<Entry> {
  const starts = (paths.length > 0 ? paths : ["."]).map((path) => {
    const resolved = project.resolveExisting(path);
    if (!resolved.stats?.isDirectory()) project.open(resolved).close();
    return walk.start(resolved);
  });
  const seen = new Set<string>();
  for (const start of inPathOrder(starts)) {
    for (const entry of walk.files(start)) {
      if (seen.has(entry.name) || !walk.matchesGlobs(entry)) continue;
      if (starts.length > 1) seen.add(entry.name);
      yield entry;
    }
  }
}

/** Context must not crowd out the first hit. */
function contextThatFits(file: OpenText, hits: readonly Hit[], wanted: number, budget: Budget): number {
  let context = wanted;
  while (context > 0 && !showHits(file, hits.slice(0, 1), context, new Budget(budget.left)).complete) {
    context = Math.floor(context / 2);
  }
  return context;
}

function showHits(
  { path, text }: OpenText,
  hits: readonly Hit[],
  context: number,
  budget: Budget,
): { part: SearchResult["files"][number]; complete: boolean } {
  const part: SearchResult["files"][number] = { path: path.name, lines: [], hits: [] };
  if (hits.length > 0 && !budget.spendLine(path.name, HEADER_BYTES)) return { part, complete: false };
  const columns = new Map(hits);
  for (const { from, to } of mergeSpans(hits.map(([line]) => widen({ from: line, to: line }, context)))) {
    for (const line of text.lines(from, to)) {
      const column = columns.get(line.number);
      const shown =
        column === undefined
          ? showLine(text, line, budget.lineChars)
          : showLineAround(text, line, column, budget.lineChars);
      if (!budget.spendShown(shown)) return { part, complete: false };
      part.lines.push(shown);
      if (column !== undefined) part.hits.push(line.number);
    }
  }
  return { part, complete: true };
}
