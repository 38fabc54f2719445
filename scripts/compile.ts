import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sparseWasm } from "./sparse-wasm.ts";

export const PROJECT: string = join(import.meta.dir, "..");

/** Runs the Bun that runs this script, in the project's folder. */
export function runBun(args: readonly string[]): void {
  const { success, stdout, stderr } = Bun.spawnSync([process.execPath, ...args], { cwd: PROJECT });
  if (!success) throw new Error(`bun ${args.join(" ")} failed:\n${stdout}${stderr}`);
}

const COMMON_FLAGS = [
  "--compile",
  "--format=esm",
  "--splitting",
  "--minify",
  // linepin runs in other people's projects, whose bunfig.toml and .env must not reach it.
  "--no-compile-autoload-bunfig",
  "--no-compile-autoload-dotenv",
];
/** These build for any platform. */
export const PORTABLE_FLAGS: readonly string[] = [...COMMON_FLAGS, "--bytecode"];
/** Machine code starts sooner and makes the smallest binary, but Bun makes it only for the machine that builds. */
export const NATIVE_FLAGS: readonly string[] = [
  ...COMMON_FLAGS,
  "--aot",
  "--trim",
  "--trim-locales=en",
  "--no-compile-function-source",
];

/** Writes what `#grammars` means under the condition `linepin-binary`. */
function shrinkLargestGrammars(): void {
  const folder = join(PROJECT, "dist/grammars");
  mkdirSync(folder, { recursive: true });
  for (const name of ["tree-sitter-cpp.wasm", "tree-sitter-c-sharp.wasm"]) {
    writeFileSync(join(folder, name), sparseWasm(readFileSync(Bun.resolveSync(`#grammars/${name}`, PROJECT))));
  }
}

/** Compiles the one-file binary, for this machine unless `target` names another. */
export function compile(outfile: string, target?: string): void {
  shrinkLargestGrammars();
  const entry = [
    '--define=LINEPIN_BUILD="binary"',
    "--conditions=linepin-binary",
    "src/main.ts",
    `--outfile=${outfile}`,
  ];
  if (target) {
    runBun(["build", ...PORTABLE_FLAGS, "--trim", `--target=${target}`, ...entry]);
    return;
  }
  try {
    runBun(["build", ...NATIVE_FLAGS, ...entry]);
  } catch (error) {
    console.warn(`${(error as Error).message}\nBuilding with bytecode instead, which starts more slowly.`);
    runBun(["build", ...PORTABLE_FLAGS, ...entry]);
  }
}
