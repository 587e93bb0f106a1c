import { RecordError } from "./record.js";
import { type NumberReader, numberIn } from "./stored-number.js";

export function isNull(value: unknown): boolean {
  return (
    value === undefined ||
    value === null ||
    value === "" ||
    value === "NULL" ||
    value === "null" ||
    value === "\\N"
  );
}

/** Like `parseWords`, where a number stands for the words that it announces. */
export function wordsIn(value: unknown, readNumber: NumberReader): string[] {
  const asText = (item: unknown): unknown => {
    if (typeof item !== "number") return item;
    // JSON.parse has already rounded a larger number, which changes its low bits.
    if (Number.isSafeInteger(item)) return String(item);
    throw new RecordError(`${item} is not an exact whole number. Put a large one in quotes.`);
  };
  return parseWords(Array.isArray(value) ? value.map(asText) : asText(value)).flatMap((item) => {
    const number = numberIn(item);
    return number === undefined ? item : readNumber(number);
  });
}

/** An array, or the text of a JSON array, a PostgreSQL array or a separated list. */
export function parseWords(value: unknown): string[] {
  if (isNull(value)) return [];
  if (Array.isArray(value) && value.every((word) => typeof word === "string")) return value;
  if (typeof value !== "string") throw new RecordError('"words" must be a list of strings.');
  // PostgreSQL writes an array's bounds before it, where the first is not 1.
  const text = value.trim().replace(/^\[-?\d+:-?\d+\]\s*=\s*(?=\{)/, "");
  const closer = { "[": "]", "{": "}" }[text.charAt(0)];
  if (closer === undefined)
    return text
      .split(/[\s,;|]+/)
      .map((word) => word.replace(/^(["'])(.*)\1$/, "$2"))
      .filter(Boolean);
  const items = /\s*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|([^\s,"'[\]{}]+))\s*(?:,|$)/gy;
  const inner = text.slice(1, -1).trim();
  const found = [...inner.matchAll(items)];
  if (
    !text.endsWith(closer) ||
    found.reduce((length, [match]) => length + match.length, 0) < inner.length
  ) {
    throw new RecordError(`The list of words is cut short or broken: ${text.slice(0, 60)}`);
  }
  return found.flatMap(([, double, single, bare]) => {
    if (double === undefined) return bare === "NULL" ? [] : [single ?? bare ?? ""];
    return double.replace(
      /\\(?:u([\da-f]{4})|(.))/gi,
      (_, code, character) => character ?? String.fromCharCode(Number.parseInt(code, 16)),
    );
  });
}
