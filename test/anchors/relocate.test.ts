import { expect, test } from "bun:test";
import { join } from "node:path";
import fc from "fast-check";
import { PROJECT } from "../../scripts/compile.ts";
import { sourceFilesIn } from "../../scripts/drift/corpus.ts";
import { runDrift, totalOf } from "../../scripts/drift/trial.ts";
import { Lines, occurrences } from "../../src/anchors/context.ts";
import { LookAlikes } from "../../src/anchors/look-alikes.ts";
import { Relocator } from "../../src/anchors/relocate.ts";
import { allowSlowMachines } from "../support/project.ts";

allowSlowMachines();

const hashes = (values) => ({ exact: Uint32Array.from(values), loose: Uint32Array.from(values) });
const locate = (old, now, line) => new Relocator(hashes(old), hashes(now)).locate({ from: line, to: line });
const twinsOnly = fc.array(fc.nat(2), { minLength: 1, maxLength: 30 });

test("the linear search for a block agrees with a plain one", () => {
  fc.assert(
    fc.property(twinsOnly, twinsOnly, fc.nat(), (old, now, place) => {
      const at = place % old.length;
      const edged = (values, index) => (index === -1 || index === values.length ? "edge" : values[index]);
      const context = (found, step) => {
        let length = 0;
        const pair = () => [edged(old, at + step * (length + 1)), edged(now, found + step * (length + 1))];
        while (pair()[0] !== undefined && pair()[0] === pair()[1]) length++;
        return length;
      };
      const expected = [...now.keys()]
        .filter((index) => now[index] === old[at])
        .map((index) => ({ at: index, above: context(index, -1), below: context(index, 1) }));
      expect(occurrences(new Lines(Uint32Array.from(now)), new Lines(Uint32Array.from(old)), at, 1)).toEqual(expected);
    }),
  );
});

test("looking a block up agrees with scanning for it", () => {
  fc.assert(
    fc.property(twinsOnly, twinsOnly, fc.nat(), (first, second, place) => {
      const [old, now] = [first, second].map((values) => Uint32Array.from([0, ...values, 0]));
      const at = 1 + (place % first.length);
      for (const text of [now, old]) {
        const scanned = occurrences(Lines.of(text), Lines.of(old), at, 1);
        expect(new LookAlikes(text, old).find(at, 1, 1)).toEqual(
          scanned.filter(({ above, below }) => above + below > 0),
        );
      }
    }),
  );
});

test("new lines put anywhere never send a line to one of its twins", () => {
  fc.assert(
    fc.property(twinsOnly, fc.nat(), fc.nat(), (old, place, target) => {
      const [at, line] = [place % (old.length + 1), (target % old.length) + 1];
      const placement = locate(old, old.toSpliced(at, 0, 100, 101), line);
      expect(placement.kind).not.toBe("gone");
      if (placement.kind === "found") expect(placement.line).toBe(line > at ? line + 2 : line);
    }),
  );
});

test("a line without a twin is found wherever it goes", () => {
  fc.assert(
    fc.property(twinsOnly, twinsOnly, fc.nat(), (old, now, place) => {
      const at = place % now.length;
      expect(locate([...old, 7], now.toSpliced(at, 0, 7), old.length + 1)).toEqual({ kind: "found", line: at + 1 });
    }),
  );
});

test.each(["hashes", "tags"])(
  "a small drift run by %s has no wrong edit, where the plain check has some",
  async (form) => {
    const corpus = ["diff/libesm", "iconv-lite/lib", "iconv-lite/encodings"].flatMap((folder) =>
      sourceFilesIn(join(PROJECT, "node_modules", folder)),
    );
    const total = totalOf((await runDrift([corpus], 150, 1, { brief: form === "tags" })).values());
    expect(total.wrongSeeds).toEqual([]);
    expect(total.plain.wrong).toBeGreaterThan(0);
    expect(total.linepin.landed / total.intact).toBeGreaterThan(0.95);
  },
);
