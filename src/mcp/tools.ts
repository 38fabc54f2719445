import {
  DEFAULT_LIST_LIMIT,
  DEFAULT_LOG_LIMIT,
  DEFAULT_MAX_BYTES,
  DEFAULT_READ_LINES,
  DEFAULT_SEARCH_LIMIT,
} from "../limits.ts";

/** Flat JSON Schema: some hosts reject `oneOf`, `anyOf`, `allOf`, `$ref` and `$schema`. */
export type Property = {
  type: "string" | "integer" | "boolean" | "array" | "object";
  description?: string;
  enum?: string[];
  items?: Property;
  properties?: Record<string, Property>;
};

export type ToolName = "list" | "read" | "write" | "edit" | "search" | "patch" | "undo" | "log";

export interface Tool {
  description: string;
  isReadOnly: boolean;
  properties: Record<string, Property>;
  required: string[];
}

const text = (description?: string): Property => ({ type: "string", description });
const count = (description?: string): Property => ({ type: "integer", description });
const flag = (description?: string): Property => ({ type: "boolean", description });
const texts = (description?: string): Property => ({ type: "array", items: text(), description });
const limit = (fallback: number): Property => count(`Default ${fallback}; 0 lifts it`);

const ACTION: Property = { type: "string", enum: ["replace", "insert", "insert_after", "delete"] };
const BUDGET = { max_bytes: count(`Answer budget, default ${DEFAULT_MAX_BYTES}; 0 lifts it`) };
const ENCODING = { encoding: text("Only for legacy files, such as windows-1252") };
const FILTERS = { glob: text("Such as *.ts; !G excludes"), no_ignore: flag("Include what git ignores") };
const DRY_RUN = { dry_run: flag("Only show the diff") };

export const TOOLS: Record<ToolName, Tool> = {
  list: {
    description: "List the project's files and folders with sizes, recursively, without what git ignores.",
    isReadOnly: true,
    properties: {
      path: text("A folder; default is the project root"),
      type: { type: "string", enum: ["file", "directory"] },
      depth: count(),
      limit: limit(DEFAULT_LIST_LIMIT),
      ...FILTERS,
      ...BUDGET,
    },
    required: [],
  },
  read: {
    description: `Read a file as lines like 12:a3f|text, the first ${DEFAULT_READ_LINES} by default. 12:a3f is the line's anchor, which edit takes.`,
    isReadOnly: true,
    properties: {
      path: text(),
      paths: texts("Several files, in place of path"),
      lines: text("A-B, A- or A, or several with commas"),
      columns: text("A-B: only these characters of each line"),
      tail: count("The last N lines"),
      plain: flag("Only the text, without anchors"),
      ...ENCODING,
      ...BUDGET,
    },
    required: [],
  },
  write: {
    description: "Create or replace a whole file, and its folders. To change part of a file, use edit.",
    isReadOnly: false,
    properties: {
      path: text(),
      content: text(),
      raw: flag("Do not take over the old file's encoding and line endings"),
      force: flag("Write even if the file changed since you read it"),
      ...DRY_RUN,
      ...ENCODING,
      ...BUDGET,
    },
    required: ["path", "content"],
  },
  edit: {
    description:
      "Change files; all of a call applies or nothing does. Give one of: action, line and content; find and replace; or edits, a batch of either. " +
      "Name lines by the anchors that read or search showed, and leave anchors out of content. " +
      "The answer has fresh anchors and earlier ones keep working, so do not read again. A refusal shows the lines as they are now.",
    isReadOnly: false,
    properties: {
      path: text(),
      paths: texts("Several files, with find"),
      action: ACTION,
      line: text(
        "An anchor (12:a3f) or an inclusive range (12:a3f,15:6e4). insert goes before it; insert_after 0:000 is the top",
      ),
      content: text("The new lines. A first line without indentation gets that of its place, unless raw"),
      raw: flag(),
      find: text("Literal text that occurs exactly once, unless all"),
      replace: text(),
      all: flag("Replace every occurrence"),
      word: flag("Whole words only"),
      edits: {
        type: "array",
        description:
          "Anchors refer to the files before the batch. Content is taken exactly, with its indentation. Each may have its own path",
        items: {
          type: "object",
          properties: {
            path: text(),
            action: ACTION,
            line: text(),
            content: texts(),
            find: text(),
            replace: text(),
            all: flag(),
            word: flag(),
          },
        },
      },
      force: flag("Write content that looks like pasted anchors"),
      ...DRY_RUN,
      ...ENCODING,
      ...BUDGET,
    },
    required: [],
  },
  search: {
    description: "Find lines by JavaScript regular expression. Hits are anchors that edit takes without a read.",
    isReadOnly: true,
    properties: {
      pattern: text(),
      path: text("A file or folder; default is the project root"),
      paths: texts(),
      fixed_strings: flag("The pattern is literal text"),
      ignore_case: flag(),
      word: flag("Whole words only"),
      context: count("Lines around each hit"),
      limit: limit(DEFAULT_SEARCH_LIMIT),
      ...FILTERS,
      ...ENCODING,
      ...BUDGET,
    },
    required: ["pattern"],
  },
  patch: {
    description:
      "Apply a '*** Begin Patch' envelope or a unified diff, which may add, change, move and delete files: all of them or none.",
    isReadOnly: false,
    properties: {
      patch: text(),
      force: flag("Add or move onto a file that exists"),
      ...DRY_RUN,
      ...ENCODING,
      ...BUDGET,
    },
    required: ["patch"],
  },
  undo: {
    description:
      "Take back your latest change, byte for byte; again, the one before. Refused if a file has changed since.",
    isReadOnly: false,
    properties: { path: text("Your latest change to this file"), ...DRY_RUN, ...ENCODING, ...BUDGET },
    required: [],
  },
  log: {
    description: "Show the changes made through linepin in this project, oldest first.",
    isReadOnly: true,
    properties: { path: text(), limit: limit(DEFAULT_LOG_LIMIT), ...BUDGET },
    required: [],
  },
};
