// A message names arguments as data, since each front end spells them its own way: `--dry-run` on the command line is
// `dry_run=true` to the server. The caller's own text is never looked at again.

/** An argument of a call, by its field's name. `true` is a flag that is set. */
export interface Argument {
  field: string;
  value?: string | number | true;
}

export type Spelling = (argument: Argument) => string;

export class Phrase {
  constructor(readonly pieces: readonly (string | Argument)[]) {}

  toString(): string {
    return spelled(this);
  }
}

/** linepin's own prose. */
export type Words = string | Phrase;

/** A template for words that hold other words, such as those of `flag` and `argument`. */
export function say(strings: TemplateStringsArray, ...values: (Words | number)[]): Phrase {
  return new Phrase(
    strings.flatMap((text, index) => {
      const value = values[index] ?? "";
      return value instanceof Phrase ? [text, ...value.pieces] : [`${text}${value}`];
    }),
  );
}

export function flag(field: string): Phrase {
  return new Phrase([{ field, value: true }]);
}

export function argument(field: string, value?: string | number): Phrase {
  return new Phrase([{ field, value }]);
}

export function joined(items: readonly Words[], separator: string): Phrase {
  return new Phrase(items.flatMap((item, index) => say`${index > 0 ? separator : ""}${item}`.pieces));
}

/** `dryRun` as `dry-run` or `dry_run`. */
export function separated(field: string, separator: "-" | "_"): string {
  return field.replace(/[A-Z]/g, (letter) => separator + letter.toLowerCase());
}

export const AS_FLAGS: Spelling = ({ field, value }) => {
  const name = `--${separated(field, "-")}`;
  if (value === undefined || value === true) return name;
  return /^[\w./,:@-]+$/.test(`${value}`) ? `${name} ${value}` : `${name} '${value}'`;
};

export const AS_ARGUMENTS: Spelling = ({ field, value }) => {
  const name = separated(field, "_");
  return value === undefined ? `\`${name}\`` : `${name}=${JSON.stringify(value)}`;
};

export function spelled(words: Words, spelling: Spelling = AS_FLAGS): string {
  if (typeof words === "string") return words;
  return words.pieces.map((piece) => (typeof piece === "string" ? piece : spelling(piece))).join("");
}
