// Replays a git repository's commits through write, edit and patch. Its changes were all meant, so every note
// and refusal is a false one.
//
//   bun scripts/replay.ts REPOSITORY [COMMITS]
import { isUtf8 } from "node:buffer";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { type ChangeResult, edit, LinepinError, patch, read, type Settings, write } from "../src/index.ts";

const MAX_FILE_BYTES = 500_000;
const KINDS: [kind: string, words: RegExp][] = [
  ["tabs against spaces", /(?:tabs|spaces) among/],
  ["literal \\n", /literal \\n/],
  ["unread lines", /not read in full/],
  ["placeholder", /code that was left out/],
  ["lost indentation", /lost its indentation/],
  ["repeated line", /repeats the line/],
];

interface FileChange {
  commit: string;
  path: string;
  before: string;
  after: string;
}

const [repository, commits = "300"] = process.argv.slice(2);
if (!repository || !/^\d+$/.test(commits)) {
  console.error("Usage: bun scripts/replay.ts REPOSITORY [COMMITS]");
  process.exit(2);
}

function git(...args: string[]): Buffer | undefined {
  const { success, stdout } = Bun.spawnSync(["git", "-C", repository as string, "--literal-pathspecs", ...args]);
  return success ? stdout : undefined;
}

function textOf(blob: string): string | undefined {
  const bytes = git("cat-file", "blob", blob);
  const isText = bytes && bytes.length > 0 && bytes.length <= MAX_FILE_BYTES && isUtf8(bytes) && !bytes.includes(0);
  return isText ? bytes.toString() : undefined;
}

/** The text files that the latest commits modified. */
function* changes(): Generator<FileChange> {
  const log = git("log", "--no-merges", `-${commits}`, "--raw", "--no-abbrev", "--no-renames", "--format=%H");
  if (!log) throw new Error(`'${repository}' is not a git repository with commits.`);
  let commit = "";
  for (const line of log.toString().split("\n")) {
    if (/^[0-9a-f]+$/.test(line)) commit = line;
    const [, oldBlob, newBlob, path] = /^:100\d+ 100\d+ (\w+) (\w+) M\t([^"].*)$/.exec(line) ?? [];
    if (!oldBlob || !newBlob || !path || oldBlob === newBlob) continue;
    const [before, after] = [textOf(oldBlob), textOf(newBlob)];
    if (before && after) yield { commit, path, before, after };
  }
}

function diffOf({ commit, path }: FileChange, context: number): string {
  return String(git("diff-tree", "-p", `-U${context}`, "--no-commit-id", commit, "--", path));
}

/** One batch entry for each of git's hunks. */
function editsOf(change: FileChange, anchors: readonly string[]): object[] {
  const lines = change.after.split(/\r?\n/);
  return [...diffOf(change, 0).matchAll(/^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/gm)].map((hunk) => {
    const [from, removed, to, added] = hunk.slice(1).map((part) => Number(part ?? 1)) as [
      number,
      number,
      number,
      number,
    ];
    const content = lines.slice(to - 1, to - 1 + added);
    if (removed === 0) return { action: "insert_after", line: anchors[from], content };
    return { action: "replace", line: `${anchors[from]},${anchors[from + removed - 1]}`, content };
  });
}

type Way = (change: FileChange, anchors: readonly string[], settings: Settings) => Promise<ChangeResult>;

const WAYS: Record<string, Way> = {
  write: ({ path, after }, _, settings) => write({ path, content: after }, settings),
  edit: (change, anchors, settings) =>
    edit({ path: change.path, edits: JSON.stringify(editsOf(change, anchors)) }, settings),
  patch: (change, _, settings) => patch({ patch: diffOf(change, 3) }, settings),
};

/** What one way says to a change, as kinds and messages. */
async function complaints(
  way: Way,
  change: FileChange,
  settings: Settings & { root: string },
): Promise<[string, string][]> {
  const kindOf = (message: string): string | undefined => KINDS.find(([, words]) => words.test(message))?.[0];
  const file = join(settings.root, change.path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, change.before);
  try {
    const { files } = await read({ path: change.path, lines: "1-" }, settings);
    const anchors = ["0:000", ...(files[0]?.lines ?? []).map(({ line, hash }) => `${line}:${hash}`)];
    const { notes } = await way(change, anchors, settings);
    const found = notes.map((note): [string, string] => [`note, ${kindOf(note) ?? "other"}`, note]);
    return readFileSync(file, "utf8") === change.after ? found : [...found, ["other bytes than the commit's", ""]];
  } catch (error) {
    if (!(error instanceof LinepinError)) throw error;
    return [[`refusal, ${kindOf(error.message) ?? error.code}`, error.message]];
  } finally {
    rmSync(join(settings.root, change.path.split("/")[0] as string), { recursive: true });
  }
}

const scratch = mkdtempSync(join(tmpdir(), "linepin-replay-"));
const counts = new Map<string, number>();
let total = 0;
try {
  for (const change of changes()) {
    total++;
    for (const [name, way] of Object.entries(WAYS)) {
      const settings = {
        root: join(scratch, "project"),
        stateDir: join(scratch, "state"),
        agent: `${name}${total}`,
        maxBytes: 0,
      };
      for (const [kind, message] of await complaints(way, change, settings)) {
        counts.set(`${name}: ${kind}`, (counts.get(`${name}: ${kind}`) ?? 0) + 1);
        console.error(`${change.commit.slice(0, 8)} ${change.path} ${name}: ${kind}: ${message.slice(0, 200)}`);
      }
    }
  }
} finally {
  rmSync(scratch, { recursive: true });
}
console.log(`${total} changes of a file, each made in ${Object.keys(WAYS).length} ways`);
for (const [kind, count] of [...counts].sort()) console.log(`${String(count).padStart(6)}  ${kind}`);
