import type { Position, Target } from "../requests/target.ts";
import { anchorHolds } from "../text/anchor.ts";
import type { LineSpan } from "../text/sorted.ts";
import type { TextFile } from "../text/text-file.ts";
import { Carrier, type Fate, spanAt } from "./carry.ts";
import { Explainer, type Refusal } from "./explain.ts";
import { unseenLines } from "./interior.ts";
import { readingsOf } from "./readings.ts";
import { RunIndex } from "./run-index.ts";
import { scanFor } from "./scan.ts";
import { ageOf } from "./tagged.ts";
import { type History, type Version, wasShown } from "./version.ts";

/** A refusal is explained on demand: an answer may have room for only a few of a batch's failures. */
export type Resolution = { kind: "found"; span: LineSpan } | { kind: "refused"; explain(): Refusal };

interface Pending {
  target: Target;
  fates: Fate[];
  mayBeOlder: boolean;
  /** One line has no inside, and a range that the ledger knows nothing of gets the plain check. */
  checksInside: boolean;
}

/** Says which lines of `file` each target means, given what its caller was shown. */
export function resolveTargets(file: TextFile, history: History, targets: readonly Target[]): Resolution[] {
  const resolver = new Resolver(file, history);
  const pending = targets.map((target) => resolver.follow(target));
  const searches = pending.flatMap(({ fates }) => fates.filter((fate) => fate.kind === "sought"));
  const placements = scanFor(file, searches);
  const found = new Map<Fate, Fate>(
    searches.map((fate, index) => {
      const placement = placements[index];
      const origin = { age: fate.age, line: fate.span.from };
      if (placement?.kind === "found")
        return [fate, { kind: "found", span: spanAt(placement.line, fate.span), origin }];
      const candidates =
        placement?.kind === "unsure" ? placement.candidates.map((line) => spanAt(line, fate.span)) : [];
      const cause = placement?.kind === "gone" ? "other" : "untracked";
      return [fate, { kind: "lost", age: 0, span: fate.span, candidates, cause }];
    }),
  );
  return pending.map((one) => resolver.decide({ ...one, fates: one.fates.map((fate) => found.get(fate) ?? fate) }));
}

function showedAnchor(version: Version, anchor: Position): boolean {
  return anchor.hash !== undefined && version.snapshot.holds(anchor) && wasShown(version, anchor.line);
}

class Resolver {
  readonly #carrier: Carrier;
  readonly #explainer: Explainer;

  constructor(
    private readonly file: TextFile,
    private readonly history: History,
  ) {
    this.#carrier = new Carrier(history);
    this.#explainer = new Explainer(file, history, this.#carrier);
  }

  /** Each pairing of a reading of the start with one of the end is something the caller may have meant. */
  follow(target: Target): Pending {
    const start = this.#readings(target.start);
    const end = target.start === target.end ? start : this.#readings(target.end);
    const pairs = start.ages.flatMap((startAge) =>
      (start === end ? [startAge] : end.ages).map((endAge) => [startAge, endAge] as const),
    );
    const { line: from } = target.start;
    const { line: to } = target.end;
    return {
      target,
      fates: pairs.flatMap(
        ([startAge, endAge]) =>
          this.#asSentAgain(target, startAge, endAge) ?? this.#followPair(from, startAge, to, endAge),
      ),
      mayBeOlder: start.mayBeOlder || end.mayBeOlder,
      checksInside: start !== end && (start.known || end.known),
    };
  }

  /** A bare number, and an anchor that the ledger does not know but that passes the plain check, mean the present. */
  #readings({ line, hash, identity }: Position): { ages: number[]; mayBeOlder: boolean; known: boolean } {
    if (identity !== undefined) return { ages: this.#taggedAges(line, identity), mayBeOlder: false, known: true };
    if (hash === undefined) return { ages: [0], mayBeOlder: false, known: false };
    const { ages, mayBeOlder } = readingsOf(this.history, { line, hash });
    if (ages.length > 0) return { ages, mayBeOlder, known: true };
    return { ages: anchorHolds(this.file, { line, hash }) ? [0] : [], mayBeOlder, known: false };
  }

