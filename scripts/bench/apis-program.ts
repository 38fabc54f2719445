// One job of linepin's, by Bun's file API or by `node:fs`. Usage: PROGRAM JOB bun|node PATH
import { lstatSync, readFileSync, readSync } from "node:fs";
import { withDescriptor, writeAll } from "../../src/fs/system.ts";
import { STREAM_BYTES } from "../../src/text/source.ts";

const [job = "", api, path = ""] = process.argv.slice(2);
const small = Buffer.alloc(10_000, "x");

function readToEnd(descriptor: number): void {
  const buffer = Buffer.allocUnsafeSlow(STREAM_BYTES);
  while (readSync(descriptor, buffer) > 0);
}

const WAYS: Record<string, { bun(): Promise<unknown>; node(): unknown }> = {
  read: { bun: () => Bun.file(path).bytes(), node: () => readFileSync(path) },
  stream: {
    async bun() {
      for await (const _ of Bun.file(path).stream());
    },
    node: () => withDescriptor(path, "r", readToEnd),
  },
  write: {
    bun: () => Bun.write(`${path}.new`, small),
    node: () => withDescriptor(`${path}.new`, "w", (descriptor) => writeAll(descriptor, small)),
  },
  input: { bun: () => Bun.stdin.bytes(), node: () => readToEnd(0) },
  output: { bun: () => Bun.write(Bun.stdout, small), node: () => writeAll(1, small) },
};

// Every call needs `lstat` for the root check, and Bun has none, so `node:fs` is loaded either way.
lstatSync(path);
await WAYS[job]?.[api === "bun" ? "bun" : "node"]();
process.exit(0);
