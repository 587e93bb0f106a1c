import { hexBit } from "./examine.js";
import { found } from "./facts.js";
import { globOf } from "./globs.js";
import {
  EQUAL,
  GREATER,
  HAS_BIT,
  HAS_COUNT,
  HAS_NUMBER,
  HAS_PATH,
  HAS_TEXT,
  HAS_TYPE,
  IS_SET,
  LESS,
} from "./match.js";
import type { FieldNode, MessageNode, TestNode } from "./nodes.js";
import { quoted } from "./patterns.js";
import { FIELD_MASK, valuePart } from "./read-types.js";

/** Each bound as the registry writes it, and the outcomes that it accepts. */
const BOUNDS: Partial<Record<string, [string, number]>> = {
  is: ["=", EQUAL],
  not: ["!=", LESS + GREATER],
  below: ["<", LESS],
  "at-most": ["<=", LESS + EQUAL],
  above: [">", GREATER],
  "at-least": [">=", GREATER + EQUAL],
};

export function isMask(field: FieldNode): boolean {
  return valuePart(field).message?.name === FIELD_MASK;
}

/** The globs of a `string`, `key` or `text` use, by the word before each. */
function globsIn([kind, , ...terms]: string[]): Map<string, string[]> {
  if (kind !== "text") {
    const text = found(terms[1]).slice(1, -1);
    const glob = terms[0] === "starts" ? [text, ""] : [text];
    return new Map([[kind === "key" ? kind : "like", glob]]);
  }
  const globs = new Map<string, string[]>();
  let parts: string[] = [];
  for (const term of terms) {
    if (term.startsWith("'")) parts.push(term.slice(1, -1));
    else {
      parts = [];
      globs.set(term, parts);
    }
  }
  return globs;
}

/** Reads any use of a field as a test. */
export function readTest(
  message: MessageNode,
  field: FieldNode,
  terms: string[],
): TestNode {
  const [kind = "", , detail = "", bound = ""] = terms;
  const test: TestNode = {
    kind: IS_SET,
    message,
    field,
    cell: -1,
    key: undefined,
    glob: undefined,
    isUnlike: false,
    upper: 0,
    low: 0,
    accepts: EQUAL,
  };
  let number = BigInt(0);
  if (kind === "number" || kind === "count") {
    test.kind = kind === "count" ? HAS_COUNT : HAS_NUMBER;
    test.accepts = found(BOUNDS[detail])[1];
    number = BigInt(bound);
  } else if (kind === "value") {
    const { names, numbers } = found(valuePart(field).values);
    test.kind = HAS_NUMBER;
    number = BigInt(found(numbers[names.indexOf(detail)]));
  } else if (kind === "bit") {
    test.kind = HAS_BIT;
    number = BigInt(1) << BigInt(detail);
  } else if (kind === "held") {
    test.kind = HAS_TYPE;
    test.glob = globOf([detail]);
  } else if (kind !== "field") {
    const globs = globsIn(terms);
    const key = globs.get("key");
    const glob = globs.get("like") ?? globs.get("unlike");
    test.kind = isMask(field) ? HAS_PATH : HAS_TEXT;
    test.key = key && globOf(key);
    test.glob = glob && globOf(glob);
    test.isUnlike = globs.has("unlike");
  }
  test.upper = Number(BigInt.asIntN(32, number >> BigInt(32))) | 0;
  test.low = Number(BigInt.asIntN(32, number)) | 0;
  return test;
}

/** A use as the registry writes it, where the field is called `name`. */
export function spellFieldUse(
  field: FieldNode,
  name: string,
  terms: string[],
): string {
  const [kind, , detail = "", text = ""] = terms;
  if (kind === "field") return name;
  if (kind === "value") return `${name} = ${detail}`;
  if (kind === "held") return `${name} is ${detail}`;
  if (kind === "bit") {
    const bit = Number(detail);
    return `${name} & ${field.bits?.names.get(bit) ?? hexBit(bit)}`;
  }
  if (kind === "number" || kind === "count") {
    const [operator] = found(BOUNDS[detail]);
    return `${kind === "count" ? `count(${name})` : name} ${operator} ${text}`;
  }
  if (kind === "text") {
    return name + Array.from(globsIn(terms), spellGlob).join("");
  }
  const spelled = quoted(text.slice(1, -1), detail === "starts");
  return kind === "key" ? `${name}[${spelled}]` : `${name} = ${spelled}`;
}

function spellGlob([role, glob]: [string, string[]]): string {
  const parts = glob.map((part) =>
    JSON.stringify(part).slice(1, -1).replace(/\*/g, "\\u002a"),
  );
  const text = `"${parts.join("*")}"`;
  const isPlain = glob.length === 1 || (glob.length === 2 && glob[1] === "");
  if (role === "key") return isPlain ? `[${text}]` : `[~${text}]`;
  if (role === "unlike") return ` != ${text}`;
  return isPlain ? ` = ${text}` : ` ~ ${text}`;
}
