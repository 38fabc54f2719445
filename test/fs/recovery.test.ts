import { expect, test } from "bun:test";
import {
  chownSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { fromSource } from "../support/from-source.ts";
import { allowSlowMachines, BINARY, Scratch } from "../support/project.ts";

allowSlowMachines();

function stampOf(path) {
  const { ino, size, mtimeNs } = lstatSync(path, { bigint: true });
  return `${ino}:${size}:${mtimeNs}`;
}

/** A record as every release has written it, with the inode that makes it pass for one of this machine's. */
function putRecord(project, steps, ...laterLines) {
  project.put(".linepin.intent", "");
  const head = {
    inode: `${statSync(project.path(".linepin.intent"), { bigint: true }).ino}`,
    steps: steps.map((step) => ({ newFolders: [], ...step })),
  };
  project.put(".linepin.intent", [head, ...laterLines].map((line) => `${JSON.stringify(line)}\n`).join(""));
}

const replaced = (target, index) => ({
  target,
  staged: join(target, `../.linepin-x-${index}.new`),
  backup: join(target, `../.linepin-x-${index}.old`),
});

function halfDone() {
  const project = new Scratch({
    a: "new\n",
    ".linepin-x-0.old": "old\n",
    "sub/b": "new\n",
    "sub/.linepin-x-1.old": "old\n",
  });
  putRecord(
    project,
    ["a", "sub/b"].map(replaced),
    ["a", "sub/b"].map((name) => stampOf(project.path(name))),
  );
  return project;
}

test.each([
  ["root", ["next", "x", "--root", "sub"]],
  ["deny list", ["sub/next", "x", "--deny", "/a"]],
])("recovery keeps to the caller's %s, and leaves the rest to a later call", (_, args) => {
  const project = halfDone();
  expect(project.ok("write", ...args)).toContain("taken back");
  expect([project.text("a"), project.text("sub/b")]).toEqual(["new\n", "old\n"]);
  project.ok("write", "last", "x");
  expect(project.tree()).toEqual({ a: "old\n", "sub/b": "old\n", "sub/next": "x", last: "x" });
});

test("recovery removes the folders that the change made, though its portable lock is in them", () => {
  const project = new Scratch({ "new/deep/a": "new\n" });
  const step = { target: "new/deep/a", staged: ".linepin-x-0.new", newFolders: ["new", "new/deep"] };
  putRecord(project, [step], [stampOf(project.path(step.target))]);
  project.command = fromSource("without-native-calls.ts");
  expect(project.ok("write", "next", "x")).toContain("taken back");
  expect(readdirSync(project.root)).toEqual(["next"]);
});

test("a record that came with the project touches nothing that linepin did not make", () => {
  const project = new Scratch({ a: "a\n", b: "b\n", ".git/HEAD": "x", ".linepin-x-5.old": "hook", secret: "x" });
  mkdirSync(project.path("empty"));
  writeFileSync(join(project.outside, "file"), "x");
  symlinkSync(project.outside, project.path("link"));
  const steps = [
    { target: "none", staged: "b" },
    { target: "link/file" },
    { target: ".git/HEAD" },
    { target: "secret" },
    { target: "moved", backup: "b" },
    { target: ".git/config", backup: ".linepin-x-5.old" },
    { target: "none", newFolders: ["empty"] },
  ];
  const stamps = steps.map(({ target }) => (existsSync(project.path(target)) ? stampOf(project.path(target)) : null));
  putRecord(project, steps, stamps);
  project.ok("edit", "a", "replace", "1", "x", "--deny", "secret");
  const names = ["b", "link/file", ".git/HEAD", "secret", "empty", ".git/config", "moved"];
  expect(names.filter((name) => existsSync(project.path(name)))).toEqual(names.slice(0, 5));
});

const CLONED = {
  "a record": { ".linepin.intent": '{"inode":"1","steps":[]}\n' },
  "other text under a record's name": { ".linepin.intent": "mine" },
  "a folder under a record's name": { ".linepin.intent/x": "mine" },
  "a temporary file": { ".linepin.tmp": "mine" },
  "a temporary folder": { ".linepin.tmp/x": "mine" },
  "a claim on the lock": { ".linepin.lock/1--x": "" },
};

test.each(Object.keys(CLONED))("%s that came with the project stays, and stops no change", (what) => {
  for (const command of [[BINARY], fromSource("without-native-calls.ts")]) {
    const project = new Scratch({ ...CLONED[what], a: "x\n", b: "x\n" });
    project.command = command;
    project.ok("edit", "a", "b", "--find", "x", "--replace", "y");
    project.ok("edit", "a", "replace", "1", "z");
    expect(project.tree()).toEqual({ ...CLONED[what], a: "z\n", b: "y\n" });
  }
});

test.if(process.geteuid?.() === 0)("undoing a deletion restores the owner", () => {
  const project = new Scratch({ a: "x\n" });
  chownSync(project.path("a"), 1234, 4321);
  project.ok("patch", "*** Begin Patch\n*** Delete File: a\n*** End Patch\n");
  project.ok("undo");
  expect(statSync(project.path("a"))).toMatchObject({ uid: 1234, gid: 4321 });
});

const canMount = Bun.which("unshare") !== null && Bun.spawnSync(["unshare", "--mount", "true"]).success;

test.if(canMount)("a file that is mounted by itself is refused in words", () => {
  const project = new Scratch({ a: "x\n", b: "x\n" });
  project.command = ["unshare", "--mount", "sh", "-c", 'mount --bind b a && exec "$0" "$@"', BINARY];
  expect(project.refused("io", "edit", "a", "replace", "1", "y").error).toContain("Mount its folder");
  expect(readdirSync(project.root).sort()).toEqual(["a", "b"]);
});
