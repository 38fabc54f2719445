// Measures where edits land after a file has changed. See docs/ledger.md.
// Usage: bun scripts/drift.ts [--brief] [--big] [--cases N] [--sequences N] [--seed N] [FOLDER...]
import { join } from "node:path";
import { parseArgs } from "node:util";
import { PROJECT } from "./compile.ts";
import { sourceFilesIn } from "./drift/corpus.ts";
import { runSequences } from "./drift/sequences.ts";
import { type KindResult, runDrift, type Tally, totalOf } from "./drift/trial.ts";
import { markdownTable } from "./table.ts";

const LANDED_TARGET = { hashes: 0.99, tags: 0.992, big: 0.95 };
/** A sequence on a big file takes several times as long, so there are fewer. */
const SMALL_PER_BIG = 5;

const { values, positionals } = parseArgs({
  options: {
    brief: { type: "boolean", default: false },
    big: { type: "boolean", default: false },
    cases: { type: "string", default: "20000" },
    sequences: { type: "string", default: "2000" },
    seed: { type: "string", default: "1" },
  },
  allowPositionals: true,
});
const folders = positionals.length > 0 ? positionals : [join(PROJECT, "node_modules")];
const corpora = folders.map(sourceFilesIn);
for (const [index, corpus] of corpora.entries()) {
  if (corpus.length === 0) throw new Error(`${folders[index]} has no source files of 80 to 1,500 lines.`);
  console.log(`${corpus.length} files from ${folders[index]}`);
}

const results = await runDrift(corpora, Number(values.cases), Number(values.seed), values);
const total = totalOf(results.values());
const cell = ({ wrong, landed, refused }: Tally): string => `${wrong} / ${landed} / ${refused}`;
const row = ([name, result]: [string, KindResult]): (string | number)[] => [
  name,
  result.cases,
  result.leftOut,
  result.intact,
  ...[result.linepin, result.plain, result.numbers].map(cell),
];
const head = ["Change", "Cases", "Left out", "Intact", "linepin", "Plain check", "Bare numbers"];
console.log(
  `\nEach method: wrong / landed / refused\n\n${markdownTable([head, ...[...results].map(row), row(["all", total])])}`,
);

const share = total.linepin.landed / (total.intact - total.twoReadings);
const percent = (fraction: number): string => `${(100 * fraction).toFixed(2)}%`;
console.log(
  `\n${total.linepin.wrong} wrong. ${percent(total.linepin.landed / total.intact)} of intact targets landed;`,
);
console.log(
  `${percent(share)} without the ${total.twoReadings} whose anchor named two lines after the caller's own edits.`,
);
if (total.wrongSeeds.length > 0)
  console.log(`Repeat a wrong one with --cases 1 --seed N: ${total.wrongSeeds.join(", ")}`);

const sequences = Number(values.sequences);
const bySize = Object.entries({
  small: await runSequences(sequences, Number(values.seed), "small", values.brief),
  big: await runSequences(Math.ceil(sequences / SMALL_PER_BIG), Number(values.seed), "big", values.brief),
});
const sequenceRows = bySize.map(([size, { cases, unsafe, wrongSeeds, landed, needless, stuckSeeds }]) => [
  size,
  cases,
  unsafe,
  wrongSeeds.length,
  landed,
  needless,
  stuckSeeds.length,
]);
const sequenceHead = ["File", "Sequences", "Unsafe", "Wrong", "Landed", "Refused though safe", "Retry refused"];
console.log(`\n${markdownTable([sequenceHead, ...sequenceRows])}`);
const failedSeeds = bySize.flatMap(([, { wrongSeeds, stuckSeeds }]) => [...wrongSeeds, ...stuckSeeds]);
if (failedSeeds.length > 0)
  console.log(`Repeat a failed one with --cases 0 --sequences 1 --seed N: ${failedSeeds.join(", ")}`);
const target = LANDED_TARGET[values.big ? "big" : values.brief ? "tags" : "hashes"];
process.exitCode = total.linepin.wrong === 0 && failedSeeds.length === 0 && share >= target ? 0 : 1;
