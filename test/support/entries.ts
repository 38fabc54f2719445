import { chmodSync, lstatSync, mkdirSync, readdirSync, readlinkSync, symlinkSync } from "node:fs";
import { posix } from "node:path";

/** Gives a project a folder `pkg` with one entry of each kind. */
export function putMixedFolder(project) {
  project.put("pkg/run.sh", "one\r\ntwo");
  project.put("pkg/deep/image", Buffer.from([0, 255, 10, 13, 0]));
  mkdirSync(project.path("pkg/empty"));
  symlinkSync("deep", project.path("pkg/link"));
  symlinkSync("nowhere", project.path("pkg/dangling"));
  for (const [name, mode] of Object.entries({ pkg: 0o750, "pkg/run.sh": 0o751, "pkg/empty": 0o700 })) {
    chmodSync(project.path(name), mode);
  }
  return project;
}

/** Unlike `tree`, this has folders, links and modes too. */
export function entriesOf(project, folder = "") {
  const entries = {};
  for (const own of readdirSync(project.path(folder))) {
    const name = posix.join(folder, own);
    const stats = lstatSync(project.path(name));
    const mode = stats.mode.toString(8);
    if (stats.isSymbolicLink()) entries[name] = `-> ${readlinkSync(project.path(name))}`;
    else if (stats.isFile()) entries[name] = `${mode} ${project.bytes(name).toString("latin1")}`;
    else Object.assign(entries, { [name]: mode }, entriesOf(project, name));
  }
  return entries;
}

/** On Windows a killed process leaves its portable lock, until the next change in that very folder. */
export function withoutDeadLocks(entries) {
  if (process.platform !== "win32") return entries;
  return Object.fromEntries(Object.entries(entries).filter(([name]) => !name.includes(".linepin.lock")));
}
