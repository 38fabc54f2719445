import { lineBefore } from "../text/hunks.ts";
import { Carrier } from "./carry.ts";
import { type History, newestAge, type Version, wasShown } from "./version.ts";

/** What a tag asks of one agent's history: which version it names, and whether a number was shown with it. */
export class TaggedHistory {
  readonly #carrier: Carrier;

  constructor(readonly history: History) {
    this.#carrier = new Carrier(history);
  }

  /** Content that came back is in the history more than once, so a number may have been shown with any of them. */
  showed(identity: string, line: number): boolean {
    const waiting: number[] = [];
    for (let age = 0, version = this.history.at(0); version; version = this.history.at(++age)) {
      if (version.identity === identity) waiting.push(age);
      if (!gaveNumber(version, line)) continue;
      if (waiting.splice(0).some((tagged) => this.#keptNumber(line, age, tagged))) return true;
    }
    return false;
  }

  /** The tag of the latest answer that gave all these numbers. */
  latestTagOf(lines: readonly number[]): string | undefined {
    const age = newestAge(this.history, (version) => lines.every((line) => gaveNumber(version, line)));
    return age === undefined ? undefined : this.history.at(age)?.tag;
  }

  #keptNumber(line: number, fromAge: number, toAge: number): boolean {
    const fate = this.#carrier.carry(fromAge, { from: line, to: line }, toAge);
    return fate.kind === "found" && fate.span.from === line;
  }
}

/** The age of the newest version with this identity. */
export function ageOf(history: History, identity: string): number | undefined {
  return newestAge(history, (version) => version.identity === identity);
}

/** An answer gives the numbers of the lines that it shows, and of those that its change wrote. */
function gaveNumber(version: Version, line: number): boolean {
  return (
    wasShown(version, line) || (version.hunks !== undefined && typeof lineBefore(version.hunks, line) !== "number")
  );
}
