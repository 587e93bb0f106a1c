// A field's rules for protovalidate or protoc-gen-validate, as lines such as `uint32.lte = 8`.
// Text and descriptors must give the same lines, however the option was written.
import { isUtf8 } from "node:buffer";

/** The options that hold a field's rules, with their numbers in `FieldOptions`. */
export const RULE_OPTIONS = { "buf.validate.field": 1159, "validate.rules": 1071 };

/** One value in such an option. A string is its bytes, and a message is `{}`, beside its members. */
export interface RuleValue {
  path: string[];
  value: string | Buffer;
}

/** These reject nothing. A descriptor leaves out the zeros of a `Duration` or a `Timestamp`. */
const IDLE = /(^|\.)(cel\.(id|message) = |example[. ]|(seconds|nanos) = 0$)/;

/** Sorted, or nothing where there are none. */
export function ruleLines(values: RuleValue[]): string[] | undefined {
  const lines = values
    .filter(({ path }) => path.length > 0)
    .map((each) => ({ name: each.path.join("."), value: spellValue(each) }))
    .filter(({ name, value }) => !IDLE.test(`${name} = ${value}`.replace(/".*/, "")));
  // `duration.gt = {}` is a rule, but says nothing beside `duration.gt.seconds = 5`.
  const kept = lines
    .filter(({ name, value }) => value !== "{}" || /\.(const|[gl]te?|in|not_in|within)$/.test(name))
    .filter(({ name }) => !lines.some((other) => other.name.startsWith(`${name}.`)))
    .map(({ name, value }) => `${name} = ${value}`);
  return kept.length > 0 ? [...new Set(kept)].sort() : undefined;
}

function spellValue({ path, value }: RuleValue): string {
  if (typeof value !== "string")
    return isUtf8(value) ? JSON.stringify(value.toString()) : `0x${value.toString("hex")}`;
  if (/^(True|t)$/.test(value)) return "true";
  if (/^(False|f)$/.test(value)) return "false";
  const sign = value.startsWith("-") ? "-" : "";
  const digits = value.slice(sign.length).replace(/^0(?=[0-7]+$)/, "0o");
  const isInteger = /^(\d+|0o[0-7]+|0x[\da-f]+)$/i.test(digits);
  const type = path.at(-2);
  if (type !== "float" && type !== "double")
    return isInteger ? String(sign ? -BigInt(digits) : BigInt(digits)) : value;
  const plain = isInteger
    ? digits
    : digits.replace(/^inf(inity)?$/i, "Infinity").replace(/f$/i, "");
  const number = sign ? -Number(plain) : Number(plain);
  return String(type === "float" ? shortestFloat(Math.fround(number)) : number);
}

/** 0.1 for the 32-bit float that is nearest to it. */
function shortestFloat(float: number): number {
  const rounded = Array.from({ length: 9 }, (_, index) => Number(float.toPrecision(index + 1)));
  return rounded.find((each) => Math.fround(each) === float) ?? float;
}
