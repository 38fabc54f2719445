import type { OutlineSymbol } from "../../src/index.ts";
import type { Random } from "../random.ts";
import type { Exchange, Project } from "./project.ts";

/** An agent does not know where a function ends, so it reads on in pages of this many lines. */
const PAGE_LINES = 50;
const CHANGED_LINES = 3;
const BIG_FILE_LINES = 500;

/** One instance of a job, done both ways. */
export interface Ways {
  usual(): Exchange[];
  linepin(run: (command: string) => Exchange): Exchange[];
}

export interface Job {
  name: string;
  /** The most that brief answers may cost, over the usual way. */
  target: number;
  /** Undefined where the draw does not suit the job. */
  draw(project: Project, random: Random): Promise<Ways | undefined>;
}

function builtInRead(path: string, lines: readonly string[], offset?: number, limit?: number): Exchange {
  const from = offset ?? 1;
  const shown = lines.slice(from - 1, limit && from - 1 + limit).map((text, index) => `${from + index}\t${text}\n`);
  return [JSON.stringify({ path, offset, limit }), shown.join("")];
}

/** The old text grows upwards until it occurs once, as such tools demand. Its answer is as short as any. */
function builtInReplace(path: string, lines: readonly string[], from: number, to: number, added: string[]): Exchange {
  const whole = lines.join("\n");
  let start = from - 1;
  while (start > 0 && whole.split(lines.slice(start, to).join("\n")).length > 2) start--;
  const [old, renewed] = [lines.slice(start, to), [...lines.slice(start, from - 1), ...added]];
  return [JSON.stringify({ path, old: old.join("\n"), new: renewed.join("\n") }), `Updated ${path}.`];
}

function ownName({ name }: OutlineSymbol): string {
  return name.split(".").at(-1) as string;
}

/** The grep is a lucky one: it hits the declaration alone. */
function builtInLook(project: Project, path: string, symbol: OutlineSymbol): Exchange[] {
  const lines = project.lines(path);
  const head = lines.findIndex((text, index) => index >= symbol.line - 1 && text.includes(ownName(symbol))) + 1;
  const pages = Math.ceil((symbol.endLine - symbol.line + 2) / PAGE_LINES);
  return [
    [`rg -n 'def ${ownName(symbol)}' ${path}`, `${head}:${lines[head - 1]}\n`],
    builtInRead(path, lines, symbol.line, pages * PAGE_LINES),
  ];
}

/** Functions of 10 to 80 lines whose name says which is meant. */
async function functionsIn(project: Project, path: string): Promise<OutlineSymbol[]> {
  const symbols = await project.symbols(path);
  return symbols.filter((symbol) => {
    const size = symbol.endLine - symbol.line + 1;
    const isUnique = symbols.filter((other) => ownName(other) === ownName(symbol)).length === 1;
    return /function|method/.test(symbol.kind) && size >= 10 && size <= 80 && isUnique && /^\w+$/.test(ownName(symbol));
  });
}

async function drawFunctions(project: Project, random: Random): Promise<[string, OutlineSymbol[]]> {
  const path = random.pick(project.paths);
  return [path, project.lines(path).length < BIG_FILE_LINES ? [] : await functionsIn(project, path)];
}

/** A function's name that has 5 to 100 lines of use, in several files. */
async function drawName(project: Project, random: Random): Promise<string | undefined> {
  const functions = await functionsIn(project, random.pick(project.paths));
  if (functions.length === 0) return undefined;
  const name = ownName(random.pick(functions));
  const counts = project.shell(`rg -cwI ${name}`)[1].trimEnd().split("\n").map(Number);
  const uses = counts.reduce((sum, count) => sum + count);
  return counts.length > 1 && uses >= 5 && uses <= 100 ? name : undefined;
}

function rangeIn(answer: string, from: number, to: number): string {
  const tag = /^\[.+ (@\w+)\]$/m.exec(answer)?.[1];
  const anchorOf = (line: number): string | undefined => new RegExp(`^${line}:\\w+`, "m").exec(answer)?.[0];
  return tag ? `${from},${to}${tag}` : `${anchorOf(from)},${anchorOf(to)}`;
}

export const JOBS: readonly Job[] = [
  {
    name: "Read a whole file",
    target: 1.01,
    async draw(project, random) {
      const path = random.pick(project.paths);
      const lines = project.lines(path);
      if (lines.length < 100 || lines.length > 1000) return undefined;
      return { usual: () => [builtInRead(path, lines)], linepin: (run) => [run(`linepin read ${path}`)] };
    },
  },
  {
    name: "List a project",
    target: 0.6,
    draw: async (project) => ({
      usual: () => [project.shell("git ls-files")],
      linepin: (run) => [run("linepin list --limit 0")],
    }),
  },
  {
    name: "Search for a name",
    target: 0.8,
    async draw(project, random) {
      const name = await drawName(project, random);
      if (!name) return undefined;
      return { usual: () => [project.shell(`rg -nw ${name}`)], linepin: (run) => [run(`linepin search -w ${name}`)] };
    },
  },
  {
    name: "Change 3 lines of a function",
    target: 0.65,
    async draw(project, random) {
      const [path, functions] = await drawFunctions(project, random);
      if (functions.length === 0) return undefined;
      const symbol = random.pick(functions);
      const lines = project.lines(path);
      const from = random.between(symbol.line + 1, symbol.endLine - CHANGED_LINES);
      const to = from + CHANGED_LINES - 1;
      const old = lines.slice(from - 1, to);
      if (!old.every((text) => /[a-z]\(/.test(text))) return undefined;
      const added = old.map((text) => text.replace(/([a-z])\(/, "$12("));
      return {
        usual: () => [...builtInLook(project, path, symbol), builtInReplace(path, lines, from, to, added)],
        linepin(run) {
          const read = run(`linepin read ${path} --symbol ${ownName(symbol)}`);
          const content = `<<'EOF'\n${added.join("\n")}\nEOF`;
          return [read, run(`linepin edit ${path} replace ${rangeIn(read[1], from, to)} - ${content}`)];
        },
      };
    },
  },
  {
    name: "Move a function",
    target: 0.25,
    async draw(project, random) {
      const [path, functions] = await drawFunctions(project, random);
      const [moved, , other] = functions.filter(({ depth }) => depth === 0);
      if (!moved || !other) return undefined;
      const lines = project.lines(path);
      const text = lines.slice(moved.line - 1, moved.endLine);
      return {
        usual: () => [
          ...builtInLook(project, path, moved),
          builtInReplace(path, lines, moved.line, moved.endLine, []),
          builtInReplace(path, lines, other.line, other.line, [...text, "", lines[other.line - 1] as string]),
        ],
        linepin: (run) => [run(`linepin edit ${path} move symbol:${moved.name} --before symbol:${other.name}`)],
      };
    },
  },
  {
    name: "Rename over a folder, and see it",
    target: 0.35,
    async draw(project, random) {
      const name = await drawName(project, random);
      if (!name) return undefined;
      return {
        usual: () => [project.shell(`rg -lw ${name} | xargs sed -i 's/\\b${name}\\b/${name}2/g' && git diff -U0`)],
        linepin: (run) => [run(`linepin edit . --find ${name} --replace ${name}2 --all --word`)],
      };
    },
  },
];
