import { MAX_COPY_BYTES, MAX_UNDO_BYTES } from "../limits.ts";
import type { Session } from "../session/session.ts";
import { type Copy, copiesLeadTo } from "../state/copies.ts";
import { addedBytes, replacesAll } from "../state/undo-record.ts";
import { readBytes } from "../text/source.ts";
import type { Outcome } from "./outcome.ts";

/** For each file of a change, what lets `diff` and a forced undo see it after someone else has changed it. */
export function copiesOf({ store, agent }: Session, outcomes: readonly Outcome[]): (Copy | undefined)[] {
  let room = MAX_UNDO_BYTES;
  const copyOf = ({ from, to, type, content }: Outcome): Copy | undefined => {
    if (!to || type === "directory" || room < 0 || Math.max(content.size, content.base.size) > MAX_COPY_BYTES) {
      return undefined;
    }
    const isKnown =
      !from ||
      replacesAll(content) ||
      store.read((database) => copiesLeadTo(database, agent, from.path.real, from.source.digest()));
    const copy = { before: isKnown ? null : readBytes(content.base, 0, content.base.size), added: addedBytes(content) };
    room -= (copy.before?.length ?? 0) + copy.added.length;
    return copy;
  };
  return outcomes.length === 1 ? outcomes.map(copyOf) : store.readTogether(() => outcomes.map(copyOf));
}
