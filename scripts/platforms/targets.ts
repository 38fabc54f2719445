import { once, runInDebian } from "./debian.ts";

export interface Target {
  /** Bun's name for it. */
  build: string;
  binary: string;
  /** Gives the shell lines that run that platform's Bun, from the folder `bin`, with `args`. */
  script(bin: string, args: string): string;
}

const MUSL_LIBRARIES = "/usr/lib/x86_64-linux-musl";

export const TARGETS = {
  musl: {
    build: "bun-linux-x64-musl",
    binary: "linepin",
    script: (bin, args) => `
      cp /usr/lib/x86_64-linux-gnu/libstdc++.so.6 /usr/lib/x86_64-linux-gnu/libgcc_s.so.1 ${MUSL_LIBRARIES}
      tcc -shared -nostdlib -o ${MUSL_LIBRARIES}/ld-linux-x86-64.so.2 scripts/platforms/glibc-names.c
      mount --bind /usr/bin/busybox /usr/bin/env
      PATH=${bin}:$PATH bun ${args}`,
  },
  windows: {
    build: "bun-windows-x64",
    binary: "linepin.exe",
    script(bin, args) {
      once("wine", () => {
        // Without a screen, the graphics drivers write complaints into every program's stderr.
        runInDebian(
          String.raw`WINEDEBUG=-all wine64 reg add 'HKCU\Software\Wine\Drivers' /v Graphics /d null /f; wineserver -w`,
        );
      });
      return `
        rm -rf ~/.wine/drive_c/users/root/AppData/Local/Temp/linepin-*
        WINEDEBUG=-all WINEPATH=Z:${bin} wine64 ${bin}/bun.exe ${args}`;
    },
  },
} satisfies Record<string, Target>;

export type Platform = keyof typeof TARGETS;
