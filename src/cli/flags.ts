import type { ArgsDef } from "citty";
import { DEFAULT_MAX_BYTES } from "../limits.ts";

/** Every flag, in citty's form. A name means one thing everywhere, so a flag can be read before its command is known. */
export const FLAGS = {
  root: {
    type: "string",
    valueHint: "DIR",
    description: "The project folder (LINEPIN_ROOT); by default the working one",
  },
  json: { type: "boolean", description: "Print one JSON object, whatever happens" },
  "max-bytes": {
    type: "string",
    valueHint: "N",
    description: `Budget for the answer (LINEPIN_MAX_BYTES); ${DEFAULT_MAX_BYTES} by default, 0 lifts it`,
  },
  encoding: {
    type: "string",
    valueHint: "NAME",
    description: "The file's encoding, such as windows-1252 or shift_jis",
  },
  agent: {
    type: "string",
    valueHint: "NAME",
    description: "Who is calling, where agents share a project (LINEPIN_AGENT)",
  },
  "read-only": { type: "boolean", description: "Refuse every change (LINEPIN_READ_ONLY=1)" },
  deny: {
    type: "string",
    valueHint: "GLOB",
    description: "Paths never to touch, in gitignore syntax (LINEPIN_DENY); repeatable",
  },
  verbose: { type: "boolean", description: "Say on stderr what is being done" },
  help: { type: "boolean", description: "Show help" },
  version: { type: "boolean", description: "Show the version" },

  "dry-run": { type: "boolean", description: "Run every check and print a diff, but change nothing" },
  force: {
    type: "boolean",
    description: "Go ahead over pasted anchors, a file changed since your read, or a file in the way",
  },
  raw: {
    type: "boolean",
    description: "Take the content exactly: no indentation (edit), no change of line endings (write)",
  },
  type: { type: "string", valueHint: "file|directory", description: "Only entries of this type" },
  glob: { type: "string", valueHint: "G", description: "Only paths that match; !G leaves them out; repeatable" },
  depth: { type: "string", valueHint: "N", description: "Go at most N folders deep" },
  limit: { type: "string", valueHint: "N", description: "Show at most N; 0 lifts the limit" },
  "no-ignore": { type: "boolean", description: "Include what git would ignore" },
  lines: { type: "string", valueHint: "A-B,...", description: "These lines: A-B, A- or A, or several with commas" },
  tail: { type: "string", valueHint: "N", description: "The last N lines" },
  columns: { type: "string", valueHint: "A-B", description: "These characters of each line, for long lines" },
  plain: { type: "boolean", description: "Only the file's text, for piping; never cut" },
  find: { type: "string", valueHint: "TEXT", description: "Literal text that occurs exactly once" },
  replace: { type: "string", valueHint: "TEXT", description: "What takes its place" },
  all: { type: "boolean", description: "Replace every occurrence" },
  word: { type: "boolean", alias: "w", description: "Count whole words only" },
  edits: { type: "string", valueHint: "JSON|-", description: "A batch of edits: all apply, or none" },
  "fixed-strings": { type: "boolean", alias: "F", description: "The pattern is literal text" },
  "ignore-case": { type: "boolean", alias: "i", description: "Match any case" },
  context: { type: "string", alias: "C", valueHint: "N", description: "Show N lines around each hit" },
} as const satisfies ArgsDef;

export type FlagName = keyof typeof FLAGS;

/** Every command takes these. Given twice, the last counts, so that a call can overrule an alias. */
export const COMMON_FLAGS: readonly FlagName[] = [
  "root",
  "json",
  "max-bytes",
  "encoding",
  "agent",
  "read-only",
  "deny",
  "verbose",
  "help",
  "version",
];

export function argsOf(names: readonly FlagName[]): ArgsDef {
  return Object.fromEntries(names.map((name) => [name, FLAGS[name]]));
}
