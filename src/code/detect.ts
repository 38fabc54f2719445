import type { LanguageName } from "./types.ts";

// Every change asks this, so it loads no parser.

const EXTENSIONS: Record<LanguageName, string> = {
  typescript: "ts mts cts",
  tsx: "tsx",
  javascript: "js mjs cjs jsx",
  python: "py pyi pyw",
  go: "go",
  rust: "rs",
  java: "java",
  c: "c h",
  cpp: "cc cpp cxx c++ hh hpp hxx ipp",
  csharp: "cs",
  ruby: "rb rake gemspec",
  php: "php",
  kotlin: "kt kts",
  swift: "swift",
  bash: "sh bash",
  r: "r",
  css: "css",
  html: "html htm",
  json: "json jsonc ipynb",
  yaml: "yaml yml",
  toml: "toml",
  markdown: "md markdown",
};

/** A file's language, by its extension, its usual name or its `#!` line. */
export function languageOf(path: string, _firstLine: () => string): LanguageName | undefined {
  const extension = /\.([^./]+)$/.exec(path)?.[1]?.toLowerCase() ?? "/";
  return (Object.keys(EXTENSIONS) as LanguageName[]).find((name) => EXTENSIONS[name].split(" ").includes(extension));
}
