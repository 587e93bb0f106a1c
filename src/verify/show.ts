// Messages on one short line, as the registry would have them.
import { type ExampleMessage, type ExampleValue, exampleToJson } from "../contract/examples.js";
import type { Types } from "../contract/types.js";
import { clipped } from "./lines.js";

const MAX_SHOWN = 500;

/** YAML's flow style. Text that could be taken for anything else is quoted. */
export function flow(value: ExampleValue): string {
  if (typeof value === "string")
    return /^(?!(true|false|null)$)[a-z][\w.-]*$/i.test(value) ? value : JSON.stringify(value);
  if (typeof value !== "object" || value === null) return String(value);
  if (Array.isArray(value)) return `[${value.map(flow).join(", ")}]`;
  const entries = Object.entries(value).map(([key, item]) => `${flow(key)}: ${flow(item)}`);
  return entries.length > 0 ? `{ ${entries.join(", ")} }` : "{}";
}

export function showMessage(types: Types, type: string, message: ExampleMessage): string {
  return clipped(flow(exampleToJson(types, type, message)), MAX_SHOWN);
}
