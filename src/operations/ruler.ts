import type { MessagePart } from "../errors.ts";
import type { AnchoredLine, Settings } from "./types.ts";

/** The bytes that things take in the caller's answer. It comes from the renderer, so no operation knows a format. */
export interface Ruler {
  /** All the text for a result of the operation that is running. */
  result(result: object): number;
  /** Parts of a refusal. */
  parts(parts: readonly MessagePart[]): number;
  /** The least that one shown line takes. */
  line(line: AnchoredLine): number;
}

export interface CallSettings extends Settings {
  ruler?: Ruler;
}

/** For a session whose results never become text. */
export const NO_TEXT: Ruler = { result: () => 0, parts: () => 0, line: () => 0 };
