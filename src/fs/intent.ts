import { fstatSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { flushFolder, flushToDisk } from "./flush.ts";
import { nameIsTaken, RECORD_NAMES } from "./own-names.ts";
import { nameWithin, selfAndAncestors } from "./paths.ts";
import { attempt, stampOf, statsOf, withDescriptor, writeAll } from "./system.ts";

// A change of several files cannot be one rename. It keeps each old file under a second name, and a
// record in the project from which any later process, whatever its settings, can take the change back.
// The record is three lines of JSON, each added when it becomes true: the steps, the staged files' stamps, "done".
const DONE = "done";

/** One name that the change puts a file at, or removes. */
export interface IntentStep {
  target: string;
  /** Missing for a removal. */
  staged?: string;
  /** Missing where no file was there before. */
  backup?: string;
  newFolders: string[];
  /** Set for a folder that goes once the change is done. */
  removesFolder?: boolean;
  /** Of the staged file, once all are staged. */
  stamp?: string;
}

export interface Intent {
  /** The record's own. */
  path: string;
  steps: IntentStep[];
  /** No target is touched while it is staging. */
  phase: "staging" | "replacing" | "done";
}

function mapPaths(
  { target, staged, backup, newFolders, removesFolder }: IntentStep,
  map: (path: string) => string,
): IntentStep {
  return {
    target: map(target),
    staged: staged && map(staged),
    backup: backup && map(backup),
    newFolders: newFolders.map(map),
    removesFolder,
  };
}

function jsonLine(value: unknown): Buffer {
  return Buffer.from(`${JSON.stringify(value)}\n`);
}

/** A place for a record in `folder`. */
export function newRecordIn(folder: string): string {
  const paths = RECORD_NAMES.map((name) => join(folder, name));
  const free = paths.find((path) => !statsOf(path));
  if (free === undefined) throw nameIsTaken(paths[0] as string);
  return free;
}

export function beginIntent({ path, steps }: Intent): void {
  withDescriptor(path, "wx", (descriptor) => {
    const inode = String(fstatSync(descriptor, { bigint: true }).ino);
    const named = steps.map((step) => mapPaths(step, (absolute) => relative(dirname(path), absolute)));
    writeAll(descriptor, jsonLine({ inode, steps: named }));
  });
}

function append({ path }: Intent, value: unknown): void {
  withDescriptor(path, "a", (descriptor) => {
    writeAll(descriptor, jsonLine(value));
    flushToDisk(descriptor);
  });
}

export function markStaged(intent: Intent): void {
  for (const step of intent.steps) step.stamp = step.staged && stampOf(statsOf(step.staged));
  append(
    intent,
    intent.steps.map(({ stamp }) => stamp),
  );
  flushFolder(dirname(intent.path));
  intent.phase = "replacing";
}

export function markDone(intent: Intent): void {
  append(intent, DONE);
  intent.phase = "done";
}

/** The record at `path`, unless it plainly came from elsewhere. Its steps are not to be trusted: see `recover`. */
export function readIntent(path: string): Intent | undefined {
  const stats = statsOf(path);
  if (!stats?.isFile()) return undefined;
  const folder = dirname(path);
  const trustedOwners = [process.geteuid?.() ?? 0, Number(statsOf(folder)?.uid)];
  if (!trustedOwners.includes(Number(stats.uid))) return undefined;
  return attempt((): Intent | undefined => {
    const text = readFileSync(path, "utf8");
    const opening = `{"inode":"${stats.ino}"`;
    if (!opening.startsWith(text.slice(0, opening.length))) return undefined;
    // A line without its ending was cut short, and never took effect.
    const lines = text.split("\n").slice(0, -1);
    const [head, stamps, done] = lines.map((line): unknown => JSON.parse(line));
    const steps = ((head as Intent | undefined)?.steps ?? []).map((step, index) => ({
      ...mapPaths(step, (name) => inside(folder, name)),
      stamp: (stamps as (string | null)[] | undefined)?.[index] ?? undefined,
    }));
    return { path, steps, phase: done === DONE ? "done" : stamps ? "replacing" : "staging" };
  });
}

function inside(folder: string, name: string): string {
  const path = join(folder, name);
  if (nameWithin(folder, path) === undefined) throw new RangeError(`${name} is outside ${folder}`);
  return path;
}

/** The records that may cover files in `folders`. */
export function findIntents(folders: Iterable<string>): Intent[] {
  const seen = new Set<string>();
  for (const folder of folders) {
    for (const ancestor of selfAndAncestors(folder)) {
      if (seen.has(ancestor)) break;
      seen.add(ancestor);
    }
  }
  return [...seen].flatMap((folder) =>
    RECORD_NAMES.flatMap((name) => attempt(() => readIntent(join(folder, name))) ?? []),
  );
}

/** The folders that a change's files are in, as far as they exist. */
export function foldersOfIntent({ steps }: Intent): string[] {
  const paths = steps.flatMap(({ target, staged }) => (staged ? [target, staged] : [target]));
  return [...new Set(paths.map((path) => dirname(path)))].filter((folder) => statsOf(folder)?.isDirectory());
}
