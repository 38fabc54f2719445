import type { Random } from "../random.ts";
import type { Line, Model } from "./model.ts";

export interface Scene {
  model: Model;
  random: Random;
  /** Where the target was read, and how many lines it has. */
  at: number;
  size: number;
  /** Real lines to add: half the time from this same file, so that they bring twins. */
  fresh(most: number, byCaller?: boolean): string[];
  /** Makes an edit as the caller, through linepin. */
  ownEdit(at: number, removed: number, texts: string[]): Promise<void>;
}

export type Change = (scene: Scene) => void | Promise<void>;

const NEAR = 3;

/** The target with up to eight lines on each side. */
function blockAround({ model, random, at, size }: Scene): { from: number; count: number } {
  const from = Math.max(0, at - random.between(0, 8));
  return { from, count: Math.min(model.lines.length, at + size + random.between(0, 8)) - from };
}

function linesAround(scene: Scene): Line[] {
  const { from, count } = blockAround(scene);
  return scene.model.lines.slice(from, from + count);
}

function changeAnywhere({ model, random, fresh }: Scene): void {
  const at = random.between(0, model.lines.length - 1);
  const kind = random.pick(["insert", "remove", "alter"]);
  if (kind === "insert") model.insertTexts(at, fresh(8));
  else if (kind === "remove") model.remove(at, random.between(1, 5));
  else (model.lines[at] as Line).text += " // changed";
}

const FORMAT_RULES: readonly ((text: string) => string)[] = [
  (text) => text.replace(/^(?: {2})+/, (indentation) => " ".repeat(indentation.length / 2)),
  (text) => text.replace(/^(?: {4})+/, (indentation) => "\t".repeat(indentation.length / 4)),
  (text) => text.replaceAll("'", '"'),
  (text) => text.replace(/;$/, ""),
  (text) => text.replaceAll(", ", ","),
  (text) => text.trimEnd(),
];

function format({ model, random }: Scene): void {
  const rules = [random.pick(FORMAT_RULES), random.pick(FORMAT_RULES)];
  for (const line of model.lines) line.text = rules.reduce((text, rule) => rule(text), line.text);
  for (const [index, line] of [...model.lines.entries()].reverse()) {
    const wrapAt = line.text.length > 80 ? line.text.lastIndexOf(" ", 80) : -1;
    if (wrapAt < 40) continue;
    const rest = `    ${line.text.slice(wrapAt + 1)}`;
    line.text = line.text.slice(0, wrapAt);
    model.insertTexts(index + 1, [rest]);
  }
}

/** The caller's own edits, each with that chance of someone else's change before it and after the last. */
function chain(length: number, othersChance = 0.3): Change {
  return async (scene) => {
    const { model, random, fresh } = scene;
    for (let step = 0; step < length; step++) {
      if (random.chance(othersChance)) changeAnywhere(scene);
      const target = model.targetAt;
      const near = target !== undefined && random.chance(0.2) ? target + random.between(-12, 12) : undefined;
      const at = Math.min(model.lines.length - 3, Math.max(0, near ?? random.between(0, model.lines.length)));
      const removed = random.between(0, 3);
      // Its own new lines are new: one that it wrote back unchanged would still be the same line.
      const old = model.lines.slice(at, at + removed).map(({ text }) => text);
      const texts = removed > 0 && random.chance(0.3) ? [] : fresh(6, true).filter((text) => !old.includes(text));
      await scene.ownEdit(at, removed, texts);
    }
    if (random.chance(othersChance)) changeAnywhere(scene);
  };
}

/** What happens to a file between the read and the edit. */
export const CHANGES: Record<string, Change> = {
  "lines inserted above": ({ model, random, at, fresh }) => model.insertTexts(random.between(0, at), fresh(20)),
  "lines deleted above": ({ model, random, at }) => {
    const from = random.between(0, at - 1);
    model.remove(from, Math.min(at - from, random.between(1, 20)));
  },
  "lines inserted close by": ({ model, random, at, size, fresh }) =>
    model.insertTexts(Math.max(0, at + random.between(-NEAR, size + NEAR)), fresh(6)),
  "lines deleted close by": ({ model, random, at, size }) => {
    const count = random.between(1, 4);
    const gap = random.between(0, NEAR);
    model.remove(random.chance(0.5) ? Math.max(0, at - gap - count) : at + size + gap, count);
  },
  "scattered changes": (scene) => {
    for (let count = scene.random.between(3, 15); count > 0; count--) changeAnywhere(scene);
  },
  "block moved": (scene) => {
    const { model, random } = scene;
    const { from, count } = blockAround(scene);
    const block = model.remove(from, count);
    model.insert(random.between(0, model.lines.length), block);
  },
  "block copied": (scene) => {
    const { model, random } = scene;
    const { from, count } = blockAround(scene);
    const place = random.between(0, model.lines.length - count);
    const texts = model.lines.slice(from, from + count).map(({ text }) => text);
    model.insertTexts(place <= from ? place : place + count, texts);
  },
  "block deleted": (scene) => {
    const { from, count } = blockAround(scene);
    scene.model.remove(from, count);
  },
  "block re-indented": (scene) => {
    const indentation = scene.random.pick(["  ", "    ", "\t"]);
    for (const line of linesAround(scene)) if (line.text !== "") line.text = indentation + line.text;
  },
  "block rewritten": (scene) => {
    for (const line of linesAround(scene)) {
      if (scene.random.chance(0.5)) line.text = line.text.replace(/[A-Za-z]\w*/, (word) => `${word}2`);
    }
  },
  "a formatter's pass": format,
  "20 own edits alone": chain(20, 0),
  "1 own edit, mixed": chain(1),
  "5 own edits, mixed": chain(5),
  "20 own edits, mixed": chain(20),
};
