/** A compiled search. It is plain data, so that it can be sent to the helper process. */
export interface Pattern {
  /** Matches within one line. */
  source: string;
  flags: string;
  /** Every matching line holds one text from each of these lists. The most telling list comes first. */
  required: string[][];
  /** Up to this length, matching a line is sure to end soon. */
  safeLength: number;
  /** Whether one hit in a file is enough. */
  stopsAtFirst?: boolean;
}
