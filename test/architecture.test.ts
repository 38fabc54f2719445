import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { PROJECT } from "../scripts/compile.ts";

const SOURCE = join(PROJECT, "src");
const FILES = [...new Bun.Glob("**/*.{ts,js}").scanSync(SOURCE)];
/** The table in the docs is the rule. */
const LAYERS = [...readFileSync(join(PROJECT, "docs/architecture.md"), "utf8").matchAll(/^\| `([\w.-]+)\/?` \|/gm)].map(
  ([, name]) => name,
);

const layerOf = (file) => file.split("/")[0];

function importsOf(file) {
  const matches = readFileSync(join(SOURCE, file), "utf8").matchAll(/(?:from |import\(|require\()"([^"]+)"/g);
  return [...matches].map(([, name]) => (name.startsWith(".") ? join(dirname(file), name) : name));
}

test("the docs list every part of the source", () => {
  expect(LAYERS.toSorted()).toEqual([...new Set(FILES.map(layerOf))].sort());
});

test("imports point down that list", () => {
  const upward = FILES.flatMap((file) =>
    importsOf(file)
      .filter((name) => FILES.includes(name) && LAYERS.indexOf(layerOf(name)) < LAYERS.indexOf(layerOf(file)))
      .map((name) => `${file} imports ${name}`),
  );
  expect(upward).toEqual([]);
});

test("the pure parts reach neither the disk nor the state", () => {
  const pure = FILES.filter((file) =>
    ["anchors", "patch", "slips", "splicing", "requests", "input", "commands", "text"].includes(layerOf(file)),
  );
  const reachesOut = (name) => /^(fs\/|state\/|node:fs|bun:)/.test(name);
  expect(pure.length).toBeGreaterThan(0);
  expect(pure.filter((file) => importsOf(file).some(reachesOut))).toEqual([]);
});

test("no two folders share a name", () => {
  const names = [...new Set(FILES.map((file) => dirname(file)))].map((folder) => folder.split("/").at(-1));
  expect(names).toEqual([...new Set(names)]);
});

test("no file imports one that imports it", () => {
  const mutual = FILES.filter((file) =>
    importsOf(file).some((name) => FILES.includes(name) && importsOf(name).includes(file)),
  );
  expect(mutual).toEqual([]);
});
