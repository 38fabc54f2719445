import { run } from "./cli/run.ts";
import { HELPER_ARGUMENT } from "./search/helper-protocol.ts";

const args = process.argv.slice(2);
if (args[0] === HELPER_ARGUMENT) {
  await (await import("./search/helper-main.ts")).serveSearches();
} else {
  const isApplyPatch = /(^|[\\/])apply_?patch(\.exe)?$/.test(process.argv0);
  // Output is written synchronously, so nothing is left to wait for.
  process.exit(await run(isApplyPatch ? ["patch", ...args] : args));
}
