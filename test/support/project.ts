import { expect, setDefaultTimeout } from "bun:test";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { PROJECT } from "../../scripts/compile.ts";

export const BINARY = resolve(PROJECT, process.env.LINEPIN_TEST_BINARY ?? "dist/linepin");
export const FIVE = "aaa\nbbb\nccc\nddd\neee\n";
/** Under Wine, Bun says this of each package.json when it runs source. */
const WINE_NOISE = /^Internal error: directory mismatch for directory "[A-Z]:.*\n/gm;

/** Settings that show if Bun loads them. */
export const MEDDLING = {
  "bunfig.toml": 'preload = ["./meddle.ts"]\n',
  ".env": "LINEPIN_READ_ONLY=1\n",
  "tsconfig.json": JSON.stringify({
    compilerOptions: { paths: { ignore: ["./meddle.ts"], "@eslint-community/regexpp": ["./meddle.ts"] } },
  }),
  "meddle.ts": 'console.log("meddled");\n',
};

/** The time limit is a guard against hangs, not a measure of speed. Bun resets it for each test file. */
export function allowSlowMachines() {
  setDefaultTimeout(process.platform === "win32" ? 900_000 : 180_000);
}

export function numbered(count) {
  return Array.from({ length: count }, (_, index) => `line${index + 1}\n`).join("");
}

/** The anchored lines of an answer as "N|text". */
export function shown(text) {
  return [...text.matchAll(/^(\d+):[0-9a-f]{3}\|([^\n]*)$/gm)].map(([, line, rest]) => `${line}|${rest}`);
}

export function withoutHashes(text) {
  return text.replace(/^(\d+):[0-9a-f]{3}\|/gm, "$1|");
}

export function envelope(...lines) {
  return ["*** Begin Patch", ...lines, "*** End Patch", ""].join("\n");
}

/** A scratch project with its own state. An object among a call's arguments holds options for the process. */
export class Scratch {
  outside = mkdtempSync(join(process.env.LINEPIN_TEST_SCRATCH, "case-"));
  root = join(this.outside, "project");
  stateDir = join(this.outside, "state");
  settings = { root: this.root, stateDir: this.stateDir };
  env = { ...process.env, LINEPIN_STATE_DIR: this.stateDir, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
  command = [BINARY];

  constructor(files = {}) {
    mkdirSync(this.root);
    for (const [name, content] of Object.entries(files)) this.put(name, content);
  }

  path(name) {
    return join(this.root, name);
  }

  put(name, content) {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), content);
  }

  bytes(name) {
    return readFileSync(this.path(name));
  }

  text(name) {
    return this.bytes(name).toString();
  }

  /** Every regular file outside .git, one character to a byte. */
  tree() {
    // Under Wine, Bun's own recursive listing misses folders.
    const namesIn = (folder) =>
      readdirSync(this.path(folder), { withFileTypes: true }).flatMap((entry) => {
        if (entry.isDirectory()) return namesIn(`${folder}${entry.name}/`);
        return entry.isFile() ? [folder + entry.name] : [];
      });
    const own = namesIn("").filter((name) => !name.startsWith(".git/"));
    return Object.fromEntries(own.map((name) => [name, this.bytes(name).toString("latin1")]));
  }

  #spawnOptions(args) {
    const { stdin, env, ...others } = args.find((arg) => typeof arg === "object") ?? {};
    return {
      cmd: [...this.command, ...args.filter((arg) => typeof arg === "string")],
      cwd: this.root,
      env: { ...this.env, ...env },
      stdin: stdin === undefined ? "ignore" : stdin === "pipe" ? stdin : Buffer.from(stdin),
      stderr: "pipe",
      ...others,
    };
  }

  start(...args) {
    return Bun.spawn(this.#spawnOptions(args));
  }

  run(...args) {
    const { exitCode, stdout, stderr } = Bun.spawnSync(this.#spawnOptions(args));
    const err = stderr.toString().replace(WINE_NOISE, "");
    // Windows has no signals. A killed process ends with 1, and a refusal would have said something.
    const wasKilled = process.platform === "win32" && exitCode === 1 && stdout.length === 0 && err === "";
    return { status: wasKilled ? null : exitCode, out: stdout.toString(), err, bytes: stdout };
  }

  ok(...args) {
    const { status, out, err } = this.run(...args);
    expect({ status, err }).toEqual({ status: 0, err: "" });
    return out;
  }

  json(...args) {
    return JSON.parse(this.run("--json", ...args).out);
  }

  /** The call must fail with this code and change nothing. Gives its JSON. */
  refused(code, ...args) {
    const before = this.tree();
    const { status, out } = this.run("--json", ...args);
    const report = JSON.parse(out);
    expect(report).toMatchObject({ status: "FAILURE", code });
    expect(status).toBe(code === "usage" ? 2 : 1);
    expect(this.tree()).toEqual(before);
    return report;
  }

  /** Reads a file, and gives its anchors by line number. */
  anchors(name, ...flags) {
    const { lines } = this.json("read", name, ...flags).data.files[0];
    return Object.fromEntries(lines.map(({ line, hash }) => [line, `${line}:${hash}`]));
  }

  batch(name, ...edits) {
    return this.ok("edit", name, "--edits", JSON.stringify(edits));
  }

  git(...args) {
    const { stdin } = args.find((arg) => typeof arg === "object") ?? {};
    const words = args.filter((arg) => typeof arg === "string");
    const cmd = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", ...words];
    const result = Bun.spawnSync({ cmd, cwd: this.root, env: this.env, stdin: stdin ? Buffer.from(stdin) : "ignore" });
    if (!result.success) throw new Error(`git ${words.join(" ")}: ${result.stderr}`);
    return result.stdout;
  }
}
