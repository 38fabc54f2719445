import type { Platform } from "./targets.ts";

/** For each platform: a reason, and the full names of the tests that cannot hold there for it. */
export const SKIPPED: Record<Platform, Record<string, string[]>> = {
  musl: {},
  windows: {},
};
