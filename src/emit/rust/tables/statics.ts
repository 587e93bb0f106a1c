// Rust's syntax for the tables.
import { compareText } from "../../../support/collections.js";
import { escapeCodePoint } from "../../../support/phrases.js";

/** Statics that refer to each other by name, so that a change to the data changes few of them. */
export interface Statics {
  /** The name of the static for `thing`, made from `label` the first time. */
  nameOf(thing: object, label: string): string;
  declare(name: string, type: string, value: string): void;
  lines: string[];
}

export function createStatics(): Statics {
  const names = new Map<object, string>();
  const counts = new Map<string, number>();
  const lines: string[] = [];
  return {
    nameOf(thing, label) {
      const given = names.get(thing);
      if (given !== undefined) return given;
      // Only a count follows two underscores.
      const plain = label.replace(/[^A-Za-z\d]+/g, "_").replace(/_$/, "");
      const count = (counts.get(plain) ?? 0) + 1;
      const name = count === 1 ? plain : `${plain}__${count}`;
      counts.set(plain, count);
      names.set(thing, name);
      return name;
    },
    declare: (name, type, value) => void lines.push(`static ${name}: ${type} = ${value};`),
    lines,
  };
}

export function str(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&").replace(/[^ -~]/gu, escapeCodePoint)}"`;
}

/** A text's UTF-8, with a character for each byte. */
export function utf8(text: string): string {
  return Buffer.from(text).toString("latin1");
}

/** Takes what `utf8` gives. */
export function byteStr(bytes: string): string {
  const hex = (byte: string): string => `\\x${byte.charCodeAt(0).toString(16).padStart(2, "0")}`;
  return `b"${bytes.replace(/[^ -~]|["\\]/g, hex)}"`;
}

export function slice(items: (string | number)[]): string {
  return `&[${items.join(", ")}]`;
}

/** A slice with a line for each item. */
export function longSlice(items: string[]): string {
  return `&[${items.map((item) => `\n    ${item},`).join("")}\n]`;
}

export function option(value: string | number | undefined): string {
  return value === undefined ? "None" : `Some(${value})`;
}

/** Members that are left out come from `base`. */
export function struct(type: string, members: Record<string, unknown>, base?: string): string {
  const given = Object.entries(members).filter(([, value]) => value !== undefined);
  const parts = given.map(([name, value]) => `${name}: ${value}`);
  return `${type} { ${[...parts, ...(base ? [`..${base}`] : [])].join(", ")} }`;
}

/** Pairs for the runtime's `look_up`. Keys that are text are ASCII. */
export function sortedPairs<K extends string | number>(
  pairs: Iterable<readonly [K, string]>,
  write: (key: K) => string = String,
): string {
  const sorted = [...pairs].sort(([a], [b]) =>
    typeof a === "number" ? a - Number(b) : compareText(a, String(b)),
  );
  return slice(sorted.map(([key, value]) => `(${write(key)}, ${value})`));
}

/** Numbers statics through an enum, so that one more of them changes no other's line. */
export interface Numbering {
  names: string[];
  /** Gives the static's number, as a Rust expression. */
  add(name: string): string;
  count: string;
  declaration(): string;
}

export function createNumbering(type: string): Numbering {
  const names: string[] = [];
  return {
    names,
    add(name) {
      names.push(name);
      return `${type}::${name} as usize`;
    },
    count: `${type}::Count as usize`,
    declaration: () =>
      `enum ${type} {${[...names, "Count"].map((name) => `\n    ${name},`).join("")}\n}`,
  };
}

/** What has a place in a peer's plan: uses, the fields that have rules, and their messages. */
export type Places = Record<"uses" | "fields" | "messages", Numbering>;
