import { TooLargeError } from "../errors.ts";
import { attempt } from "../fs/system.ts";
import { type Entry, inPathOrder, pathOf, Walk } from "../fs/walk.ts";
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
import { stateNotes } from "./state-notes.ts";
import type { SearchInput, SearchResult, Settings } from "./types.ts";

type Part = SearchResult["files"][number];

/** No line is shorter, so a budget also bounds the hits worth finding. */
const EMPTY_LINE = { line: 1, hash: "000", text: "" };

export async function search(input: SearchInput, settings: Settings): Promise<SearchResult> {
  const limit = limitOr(DEFAULT_SEARCH_LIMIT, input.limit);
  const wantedContext = countOr(0, "--context", input.context);
  const pattern = await compilePattern(input.pattern, input);
  using session = await Session.open(settings, input.encoding);
  const walk = new Walk(session.project, { noIgnore: input.noIgnore ?? false, globs: [input.glob ?? []].flat() });
  const budget = Budget.of(session.maxBytes);
  // One more than is shown tells whether there are more.
  const most =
    Math.min(limit, Math.ceil(budget.left / session.ruler.line(EMPTY_LINE)), Number.MAX_SAFE_INTEGER - 1) + 1;
  using findings = new Findings<Entry>(pattern, session.encoding, most);

  const result: SearchResult = { files: [], cutBy: null, searched: 0, ignored: 0, notes: [] };
  const opened: OpenText[] = [];
  const passedOver: Record<PassedOver, string[]> = { binary: [], undecodable: [] };
  let room = limit;
  let context = wantedContext;
  for await (const [entries, found] of findings.of(filesToSearch(session, walk, [input.path ?? []].flat()))) {
    for (const [index, hits] of found.entries()) {
      const entry = entries[index] as Entry;
      result.searched++;
      if (typeof hits === "string") passedOver[hits].push(entry.name);
      if (typeof hits === "string" || hits?.length === 0) continue;
      const file = attempt(() => session.openText(pathOf(entry)));
      if (!hits && file && file.text.size > MAX_LINE_BYTES) throw lineTooLong(entry);
      if (!hits || !file) {
        walk.couldNotRead(entry);
        continue;
      }
      if (opened.length === 0) context = contextThatFits(session, file, hits, context, budget);
      const { part, complete } = showHits(session, file, hits.slice(0, room), context, budget);
      if (part.hits.length > 0) {
        result.files.push(part);
        opened.push(file);
      }
      room -= hits.length;
      result.cutBy = !complete ? "budget" : room < 0 ? "limit" : null;
      if (result.cutBy) break;
    }
    if (result.cutBy) break;
  }
  const narrowed = context < wantedContext ? [`--context was cut to ${context} to fit the budget.`] : [];
  const isEmpty = result.files.length === 0 && !result.cutBy;
  const causes = isEmpty
    ? [...patternNotes(input.pattern, input), ...passedOverNotes(passedOver), ...(await walk.whyEmpty())]
    : [];
  const shownOf = (parts: readonly Part[]): { file: OpenText; text: TextFile; spans: LineSpan[] }[] =>
    parts.map(({ lines }, index) => {
      const file = opened[index] as OpenText;
      return { file, text: file.text, spans: spansOf(lines) };
    });
  const notes = [...causes, ...narrowed, ...walk.notes(), ...encodingNotes(shownOf(result.files))];
  const fitting = session.fit((left): SearchResult => {
    const { files, complete } = partsWithin(session, result.files, left);
    return { ...result, files, cutBy: complete ? result.cutBy : "budget", ignored: walk.ignored, notes };
  });
  if (fitting.files.length > 0) {
    session.store.readTogether(() => {
      for (const { file, spans } of shownOf(fitting.files)) session.ledgerOf(file).show({ firm: spans });
    });
  }
  session.saveShown();
  fitting.notes.push(...stateNotes(session));
  return fitting;
}

/** The start of what was gathered. Where the context above the very first hit leaves it no room, it gives way. */
function partsWithin({ ruler }: Session, parts: readonly Part[], budget: Budget): { files: Part[]; complete: boolean } {
  const files: Part[] = [];
  for (const { path, lines, hits } of parts) {
    if (!budget.spendText(path)) return { files, complete: false };
    const firstHit = lines.findIndex(({ line }) => line === hits[0]);
    const isCrowded =
      files.length === 0 && !new Budget(budget.left).take(lines.slice(0, firstHit + 1), ruler.line).complete;
    const { taken, complete } = budget.take(isCrowded ? lines.slice(firstHit) : lines, ruler.line);
    const shownHits = hits.filter((hit) => hit <= (taken.at(-1)?.line ?? 0));
    if (shownHits.length > 0) files.push({ path, lines: taken, hits: shownHits });
    if (isCrowded || !complete) return { files, complete: false };
  }
  return { files, complete: true };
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
function contextThatFits(
  session: Session,
  file: OpenText,
  hits: readonly Hit[],
  wanted: number,
  budget: Budget,
): number {
  let context = wanted;
  while (context > 0 && !showHits(session, file, hits.slice(0, 1), context, new Budget(budget.left)).complete) {
    context = Math.floor(context / 2);
  }
  return context;
}

function showHits(
  { ruler, columns: { to: lineChars } }: Session,
  { path, text }: OpenText,
  hits: readonly Hit[],
  context: number,
  budget: Budget,
): { part: Part; complete: boolean } {
  const part: Part = { path: path.name, lines: [], hits: [] };
  if (hits.length > 0 && !budget.spendText(path.name)) return { part, complete: false };
  const columns = new Map(hits);
  for (const { from, to } of mergeSpans(hits.map(([line]) => widen({ from: line, to: line }, context)))) {
    for (const line of text.lines(from, to)) {
      const column = columns.get(line.number);
      const shown =
        column === undefined ? showLine(text, line, lineChars) : showLineAround(text, line, column, lineChars);
      if (!budget.spend(ruler.line(shown))) return { part, complete: false };
      part.lines.push(shown);
      if (column !== undefined) part.hits.push(line.number);
    }
  }
  return { part, complete: true };
}
