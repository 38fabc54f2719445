#!/usr/bin/env -S bun --no-env-file --config=/dev/null --tsconfig-override=/dev/null --no-install
// The package's command. The flags above keep the surrounding project's settings out.
// scripts/fit-command.js rewrites that line on Windows and under BusyBox.
// Bun runs no build script for a git dependency, so without the bundle this runs the source.
const bundle = `${import.meta.dir}/../dist/package/main.js`;
await import(Bun.file(bundle).size > 0 ? bundle : "./main.ts");
