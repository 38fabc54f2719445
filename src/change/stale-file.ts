import { StaleFileError } from "../errors.ts";
import { flag, ours, say } from "../phrase.ts";
import type { OpenFile, Session } from "../session/session.ts";
import { VersionChain } from "../state/version-chain.ts";
import { quoted } from "../wording.ts";

/** @throws StaleFileError where a file that is replaced, deleted or moved has a change that the agent has not seen. */
export function refuseStale(session: Session, { path, source }: OpenFile, consequence: string): void {
  const chain = new VersionChain(session.agent, path.real);
  const baseline = session.store.read((database) => chain.load(database))?.version.baseline ?? null;
  if (baseline === null || baseline === source.identity()) return;
  throw new StaleFileError(
    say`${quoted(path.name)} has changed since you last read or wrote it, and ${consequence}. Read it again first${ours(say`, or add ${flag("force")}`)}.`,
    { path: path.name },
  );
}