  /** An old tag may come with a number that its version never had, and then there is no line to follow. */
  #taggedAges(line: number, identity: string): number[] {
    const age = ageOf(this.history, identity);
    if (age === undefined) return [];
    const lineCount = this.history.at(age)?.snapshot.whole?.exact.length ?? Number.POSITIVE_INFINITY;
    return age > 0 && line > lineCount ? [] : [age];
  }

  /**
   * A refusal renews the end of a range that kept its number, and shows the other under a new one. A caller
   * that sends the old pair again has not taken that in, so the range still means what it meant.
   */
  #asSentAgain({ start, end }: Target, startAge: number, endAge: number): Fate[] | undefined {
    if (start.line > end.line) return undefined;
    const [newer, older] = [Math.min(startAge, endAge), Math.max(startAge, endAge)];
    const [old, renewed] = [this.history.at(older), this.history.at(newer)];
    if (newer === older || !old || !renewed || !showedAnchor(old, start) || !showedAnchor(old, end)) return undefined;
    const { line } = older === startAge ? start : end;
    const moved = this.#carrier.carry(older, { from: line, to: line }, newer);
    if (moved.kind !== "found" || !wasShown(renewed, moved.span.from)) return undefined;
    const whole = this.#carrier.carry(older, { from: start.line, to: end.line });
    return whole.kind === "lost" ? [whole] : undefined;
  }

  /** Brings both ends to the newer of their versions, then carries them as one block, so that its inside is checked. */
  #followPair(from: number, fromAge: number, to: number, toAge: number): Fate[] {
    const age = Math.min(fromAge, toAge);
    const start = this.#carrier.carry(fromAge, { from, to: from }, age);
    const end = this.#carrier.carry(toAge, { from: to, to }, age);
    if (start.kind !== "found" || end.kind !== "found") {
      const failed = start.kind === "found" ? end : start;
      return [
        failed.kind === "lost"
          ? { ...failed, candidates: [] }
          : { kind: "lost", age: 0, span: { from, to }, candidates: [], cause: "untracked" },
      ];
    }
    const span = { from: start.span.from, to: end.span.to };
    if (span.from <= span.to) return [this.#carrier.carry(age, span)];
    return fromAge === toAge ? [{ kind: "found", span }] : [];
  }

  decide({ target, fates, mayBeOlder, checksInside }: Pending): Resolution {
    const lost = fates.filter((fate) => fate.kind === "lost");
    const spans = [
      ...fates.flatMap((fate) => (fate.kind === "found" ? [fate.span] : [])),
      ...lost.flatMap((fate) => fate.candidates),
    ];
    const candidates = [...new Map(spans.map((span) => [`${span.from},${span.to}`, span])).values()].sort(
      (a, b) => a.from - b.from,
    );
    const [span] = candidates;
    const refused = (explain: () => Refusal): Resolution => ({ kind: "refused", explain });
    if (!span) {
      const [last] = lost;
      return refused(() => (last ? this.#explainer.lost(last) : this.#explainer.unknown(target)));
    }
    if (candidates.length > 1 || lost.length > 0 || (mayBeOlder && this.#hasTwin(span))) {
      return refused(() => ({ kind: "ambiguous", candidates, mayBeGone: lost.length > 0 || mayBeOlder }));
    }
    // A range that starts at 0, ends before it starts, or ends past the file's end is the caller's to refuse.
    const hasInside = checksInside && span.from > 0 && span.from <= span.to && this.file.hasLine(span.to);
    const origins = fates.flatMap((fate) => (fate.kind === "found" && fate.origin) || []);
    const unseen = hasInside ? unseenLines(this.history, span, origins) : [];
    if (unseen.length > 0) return refused(() => ({ kind: "unseen", span, unseen }));
    return { kind: "found", span };
  }

  #hasTwin({ from, to }: LineSpan): boolean {
    const hashes = this.history.at(0)?.snapshot.whole?.exact;
    const isRepeated = (line: number): boolean =>
      !hashes || RunIndex.of(hashes).onlyPlaceOf(hashes.subarray(line - 1, line)) === undefined;
    return isRepeated(from) || isRepeated(to);
  }
}
