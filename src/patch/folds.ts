const TYPOGRAPHIC = /[\u00a0\u2002-\u200a\u2010-\u2015\u2018-\u201f\u202f\u205f\u2212\u3000]/g;

function asAscii(character: string): string {
  if (/[\u2010-\u2015\u2212]/.test(character)) return "-";
  if (/[\u2018-\u201b]/.test(character)) return "'";
  return /[\u201c-\u201f]/.test(character) ? '"' : " ";
}

export function loosest(text: string): string {
  return text.trim().replace(TYPOGRAPHIC, asAscii);
}

/** Ways to compare lines, the strictest first. A tier is an index into this. */
export const FOLDS: readonly ((text: string) => string)[] = [
  String,
  (text) => text.trimEnd(),
  (text) => text.trim(),
  loosest,
];
export const TIERS: readonly number[] = [...FOLDS.keys()];
