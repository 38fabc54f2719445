import { restyle, transcode } from "../edit/restyle.ts";
import { UsageError } from "../errors.ts";
import { Spool } from "../fs/spool.ts";
import { UTF8 } from "../text/encoding.ts";
import { type ByteSource, memorySource, readBytes, wholeOf } from "../text/source.ts";
import { TextFile } from "../text/text-file.ts";
import { transact } from "./change/transaction.ts";
import { Session } from "./session.ts";
import type { ChangeResult, Settings, WriteInput } from "./types.ts";

const PREVIEW_BYTES = 256;

export async function write(input: WriteInput, settings: Settings): Promise<ChangeResult> {
  if (input.path === undefined || input.content === undefined) throw new UsageError("write needs a path and content.");
  using session = await Session.open(settings, input.encoding);
  // A refusal should not wait for the end of a long input.
  session.project.resolveForChange(input.path);
  using received = new Spool();
  using converted = new Spool();
  const given = await sourceOf(input.content, received);

  return await transact(session, [input.path], input, (pathOf) => {
    const to = pathOf(input.path);
    const from = to.stats && session.open(to);
    const pieces = input.raw ? undefined : conversion(session, given, to.name, from?.text);
    for (const piece of pieces ?? []) converted.append(piece);
    const splice = { offset: 0, length: from?.source.size ?? 0, insert: wholeOf(pieces ? converted : given) };
    const preview = readBytes(given, 0, Math.min(given.size, PREVIEW_BYTES))
      .toString()
      .replace(/^\ufeff/, "");
    return {
      changes: [{ from, to, splices: [splice], kind: "Write", edits: 1, preview, showsLines: false }],
      notes: [],
    };
  });
}

async function sourceOf(content: WriteInput["content"], spool: Spool): Promise<ByteSource> {
  if (typeof content === "string") return memorySource(UTF8.encode(content));
  if (content instanceof Uint8Array) return memorySource(content);
  for await (const piece of content) spool.append(piece);
  return spool;
}

/** The content in the habits of the file that it replaces, or undefined where it goes in as given. */
function conversion(
  session: Session,
  given: ByteSource,
  name: string,
  old: TextFile | undefined,
): Iterable<Uint8Array> | undefined {
  // Binary content, and content that is UTF-16 already, would only be damaged.
  if (TextFile.openIfText(name, given)?.format.encoding !== UTF8) return undefined;
  if (old && old.size > 0) return restyle(given, old);
  return session.encoding && session.encoding !== UTF8 ? transcode(given, name, session.encoding) : undefined;
}
