// The least that a program on Bun does to list or search a tree: no ignore rules, order, encodings or line numbers.
// Usage: tree-floor sizes FOLDER, or tree-floor find FOLDER TEXT
import { closeSync, lstatSync, openSync, readdirSync, readSync, writeSync } from "node:fs";

const [job, top = ".", text = ""] = process.argv.slice(2);
const lines: string[] = [];

function walk(folder: string, visit: (path: string) => void, entries = readdirSync(folder, { withFileTypes: true })) {
  for (const entry of entries) {
    if (entry.isFile()) visit(`${folder}/${entry.name}`);
    else if (entry.name !== ".git") walk(`${folder}/${entry.name}`, visit);
  }
}

/** Searches every second entry of the top folder. */
function searchHalf(half: number): void {
  const [needle, buffer] = [Buffer.from(text), Buffer.allocUnsafeSlow(2 ** 18)];
  const look = (path: string): void => {
    const descriptor = openSync(path, "r");
    if (buffer.subarray(0, readSync(descriptor, buffer)).includes(needle)) lines.push(path);
    closeSync(descriptor);
  };
  const entries = readdirSync(top, { withFileTypes: true }).filter((_, index) => index % 2 === half);
  walk(top, look, entries);
}

if (job === "sizes") walk(top, (path) => lines.push(`${path} ${lstatSync(path).size}`));
else if (job === "find-rest") searchHalf(1);
else {
  const second = Bun.spawn([process.execPath, "find-rest", top, text], { stdout: "inherit" });
  searchHalf(0);
  await second.exited;
}
writeSync(1, `${lines.join("\n")}\n`);
