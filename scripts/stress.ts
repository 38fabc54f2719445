// Kills linepin in mid-write and races it against itself, then counts the damage. See docs/safety.md.
// Usage: bun scripts/stress.ts [--kills N] [--edits N]
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import type { LogResult } from "../src/index.ts";
import { PROJECT } from "./compile.ts";
import { Random } from "./random.ts";

const BINARY = join(PROJECT, "dist/linepin");
const PROCESSES = 20;
const { values } = parseArgs({
  options: { kills: { type: "string", default: "1000" }, edits: { type: "string", default: "10000" } },
});
const [kills, edits] = [Number(values.kills), Number(values.edits)];
const scratch = mkdtempSync(join(tmpdir(), "linepin-stress-"));
const random = new Random(1);

class Arena {
  readonly root = mkdtempSync(join(scratch, "project-"));
  agent = "";

  put(name: string, content: string): void {
    mkdirSync(dirname(join(this.root, name)), { recursive: true });
    writeFileSync(join(this.root, name), content);
  }

  text(name: string): string {
    return readFileSync(join(this.root, name), "latin1");
  }

  start(...args: string[]): Bun.Subprocess<"ignore", "pipe", "ignore"> {
    const env = { LINEPIN_STATE_DIR: `${this.root}-state`, LINEPIN_AGENT: this.agent };
    return Bun.spawn([BINARY, ...args], { cwd: this.root, env, stdio: ["ignore", "pipe", "ignore"] });
  }

  leftovers(): number {
    return readdirSync(this.root, { recursive: true }).filter((name) => name.includes(".linepin")).length;
  }

  /** Kills a change at a random moment after `sign` shows that it has begun to write. Says whether the kill came in time. */
  async killInMidWrite(args: string[], sign: string, withinMs: number): Promise<boolean> {
    const child = this.start(...args);
    const giveUpAt = performance.now() + 500;
    while (!readdirSync(this.root).some((name) => name.endsWith(sign)) && performance.now() < giveUpAt);
    for (const end = performance.now() + (withinMs * random.between(0, 1000)) / 1000; performance.now() < end; );
    child.kill("SIGKILL");
    await child.exited;
    return child.signalCode === "SIGKILL";
  }
}

/** Prints counts, of which all in `faults` must be zero. */
function report(title: string, faults: Record<string, number>): void {
  const counts = Object.entries(faults).map(([name, count]) => `${count} ${name}`);
  console.log(`${title}: ${counts.join(", ")}`);
  if (Object.values(faults).some((count) => count > 0)) process.exitCode = 1;
}

/** Whether the log has just these files for the agent, and `undo` has something to take back exactly then. */
async function historyAgrees(arena: Arena, changed: string[]): Promise<boolean> {
  const { data }: { data: LogResult } = await arena.start("log", "--json").stdout.json();
  const logged = data.entries.filter(({ agent }) => agent === arena.agent);
  const wasUndone = (await arena.start("undo").exited) === 0;
  return logged.length === changed.length && wasUndone === changed.length > 0;
}

async function killChanges(names: string[], count: number, lines: number, sign: string): Promise<void> {
  const arena = new Arena();
  const body = "0123456789 abcdefghijklmnopqrstuvwxyz\n".repeat(lines);
  const args = ["edit", ...names, "--find", "old", "--replace", "newer"];
  const reset = (): void => names.forEach((name) => void arena.put(name, `old\n${body}`));
  const stateOf = (name: string): string =>
    ["old", "newer"].find((head) => arena.text(name) === `${head}\n${body}`) ?? "torn";
  const ended = { old: 0, newer: 0 };
  const faults = { torn: 0, "half-done": 0, leftovers: 0, misrecorded: 0 };
  // The window shrinks when a kill comes too late and grows otherwise, so that it comes to cover the whole write.
  for (let withinMs = 5, done = 0, round = 0; done < count; ) {
    reset();
    arena.agent = `agent${round++}`;
    const wasKilled = await arena.killInMidWrite(args, sign, withinMs);
    withinMs *= wasKilled ? 1.02 : 0.8;
    if (!wasKilled) continue;
    const isTorn = names.map(stateOf).includes("torn");
    await arena.start("write", "next", `${done++}`, "--agent", "next").exited;
    const states = new Set(names.map(stateOf));
    if (isTorn || states.has("torn")) faults.torn++;
    else if (states.size > 1) faults["half-done"]++;
    else ended[states.has("old") ? "old" : "newer"]++;
    faults.leftovers += arena.leftovers();
    if (!(await historyAgrees(arena, states.has("newer") ? names : []))) faults.misrecorded++;
    else if (names.some((name) => stateOf(name) !== "old")) faults.misrecorded++;
  }
  report(`${count} kills while changing ${names.length} file(s) (${ended.old} left old, ${ended.newer} new)`, faults);
}

