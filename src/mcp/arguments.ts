import { UsageError } from "../errors.ts";
import { closest } from "../text/closest.ts";
import { type Property, TOOLS, type Tool } from "./tools.ts";

const SERVER_SETTINGS = ["root", "deny", "read_only"];
const KINDS: Record<Property["type"], string> = {
  string: "a string",
  integer: "a whole number",
  boolean: "true or false",
  array: "an array",
  object: "an object",
};
const PROPERTIES = new Map(Object.values(TOOLS).flatMap(({ properties }) => Object.entries(properties)));
/** A flag in prose, with the value that a hint gives it. */
const FLAG = /(?<=^|[ (])--([a-z]+(?:-[a-z]+)*)(?: (\d[\d,-]*(?<!,)))?/g;

/** Makes the hints in an answer name arguments, not flags. */
export function asArguments(prose: string): string {
  return prose.replace(FLAG, (typed, flag: string, value: string | undefined) => {
    const name = flag.replaceAll("-", "_");
    const type = PROPERTIES.get(name)?.type;
    if (type === undefined) return typed;
    if (value !== undefined) return `${name}=${type === "string" ? `"${value}"` : value}`;
    return type === "boolean" ? `${name}=true` : `\`${name}\``;
  });
}

function parsedArray(value: unknown): unknown[] | undefined {
  if (Array.isArray(value)) return value;
  if (typeof value !== "string" || !/^\s*\[\s*"/.test(value)) return undefined;
  try {
    return JSON.parse(value);
  } catch {
    return undefined;
  }
}

/** Hosts and models are loose with types. Gives undefined for a value that cannot be meant as this argument. */
function coerced(tool: Tool, name: string, type: Property["type"], value: unknown): unknown {
  const strings = (array: unknown[] | undefined): unknown =>
    array?.every((item) => typeof item === "string") ? array : undefined;
  if (name === "edits") return value;
  // Content that is a string stays one, even if it looks like an array.
  if (name === "content" && Array.isArray(value)) return "action" in tool.properties ? strings(value) : undefined;
  const takesSeveral = type === "array" || name === "glob" || (name === "path" && "paths" in tool.properties);
  const several = takesSeveral ? parsedArray(value) : undefined;
  if (several) return strings(several);
  if (type === "integer") return /^\d+$/.test(String(value).trim()) ? Number(value) : undefined;
  if (type === "boolean") return /^(true|false)$/i.test(String(value)) ? /true/i.test(String(value)) : undefined;
  return typeof value === "string" || typeof value === "number" ? String(value) : undefined;
}

/** Checks a call's arguments, and names them as the operation's input does. */
export function inputOf(tool: Tool, given: Record<string, unknown>): Record<string, unknown> {
  const input: Record<string, unknown> = {};
  for (const [name, value] of Object.entries(given)) {
    if (value === null) continue;
    const property = Object.hasOwn(tool.properties, name) ? tool.properties[name] : undefined;
    if (!property) throw unknownArgument(tool, name);
    const taken = coerced(tool, name, property.type, value);
    if (taken === undefined) throw new UsageError(`"${name}" must be ${KINDS[property.type]}.`);
    input[name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase())] = taken;
  }
  const missing = tool.required.find((name) => input[name] === undefined);
  if (missing) throw new UsageError(`"${missing}" is missing.`);
  if (input.paths !== undefined) input.path = [input.path ?? [], input.paths].flat();
  return input;
}

function unknownArgument({ properties }: Tool, name: string): UsageError {
  if (SERVER_SETTINGS.includes(name))
    return new UsageError(`"${name}" is set when the server starts, not by a call. Leave it out.`);
  const names = Object.keys(properties);
  const near = closest(name, names) ?? names.find((candidate) => name.includes(candidate));
  return new UsageError(
    `Unknown argument "${name}". ${near ? `Did you mean "${near}"?` : `This tool takes ${names.join(", ")}.`}`,
  );
}
