import { resolve } from "node:path";
import { Language, type Node, Parser } from "web-tree-sitter";
import core from "web-tree-sitter/web-tree-sitter.wasm" with { type: "file" };
import { GRAMMARS, type GrammarName } from "./grammars.ts";

const parsers = new Map<GrammarName, Promise<Parser>>();
let started: Promise<void> | undefined;

/** The bundle's paths are relative. */
function wasmAt(path: string): Promise<Uint8Array> {
  return Bun.file(resolve(import.meta.dir, path)).bytes();
}

async function newParser(grammar: GrammarName): Promise<Parser> {
  started ??= wasmAt(core).then((wasmBinary) => Parser.init({ wasmBinary }));
  await started;
  return new Parser().setLanguage(await Language.load(await wasmAt(GRAMMARS[grammar])));
}

/** Lends `use` the syntax tree of a text. Gives undefined where the text could not be parsed. */
export async function withTree<T>(grammar: GrammarName, text: string, use: (root: Node) => T): Promise<T | undefined> {
  const loading = parsers.get(grammar) ?? newParser(grammar);
  parsers.set(grammar, loading);
  const tree = (await loading).parse(text);
  try {
    return tree ? use(tree.rootNode) : undefined;
  } finally {
    tree?.delete();
  }
}
