// Counts the tokens that whole jobs send and receive, with the built binary. See docs/brief.md.
// Usage: bun scripts/tokens.ts [--cases N] [--seed N] FOLDER...
import { parseArgs } from "node:util";
import { Random } from "./random.ts";
import { markdownTable } from "./table.ts";
import { JOBS, type Job, type Ways } from "./tokens/jobs.ts";
import { type Exchange, Project, tokensOf } from "./tokens/project.ts";

const MOST_DRAWS = 5000;

const { values, positionals } = parseArgs({
  options: { cases: { type: "string", default: "20" }, seed: { type: "string", default: "1" } },
  allowPositionals: true,
});
if (positionals.length === 0) throw new Error("Name one or more folders of source code.");

async function draw(job: Job, project: Project, random: Random): Promise<Ways> {
  for (let tries = 0; tries < MOST_DRAWS; tries++) {
    const ways = await job.draw(project, random);
    if (ways) return ways;
  }
  throw new Error(`A folder has no code that suits "${job.name}".`);
}

using cleanUp = new DisposableStack();
const projects = positionals.map((folder) => cleanUp.use(new Project(folder)));
const rows: (string | number)[][] = [["Job", "Usual way, tokens", "Hashes", "`--brief`", "Target for `--brief`"]];
for (const job of JOBS) {
  const random = new Random(Number(values.seed));
  const sum = { usual: 0, hashes: 0, brief: 0 };
  for (const project of projects) {
    const count = (exchanges: Exchange[]): number => {
      project.reset();
      return tokensOf(exchanges);
    };
    for (let done = 0; done < Number(values.cases); done++) {
      const ways = await draw(job, project, random);
      sum.usual += count(ways.usual());
      sum.hashes += count(ways.linepin((command) => project.shell(command)));
      sum.brief += count(ways.linepin((command) => project.shell(command, true)));
    }
  }
  const mean = Math.round(sum.usual / Number(values.cases) / projects.length);
  const ratio = (tokens: number): string => (tokens / sum.usual).toFixed(3);
  const verdict = sum.brief / sum.usual <= job.target ? "" : ", missed";
  rows.push([job.name, mean, ratio(sum.hashes), ratio(sum.brief), `${job.target}${verdict}`]);
}
console.log(markdownTable(rows));
