// Runs when the package is installed, before npm writes its shims. Only flags keep Bun from loading the working
// folder's settings, and no one `#!` line carries flags everywhere. This rewrites that line where it cannot work.
import { spawnSync } from "node:child_process";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const COMMAND = fileURLToPath(new URL("../src/bin.js", import.meta.url));

function fitted(text) {
  const [line, bunWithFlags] = /^#!\/usr\/bin\/env -S (.*)/.exec(text) ?? [];
  if (!line) return text;
  // npm's shims take the program and its flags from the line, and Windows has no /dev/null.
  if (process.platform === "win32") return line.replaceAll("/dev/null", "NUL") + text.slice(line.length);
  if (spawnSync("/usr/bin/env", ["-S", "true"]).status === 0) return text;
  // BusyBox's env has no -S. The second line is a command to the shell, and a string and a comment to Bun.
  return `#!/bin/sh\n":" //; exec ${bunWithFlags} "$0" "$@"${text.slice(line.length)}`;
}

const text = readFileSync(COMMAND, "utf8");
// A clone keeps the line that is committed.
const next = /[\\/]node_modules[\\/]/.test(COMMAND) ? fitted(text) : text;
if (next !== text) {
  // The installed file may be a hard link into a package manager's cache.
  writeFileSync(`${COMMAND}.new`, next, { mode: 0o755 });
  renameSync(`${COMMAND}.new`, COMMAND);
}
