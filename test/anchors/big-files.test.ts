import { expect, test } from "bun:test";
import fc from "fast-check";
import { scanFor } from "../../src/anchors/scan.ts";
import { Snapshot } from "../../src/anchors/snapshot.ts";
import { allowSlowMachines } from "../support/project.ts";
import { fileOf } from "../support/texts.ts";

allowSlowMachines();

/** Every third line is a `}`. */
const section = (name, count = 300) =>
  Array.from({ length: count }, (_, index) => (index % 3 === 2 ? "}" : `${name} ${index}`));
const [HOME, FAR] = [section("home"), section("far", 30_000)];
/** The indexes in `HOME` of a `}` and of a line without a twin there. */
const [BRACE, RARE] = [149, 150];

/** Where the line with this index went, if only it was shown, and the file counts as big. */
function follow(before, after, index) {
  const [old, now] = [before, after].map((lines) => fileOf(`${lines.join("\n")}\n`));
  const span = { from: index + 1, to: index + 1 };
  const window = new Snapshot(false, [], old.size).including(old, [span]).windowAround(span);
  const [placement] = scanFor(now, [{ span, window, fileBytes: old.size }]);
  return placement.kind === "found" ? placement.line - 1 : "refused";
}

const changedAround = (lines, index) => lines.with(index - 3, "theirs").with(index + 3, "theirs too");

test("a target is followed through changes on both its sides", () => {
  expect(follow(HOME, ["top", ...changedAround(HOME, BRACE)], BRACE)).toBe(BRACE + 1);
});

test("a copy that was never shown does not take a target whose surroundings changed", () => {
  const after = [...changedAround(HOME, RARE), ...FAR, ...HOME];
  expect(follow([...HOME, ...FAR, ...HOME], after, RARE)).toBe("refused");
});

test("the file's size tells a target from a copy far away", () => {
  const before = [...HOME, ...FAR, ...HOME];
  expect(follow(before, ["top", ...before], BRACE)).toBe(BRACE + 1);
});

test("a section that was deleted or rewritten leaves its target to no copy", () => {
  const alike = HOME.map((line, index) => (index % 10 === 3 ? `other ${index}` : line));
  for (const rest of [[...FAR, ...HOME], [...FAR, ...alike], alike]) {
    expect(follow([...HOME, ...rest], rest, RARE)).toBe("refused");
  }
  expect(follow([...HOME, ...FAR, ...alike], [...section("anew"), ...FAR, ...alike], RARE)).toBe("refused");
});

test("a few lines are followed far away only while the file's size shows that they moved", () => {
  const block = HOME.slice(BRACE - 3, BRACE + 3);
  const rest = [...HOME.toSpliced(BRACE - 3, 6), ...section("next"), "end"];
  const before = [...HOME, ...section("next"), "end"];
  expect(follow(before, [...rest, ...block], BRACE)).toBe(rest.length + 3);
  expect(follow([...before, ...block], [...rest, ...block], BRACE)).toBe("refused");
});

test("among any number of copies, a change near a target never sends it to another", () => {
  const change = fc.record({ offset: fc.integer({ min: -40, max: 40 }), removed: fc.nat(30), added: fc.nat(3) });
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 11 }), fc.nat(), change, (copies, which, { offset, removed, added }) => {
      const before = Array.from({ length: copies }, (_, copy) => [...HOME, ...section(`gap${copy}`)]).flat();
      const target = (which % copies) * 600 + RARE;
      const at = target + offset;
      const after = before.toSpliced(at, removed, ...Array(added).fill("new"));
      const truth = target < at ? target : target >= at + removed ? target - removed + added : "refused";
      expect([truth, "refused"]).toContain(follow(before, after, target));
    }),
    { numRuns: 150 },
  );
});
