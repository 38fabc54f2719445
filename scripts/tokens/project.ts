import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { type OutlineSymbol, outline } from "../../src/index.ts";
import { PROJECT } from "../compile.ts";

const BINARY = join(PROJECT, "dist/linepin");
const SOURCE_FILES = new Bun.Glob("**/*.{js,ts,py,c,go,rs,java,rb}");

/** What an agent sends, and what it gets back. */
export type Exchange = [sent: string, received: string];

export function tokensOf(exchanges: readonly Exchange[]): number {
  return exchanges.flat().reduce((sum, text) => sum + countTokens(text, { disallowedSpecial: new Set() }), 0);
}

/** A scratch git repository with the source files of a folder. */
export class Project implements Disposable {
  readonly paths: string[];
  readonly #outside = mkdtempSync(join(tmpdir(), "linepin-tokens-"));
  readonly #root = join(this.#outside, "project");

  constructor(folder: string) {
    this.paths = [...SOURCE_FILES.scanSync(folder)].sort();
    for (const path of this.paths) cpSync(join(folder, path), join(this.#root, path));
    this.shell("git init -q && git add -A");
  }

  lines(path: string): string[] {
    return readFileSync(join(this.#root, path), "utf8").trimEnd().split("\n");
  }

  async symbols(path: string): Promise<OutlineSymbol[]> {
    const settings = { root: this.#root, stateDir: join(this.#outside, "outlines"), maxBytes: 0 };
    return (await outline({ path }, settings)).files[0]?.symbols ?? [];
  }

  /** The budget is lifted, so that no side saves by showing less. */
  shell(command: string, isBrief = false): Exchange {
    const env = {
      ...process.env,
      LINEPIN_STATE_DIR: join(this.#outside, "state"),
      LINEPIN_MAX_BYTES: "0",
      LINEPIN_BRIEF: `${isBrief}`,
    };
    const script = `linepin() { '${BINARY}' "$@"; }\n${command}`;
    const { success, stdout, stderr } = Bun.spawnSync(["bash", "-c", script], {
      cwd: this.#root,
      env,
      stdin: "ignore",
    });
    if (!success) throw new Error(`${command}\n${stderr}`);
    return [command, stdout.toString()];
  }

  reset(): void {
    this.shell("git checkout -q .");
    rmSync(join(this.#outside, "state"), { recursive: true, force: true });
  }

  [Symbol.dispose](): void {
    rmSync(this.#outside, { recursive: true });
  }
}