async function inParallel(count: number, work: (worker: number, round: number) => Promise<boolean>): Promise<number> {
  let refused = 0;
  const workers = Array.from({ length: PROCESSES }, async (_, worker) => {
    for (let round = 0; round < count / PROCESSES; round++) if (!(await work(worker, round))) refused++;
  });
  await Promise.all(workers);
  return refused;
}

function missingFrom(text: string, count: number): number {
  const lines = new Set(text.split("\n"));
  const wanted = Array.from(
    { length: count },
    (_, index) => `by ${index % PROCESSES} in ${Math.floor(index / PROCESSES)}`,
  );
  return wanted.filter((line) => !lines.has(line)).length;
}

/** Each process is an agent that adds lines below its own, by the anchor from its last answer, while the others shift them. */
async function raceOnOneFile(): Promise<void> {
  const arena = new Arena();
  arena.put("file", Array.from({ length: PROCESSES }, (_, worker) => `by ${worker} in -1\n`).join(""));
  const anchors = new Map<number, string>();
  const call = async (worker: number, round: number, ...args: string[]): Promise<boolean> => {
    const child = arena.start(...args, "--agent", `agent${worker}`);
    const anchor = new RegExp(`^(\\S+)\\|by ${worker} in ${round}$`, "m").exec(await child.stdout.text())?.[1];
    if (anchor) anchors.set(worker, anchor);
    return (await child.exited) === 0;
  };
  for (let worker = 0; worker < PROCESSES; worker++) await call(worker, -1, "read", "file");
  const refused = await inParallel(edits, (worker, round) =>
    call(worker, round, "edit", "file", "insert-after", anchors.get(worker) ?? "", `by ${worker} in ${round}`),
  );
  const perWorker = edits / PROCESSES + 1;
  const lines = arena.text("file").trimEnd().split("\n");
  const misplaced = lines.filter(
    (line, index) => line !== `by ${Math.floor(index / perWorker)} in ${(index % perWorker) - 1}`,
  ).length;
  report(`${edits} edits from ${PROCESSES} processes to one file`, {
    lost: missingFrom(arena.text("file"), edits),
    refused,
    misplaced,
  });
}

async function raceInOpposedOrders(count: number): Promise<void> {
  const arena = new Arena();
  const names = ["x/a", "y/b", "z/c"];
  for (const name of names) arena.put(name, "");
  const refused = await inParallel(count, async (worker, round) => {
    const batch = names.map((path) => ({ path, action: "insert", line: 1, content: `by ${worker} in ${round}` }));
    return (await arena.start("edit", "--edits", JSON.stringify(worker % 2 ? batch : batch.reverse())).exited) === 0;
  });
  const lost = names.reduce((sum, name) => sum + missingFrom(arena.text(name), count), 0);
  const differing = new Set(names.map((name) => arena.text(name))).size - 1;
  report(`${count} changes of 3 files from ${PROCESSES} processes, in opposed orders`, { lost, refused, differing });
}

try {
  if (edits % (10 * PROCESSES) !== 0) throw new Error(`--edits takes a multiple of ${10 * PROCESSES}.`);
  await killChanges(["a"], kills, 60_000, ".tmp");
  await killChanges(["a", "x/b", "x/y/c", "z/d"], Math.ceil(kills / 2), 100, ".linepin.intent");
  await raceOnOneFile();
  await raceInOpposedOrders(edits / 10);
} finally {
  rmSync(scratch, { recursive: true });
}
