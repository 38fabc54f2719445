import { performer } from "../calls.ts";
import type { Field, Fields, FieldsOf } from "../commands/command.ts";
import type { Settings } from "../commands/settings.ts";
import { UsageError } from "../errors.ts";
import { checked } from "../input/check.ts";
import type { Answer } from "../render/answer.ts";
import type { Session } from "../session/session.ts";
import { quoted } from "../wording.ts";
import { FOREIGN } from "./answers.ts";

/** A vendor's tool, or one of its commands: from what the model sent to the answer. */
export type Action = (input: unknown, settings: Settings) => Promise<Answer>;

export const REQUIRED_PATH: Field = { type: "text", isRequired: true };
export const REQUIRED_CONTENT: Field = { type: "content", isRequired: true };

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function action<Input extends object, Result extends { notes: string[] }>(
  fields: FieldsOf<Input>,
  operate: (input: Input, session: Session) => Promise<Result>,
  render: (result: Result) => Answer,
): Action {
  const perform = performer(async () => operate, render);
  const shape = { fields: fields as Fields };
  return async (input, settings) => (await perform(checked(shape, input) as Input, settings, FOREIGN)).answer;
}

/** The action that the input names under `key`. */
export function chosenBy(key: string, actions: Readonly<Record<string, Action>>): Action {
  return (input, settings) => {
    const { [key]: name, ...rest } = isRecord(input) ? input : {};
    const chosen = typeof name === "string" && Object.hasOwn(actions, name) ? actions[name] : undefined;
    if (chosen) return chosen(rest, settings);
    const found = typeof name === "string" ? `, not ${quoted(name)}` : "";
    throw new UsageError(`The call needs a \`${key}\` that is one of ${Object.keys(actions).join(", ")}${found}.`);
  };
}
