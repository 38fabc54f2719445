import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PROJECT } from "../compile.ts";

export const MB = 2 ** 20;
/** The line in the middle of each big file. */
export const MIDDLE = "the middle of the file";

/** Real source to make data from: this project's own. */
const SOURCE_FILES = [...new Bun.Glob("src/**/*.ts").scanSync({ cwd: PROJECT, absolute: true })]
  .sort()
  .map((path) => readFileSync(path, "utf8"));
const SOURCE = SOURCE_FILES.flatMap((text) => text.trimEnd().split("\n"));

export function sourceLines(count: number, from = 0): string {
  return Array.from({ length: count }, (_, index) => `${SOURCE[(from + index) % SOURCE.length]}\n`).join("");
}

/** Writes a file of about this size, and gives the number of its middle line. */
export function writeBigFile(path: string, bytes: number): number {
  const block = Buffer.from(sourceLines(SOURCE.length));
  const half = Math.ceil(bytes / block.length / 2);
  writeFileSync(path, "");
  for (let index = 0; index < 2 * half; index++) {
    if (index === half) appendFileSync(path, `${MIDDLE}\n`);
    appendFileSync(path, block);
  }
  Bun.spawnSync(["sync"]);
  return half * SOURCE.length + 1;
}

/** 10,000 files of about 10 KB in 500 folders. One in 500 holds `needle`. */
export function writeTree(folder: string, needle: string): void {
  for (let index = 0; index < 10_000; index++) {
    const parent = join(folder, `package${index % 50}`, `module${Math.floor(index / 50) % 10}`);
    mkdirSync(parent, { recursive: true });
    writeFileSync(
      join(parent, `file${index}.ts`),
      sourceLines(265, index * 265) + (index % 500 === 0 ? `${needle}\n` : ""),
    );
  }
  writeFileSync(join(folder, ".gitignore"), "node_modules/\ndist/\n*.log\n");
  Bun.spawnSync(["git", "init", "--quiet", folder]);
  Bun.spawnSync(["sync"]);
}

/** Files that parse, unlike those of `writeTree`, which start and end anywhere. */
export function writeWholeSources(folder: string, files: number): void {
  for (let index = 0; index < files; index++) {
    const parent = join(folder, `module${Math.floor(index / 20)}`);
    mkdirSync(parent, { recursive: true });
    writeFileSync(join(parent, `file${index}.ts`), SOURCE_FILES[index % SOURCE_FILES.length] as string);
  }
}
