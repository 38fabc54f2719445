import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { writeTree } from "./data.ts";
import { type Bench, type Contender, command, compare, duration, linepin, reportRatio } from "./measure.ts";

const ROUNDS = 21;

export async function sourceTree(bench: Bench): Promise<void> {
  writeTree(join(bench.root, "tree"), "function rarelyUsedName(id: number) {}");
  const [fd, rg] = [bench.find("fd", "fdfind"), bench.find("rg")];
  const search = (job: string, pattern: string, most: number) =>
    [job, ["search", pattern, "tree"], rg, ["-n", pattern, "tree"], "`rg -n`", most] as const;
  const listing = ["list", "tree", "--type", "file", "--limit", "0", "--max-bytes", "0"];
  const jobs = [
    [
      "List 10,000 files with sizes",
      listing,
      fd,
      ["--type", "f", "--size", "+1b", ".", "tree"],
      "`fd --size`",
      1.5,
    ] as const,
    search("Search 100 MB for a literal", "rarelyUsedName", 1.5),
    search("Search it for a pattern", String.raw`function \w+UsedName\(.*\)`, 2),
    search("Search it for a pattern without a literal", String.raw`\b[q-s][a-z]{5}[T-V][a-z]{3}[M-O][a-z]{3}\b`, 2),
  ];
  for (const [job, args, program, theirArgs, name, most] of jobs) {
    const others = program ? [command(bench, program, ...theirArgs)] : [];
    const [ours, theirs] = await compare(ROUNDS, linepin(bench, ...args), ...others);
    if (theirs) reportRatio(bench, job, ours, name, theirs, most);
    else bench.report(job, duration(ours), "skipped", `${most}×`);
  }
  rmSync(join(bench.root, "tree"), { recursive: true });
  await hitsInEveryFile(bench);
}

/** Ten times the files should take ten times as long, and the target leaves room for noise. */
async function hitsInEveryFile(bench: Bench): Promise<void> {
  const searchOf = (files: number): Contender => {
    for (let index = 0; index < files; index++) {
      const folder = join(bench.root, "hits", `${files}`, `${Math.floor(index / 500)}`);
      mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, `${index}.txt`), `before\nhit ${index}\nafter\n`);
    }
    return linepin(bench, "search", "hit", `hits/${files}`, "--limit", "0", "--max-bytes", "0");
  };
  const [many, few] = await compare(3, searchOf(50_000), searchOf(5_000));
  reportRatio(bench, "Search with a hit in each of 50,000 files", many, "5,000 files", few, 12);
  rmSync(join(bench.root, "hits"), { recursive: true });
}
