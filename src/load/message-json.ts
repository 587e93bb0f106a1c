// Encodes the text of a message in protobuf JSON, and gives a fault its line.

import { InputError, lineAt } from "../base/problems.js";
import type { Types } from "../contract/types.js";
import { exampleToBytes } from "./proto-json/encode.js";
import { JsonFault, MAX_JSON_DEPTH, TOO_DEEP } from "./proto-json/fault.js";
import { readMessage } from "./proto-json/read.js";

export function encodeJson(types: Types, type: string, text: string, file: string): Uint8Array {
  const json = parseExactly(text, file);
  try {
    return exampleToBytes(types, type, readMessage({ types }, type, json, []));
  } catch (error) {
    if (!(error instanceof JsonFault)) throw error;
    const keys = error.path.filter((step) => typeof step === "string");
    const offset = keys.reduce(
      (from, key) => Math.max(from, text.indexOf(JSON.stringify(key), from)),
      0,
    );
    const where = error.path.length > 0 ? `At ${error.path.slice(0, 20).join(".")}: ` : "";
    throw new InputError([{ file, line: lineAt(text, offset), message: where + error.message }]);
  }
}

/** An escape, a quote, a bracket, or a whole number that `JSON.parse` may round. */
const TOKEN = /\\.|["[\]{}]|(?<![\d.eE+-])-?[1-9]\d{15,19}(?![\d.eE])/g;

/** The key of an object that stands in for such a number. No field has this name. */
const DIGITS = "\0digits";

/** `JSON.parse`, with a limit on depth, and with a `bigint` for each long whole number. */
function parseExactly(text: string, file: string): unknown {
  const fail = (offset: number, message: string): never => {
    throw new InputError([{ file, line: lineAt(text, offset), message }]);
  };
  let [marked, copied, depth, inString] = ["", 0, 0, false];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token === '"') inString = !inString;
    else if (inString || token[0] === "\\") continue;
    else if (token === "]" || token === "}") depth--;
    else if (token === "[" || token === "{") {
      if (++depth > MAX_JSON_DEPTH) fail(index, TOO_DEEP);
    } else {
      marked += text.slice(copied, index) + JSON.stringify({ [DIGITS]: token });
      copied = index + token.length;
    }
  }
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    const { message } = error as SyntaxError;
    const offset = Number(/position (\d+)/.exec(message)?.[1] ?? 0);
    fail(offset, `This is not valid JSON: ${message}. For encoded bytes, pass --binary.`);
  }
  if (copied === 0) return json;
  return JSON.parse(marked + text.slice(copied), (_, value) =>
    /^-?\d+$/.test(typeof value?.[DIGITS] === "string" ? value[DIGITS] : "")
      ? BigInt(value[DIGITS])
      : value,
  );
}
