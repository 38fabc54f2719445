import type { FFIFunction, Library } from "bun:ffi";
import { attempt } from "./system.ts";

function libraryNames(): string[] {
  if (process.platform === "darwin") return ["libSystem.B.dylib"];
  if (process.platform === "win32") return ["kernel32.dll"];
  if (process.platform !== "linux") return [];
  return ["libc.so.6", `libc.musl-${process.arch === "arm64" ? "aarch64" : "x86_64"}.so.1`];
}

export function ffi(): typeof import("bun:ffi") {
  return require("bun:ffi");
}

/** Binds C functions on first use, since each costs start-up time. Gives undefined where they are missing. */
export function lazyLibc<const Symbols extends Record<string, FFIFunction>>(
  symbols: Symbols,
): () => Library<Symbols>["symbols"] | undefined {
  let library: Library<Symbols> | undefined;
  let tried = false;
  return () => {
    for (const name of tried ? [] : libraryNames()) library ??= attempt(() => ffi().dlopen(name, symbols));
    tried = true;
    return library?.symbols;
  };
}
