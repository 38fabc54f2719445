/** The first of the longest texts, or "" if there is none. It is the best one to look for in place of them all. */
export function longestOf(texts: readonly string[]): string {
  return texts.reduce((longest, text) => (text.length > longest.length ? text : longest), "");
}
