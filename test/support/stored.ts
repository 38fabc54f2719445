import fc from "fast-check";
import { edit, undo } from "../../src/index.ts";

const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");

/** U+FFFD in a model's text stands for a stray byte. */
function withStrayBytes(text) {
  const parts = text.split("\ufffd").map((part) => Buffer.from(part));
  return Buffer.concat(parts.flatMap((part, index) => (index === 0 ? [part] : [Buffer.of(0xff), part])));
}

/** The ways to store text, each with characters beyond ASCII that it can hold. */
export const STORES = {
  utf8: { bytesOf: (text) => Buffer.from(text), extra: ["é", "€", "😀"] },
  marked: { bytesOf: (text) => Buffer.from(`\ufeff${text}`), extra: ["é", "€", "😀"] },
  utf16le: { bytesOf: utf16, extra: ["é", "\u0a0d", "😀"] },
  utf16be: { bytesOf: (text) => utf16(text).swap16(), extra: ["é", "\u0d0a", "😀"] },
  named: { bytesOf: (text) => Buffer.from(text, "latin1"), extra: ["é", "ß"], encoding: "windows-1252" },
  stray: { bytesOf: withStrayBytes, extra: ["é", "\ufffd", "😀"] },
};

/** A file as a model: its lines, their endings, and whether the last ending is missing. */
export function models(storeNames, textsOf, endingSets = [["\n"], ["\r\n"], ["\r"], ["\n", "\r\n"]]) {
  return fc.tuple(fc.constantFrom(...storeNames), fc.constantFrom(...endingSets)).chain(([store, endings]) =>
    fc
      .record({
        lines: fc.array(fc.record({ text: textsOf(STORES[store].extra), ending: fc.constantFrom(...endings) }), {
          minLength: 2,
          maxLength: 8,
        }),
        isOpen: fc.boolean(),
      })
      .map(({ lines, isOpen }) => ({ store, lines, isOpen: isOpen && lines.at(-1).text !== "" })),
  );
}

export function bytesOf({ store, lines, isOpen }) {
  const text = lines.map((line, index) => line.text + (isOpen && index === lines.length - 1 ? "" : line.ending));
  return STORES[store].bytesOf(text.join(""));
}

/** Runs an edit on these files. Gives their bytes after it, and again after its undo. */
export async function editedAndUndone(project, files, input) {
  for (const [name, bytes] of Object.entries(files)) project.put(name, bytes);
  const all = () => Object.fromEntries(Object.keys(files).map((name) => [name, project.bytes(name)]));
  const result = await edit(input, project.settings);
  const edited = all();
  if (result.files.some(({ action }) => action !== "unchanged")) await undo({}, project.settings);
  return { result, edited, undone: all() };
}
