// A Debian 13 in a folder, since Debian 12's Wine 8 cannot start Bun.
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { devDependencies } from "../../package.json";

export const CACHE: string = join(tmpdir(), "linepin-platforms");
export const DEBIAN: string = join(CACHE, "debian");
const PACKAGES = "wine wine64 musl busybox tcc git";
const ENVIRONMENT = ["HOME=/root", "LANG=C.UTF-8", "PATH=/usr/sbin:/usr/bin:/usr/lib/wine"];

function succeeds(command: string[]): boolean {
  return Bun.spawnSync(command, { stdio: ["ignore", "inherit", "inherit"] }).success;
}

function run(...command: string[]): void {
  if (!succeeds(command)) throw new Error(`This failed: ${command.join(" ")}`);
}

/** Runs a shell script in there. Its mounts and processes end with it. */
export function succeedsInDebian(script: string): boolean {
  const namespaces = ["unshare", "--mount", "--pid", "--kill-child", `--mount-proc=${DEBIAN}/proc`];
  // Its root must be a mount, for the tests that make mounts of their own.
  const enter = 'mount --rbind "$0" "$0"; mount --rbind /dev "$0/dev"; exec chroot "$0" "$@"';
  return succeeds([...namespaces, "sh", "-ec", enter, DEBIAN, "env", "-i", ...ENVIRONMENT, "sh", "-ec", script]);
}

export function runInDebian(script: string): void {
  if (!succeedsInDebian(script)) throw new Error(`This failed in ${DEBIAN}: ${script}`);
}

/** Runs a slow step, unless an earlier run finished it. */
export function once(step: string, work: () => void): void {
  const mark = join(CACHE, `${step}.done`);
  if (existsSync(mark)) return;
  work();
  writeFileSync(mark, "");
}

export function installDebian(): void {
  if (process.getuid?.() !== 0 || !Bun.which("apt-get") || process.arch !== "x64") {
    throw new Error("This needs chroot and apt-get. Run it as root on Debian for x64, as in a virtual machine.");
  }
  mkdirSync(CACHE, { recursive: true });
  once("debian", () => {
    if (!Bun.which("debootstrap")) run("sh", "-ec", "apt-get update; apt-get install -y debootstrap");
    rmSync(DEBIAN, { recursive: true, force: true });
    run("debootstrap", "--variant=minbase", "trixie", DEBIAN);
    runInDebian(`DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends ${PACKAGES}`);
  });
}

/** Installs the project's version of Bun for another platform. Gives its folder, as seen from in there. */
export function installBun(target: string): string {
  const prefix = `/opt/${target}`;
  const name = `@oven/${target}`;
  once(`${target}-${devDependencies.bun}`, () => {
    // Without --force, npm refuses a package for another platform.
    run("npm", "install", "--force", "--no-save", `--prefix=${DEBIAN}${prefix}`, `${name}@${devDependencies.bun}`);
  });
  return `${prefix}/node_modules/${name}/bin`;
}
