import type { Node, Parser, Tree } from "web-tree-sitter";
import { activity } from "../activity.ts";
import { Engine } from "./engine.ts";
import type { GrammarName } from "./grammars.ts";
import { allow, checkDeadline } from "./watchdog.ts";

const PARSE_MS = 1000;
const USE_MS = 2000;
/** Under the 5,119 that tree-sitter takes at once, where it would cut a surrogate pair in two. */
const CHUNK_UNITS = 4096;

let starting: Promise<Engine> | undefined;

export function sharedEngine(): Promise<Engine> {
  starting ??= Engine.start();
  return starting;
}

function chunkAt(text: string, start: number): string {
  const end = start + CHUNK_UNITS;
  const endsInPair = (text.codePointAt(end - 1) ?? 0) > 0xffff;
  return text.slice(start, endsInPair ? end + 1 : end);
}

function parse(parser: Parser, text: string): Tree | null {
  allow(PARSE_MS);
  return parser.parse((start) => chunkAt(text, start), null, { progressCallback: checkDeadline });
}

/**
 * Lends `use` the syntax tree of a text. Gives undefined where the parser hangs, throws or runs out of memory, or `use`
 * does. No node may outlive `use`, and it must delete its cursors: their finalizers would free memory that was reset.
 */
export async function withTree<T>(grammar: GrammarName, text: string, use: (root: Node) => T): Promise<T | undefined> {
  const engine = await sharedEngine();
  try {
    const tree = parse(engine.parserFor(grammar), text);
    allow(USE_MS);
    try {
      return tree ? use(tree.rootNode) : undefined;
    } finally {
      tree?.delete();
    }
  } catch (error) {
    activity.observer?.step(`gave up parsing ${grammar}: ${error}`);
    engine.reset();
    return undefined;
  } finally {
    allow(Number.POSITIVE_INFINITY);
  }
}
