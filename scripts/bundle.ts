// Makes what the npm package adds to the source: the bundled command and the library's declarations.
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { PROJECT, runBun } from "./compile.ts";

const OUTPUT = join(PROJECT, "dist/package");
const ALL_DECLARATIONS = join(OUTPUT, "all");
const PUBLIC_DECLARATIONS = ["index.d.ts", "errors.d.ts", "phrase.d.ts", "commands"];

rmSync(OUTPUT, { recursive: true, force: true });
runBun([
  "build",
  "--target=bun",
  "--splitting",
  "--minify",
  '--define=LINEPIN_BUILD="bundle"',
  "src/main.ts",
  `--outdir=${OUTPUT}`,
]);
runBun([
  "run",
  "tsc",
  "--noEmit",
  "false",
  "--declaration",
  "--emitDeclarationOnly",
  "--rootDir",
  ".",
  "--outDir",
  ALL_DECLARATIONS,
]);
for (const name of PUBLIC_DECLARATIONS)
  cpSync(join(ALL_DECLARATIONS, "src", name), join(OUTPUT, "types", name), { recursive: true });
rmSync(ALL_DECLARATIONS, { recursive: true });
