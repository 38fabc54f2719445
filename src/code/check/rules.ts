import type { Node } from "web-tree-sitter";
import type { GrammarName } from "../grammars.ts";
import type { Code, LanguageName, SyntaxFault } from "../types.ts";
import { jsonReader } from "./json.ts";
import { pythonFaults } from "./python.ts";
import { complaintOf } from "./quick.ts";
import { scriptFaults } from "./script.ts";
import { type Fault, strayWords } from "./tree.ts";

/** A text's faults, or undefined where the parser gave up. */
export type Reader = (text: string) => Fault[] | undefined;

export interface Rule {
  grammar: GrammarName;
  /** A parser that knows the whole language. Its word stands, unless it refused the old text too. */
  exact?: (after: Code, before: string | undefined) => Reader;
  /** The language's comments and strings, between which brackets must pair. */
  literal?: RegExp;
  /** Faults that the grammar lets pass. */
  oddities?: (root: Node, text: string) => Fault[];
  /** The grammar flags much valid code, so its errors count only where it had none with the old text. */
  cleanBefore?: boolean;
  /** Marks a text that only looks like the language, which is then not checked. */
  foreign?: RegExp;
}

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"));
}

const COMMENT = /\/\/.*|\/\*[\s\S]*?\*\//;
const NESTED_COMMENT = /\/\/.*|\/\*(?:\/\*[\s\S]*?\*\/|[\s\S])*?\*\//;
const STRING = /"(?:[^"\\\n]|\\[\s\S])*"/;
const CHARACTER = /'(?:[^'\\\n]{1,2}|\\.[^'\n]{0,8})'/;
const TRIPLE = /"""[\s\S]*?"{3,}/;
const C_LITERAL = anyOf(
  /^[ \t]*#(?:\\\n|\/\*[\s\S]*?\*\/|"(?:[^"\\\n]|\\.)*"|.)*/,
  COMMENT,
  /R"(?<tag>[^\s()]{0,16})\([\s\S]*?\)\k<tag>"/,
  STRING,
  /\b\d[\w']*/,
  CHARACTER,
);

const script: Rule["exact"] = (code) => (text) => scriptFaults({ ...code, text });

/** Bun's parsers of data name no line. */
function dataReader(format: { parse(text: string): unknown }): Reader {
  return (text): SyntaxFault[] | undefined => {
    const complaint = complaintOf(format, text);
    if (complaint === undefined) return [];
    // The parser met a limit of its own, and did not read on.
    if (/^Maximum call stack|losslessly/.test(complaint.replace(/^\w+ Parse error: /, ""))) return undefined;
    return [{ line: 0, message: complaint.replace(/^\w+ Parse error: /, "") }];
  };
}

export const RULES: Partial<Record<LanguageName, Rule>> = {
  typescript: { grammar: "typescript", exact: script },
  tsx: { grammar: "tsx", exact: script },
  javascript: { grammar: "javascript", exact: script, foreign: /^\s*(\/\/|\/?\*).*@(no)?flow\b/m },
  json: { grammar: "json", exact: jsonReader },
  yaml: { grammar: "yaml", exact: () => dataReader(Bun.YAML), foreign: /(^|^[ \t]*-|^[^#\n]*:)[ \t]*(\{\{|\{%|<%)/m },
  toml: { grammar: "toml", exact: () => dataReader(Bun.TOML), foreign: /(^|=)[ \t]*(\{\{|\{%|<%)/m },
  python: { grammar: "python", oddities: pythonFaults },
  go: { grammar: "go", literal: anyOf(COMMENT, STRING, /`[^`]*`/, CHARACTER) },
  rust: {
    grammar: "rust",
    literal: anyOf(
      NESTED_COMMENT,
      /\b[bc]?r(?<tag>#*)"[\s\S]*?"\k<tag>/,
      /"(?:[^"\\]|\\[\s\S])*"/,
      /'(?:[^'\\\n]|\\.[^'\n]{0,8})'/,
    ),
  },
  java: { grammar: "java", literal: anyOf(COMMENT, /"""(?:[^\\]|\\[\s\S])*?"""/, STRING, CHARACTER) },
  c: { grammar: "c", literal: C_LITERAL, cleanBefore: true },
  cpp: { grammar: "cpp", literal: C_LITERAL, cleanBefore: true },
  csharp: {
    grammar: "csharp",
    literal: anyOf(
      /^[ \t]*#.*/,
      COMMENT,
      /(?<tag>"{3,})[\s\S]*?\k<tag>/,
      /@\$?"(?:[^"]|"")*"/,
      /\$"(?:\{\{|\{[^{}\n]*\}|[^"\\\n{]|\\.)*"/,
      STRING,
      CHARACTER,
    ),
  },
  kotlin: {
    grammar: "kotlin",
    literal: anyOf(
      NESTED_COMMENT,
      TRIPLE,
      /"(?:\$\{[^{}\n]*\}|\$(?!\{[^{}\n]*\})|[^"\\\n$]|\\.)*"/,
      CHARACTER,
      /`.*?`/,
    ),
  },
  swift: {
    grammar: "swift",
    literal: anyOf(NESTED_COMMENT, /(?<tag>#+)["/][\s\S]*?["/]\k<tag>/, TRIPLE, STRING),
    cleanBefore: true,
  },
  php: { grammar: "php" },
  ruby: {
    grammar: "ruby",
    oddities: strayWords("identifier", "end else elsif when rescue ensure then do", isRubyName),
  },
  bash: { grammar: "bash", oddities: strayWords("command_name", "fi done esac then do else elif } ]]") },
  r: { grammar: "r", oddities: strayWords("identifier", "else") },
  css: {
    grammar: "css",
    literal: anyOf(/\/\*[\s\S]*?\*\//, STRING, /'(?:[^'\\\n]|\\[\s\S])*'/, /url\([^"'()\n]*\)/, /\\./),
  },
};

/** As in `range.end`, `def end` and `end:`. */
function isRubyName(node: Node): boolean {
  const before = node.previousSibling?.type ?? "";
  return (
    [".", "&.", "::", "def"].includes(before) ||
    /^(keyword_parameter|alias|undef|setter)$/.test(node.parent?.type ?? "")
  );
}
