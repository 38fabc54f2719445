import { MB } from "../limits.ts";

const LEAST_BYTES = 4 * MB;

let room = LEAST_BYTES;

/**
 * Tells of a piece of a file that is no longer needed. Left to itself, the collector lets some 60 MB of them pile up.
 * A collection takes longer the more objects are alive, so it is then run less often.
 */
export function discarded(bytes: number): void {
  room -= bytes;
  if (room >= 0) return;
  Bun.gc(true);
  const { heapUsed, external } = process.memoryUsage();
  room = Math.max(LEAST_BYTES, (heapUsed - external) / 2);
}
