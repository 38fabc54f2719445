import { fsync, fsyncSync } from "node:fs";
import { lazyLibc } from "./libc.ts";
import { attempt, withDescriptor } from "./system.ts";

const F_FULLFSYNC = 51;
const control = lazyLibc({ fcntl: { args: ["i32", "i32"], returns: "i32" } });

/**
 * On macOS `fsync` only hands the bytes to the drive, which may store them late and in any order. This waits for all
 * that the drive holds, other files' bytes too. A file system that refuses it has nothing better than `fsync`.
 */
export function emptyDriveCache(descriptor: number): void {
  if (process.platform === "darwin") control()?.fcntl(descriptor, F_FULLFSYNC);
}

export function flushToDisk(descriptor: number): void {
  fsyncSync(descriptor);
  emptyDriveCache(descriptor);
}

/** Runs off the main thread, and leaves `emptyDriveCache` to the caller. */
export function flushToDrive(descriptor: number): Promise<void> {
  return new Promise((done, fail) => fsync(descriptor, (error) => (error ? fail(error) : done())));
}

/** Makes a rename durable. Windows and some file systems cannot flush a folder. */
export function flushFolder(folder: string): void {
  attempt(() => withDescriptor(folder, "r", flushToDisk));
}
