// Proposes `protocol.bits` and `protocol.embedded`, from the names and the comments of fields.
import { resolve } from "node:path";
import { ensure, groupBy } from "../../base/collections.js";
import {
  ANY,
  type EnumType,
  type Field,
  integerRange,
  lastName,
  type Types,
} from "../../contract/types.js";
import { isLeaf } from "../../contract/well-known.js";
import type { Schema } from "../../load/proto/link.js";
import { readProtoText } from "../../load/proto/roots.js";

/** What a field seems to hold. The names are full ones. */
export interface Proposal {
  key: "bits" | "embedded";
  type: string;
  field: string;
  /** One enum, or some messages. */
  holds: string[];
  /** A wrong declaration refuses good messages, so only a certain one is put in force. */
  isCertain: boolean;
}

const SAYS_BITS = /\bbit[ -]?(?:mask|field|flag|set|map|wise)s?\b|\bOR'?e?d\b/i;
const NAMED_AS_BITS = /(?:flags?|mask|bits|bitfield|capabilities)$/i;

/** Gives the comment on a field or an enum's value, by its full name. */
export function commentReader(schema: Schema, cwd: string): (name: string) => string {
  const files = new Map<string, string[]>();
  return (name) => {
    const { file, line } = schema.locate(name) ?? {};
    if (file === undefined || line === undefined) return "";
    const read = (): string[] => readProtoText(resolve(cwd, file), cwd)?.text.split("\n") ?? [];
    return commentAt(ensure(files, file, read), line - 1);
  };
}

/** `reached` has the messages whose fields are looked at. */
export function proposeContents(
  schema: Schema,
  reached: Types,
  commentOn: (name: string) => string,
): Proposal[] {
  const enums = groupBy([...schema.enums.values()], ({ name }) => lastName(name));
  const messages = groupBy(
    [...schema.messages.values()].filter(({ name }) => !isLeaf(schema, name)),
    ({ name }) => lastName(name),
  );
  const enumsByStem = groupBy([...schema.enums.values()], ({ name }) => stem(lastName(name)));
  const bitsOf = (
    type: string,
    field: Field,
  ): Pick<Proposal, "holds" | "isCertain"> | undefined => {
    const comment = commentOn(`${type}.${field.name}`);
    const saysBits = SAYS_BITS.test(comment);
    const cited = citedIn(comment, enums, type);
    // Any message may have an enum `Flags`, which says nothing of another message's field.
    const isRelated = ({ name }: EnumType): boolean =>
      /[a-z][A-Z]/.test(lastName(name)) ||
      `${type}.`.startsWith(name.slice(0, -lastName(name).length));
    const namesakes = [field.name, lastName(type) + field.name].flatMap((name) =>
      nearest(enumsByStem.get(stem(name))?.filter(isRelated) ?? [], type),
    );
    // 0, 1 and 2 are also how any short enum counts.
    const isHinted = (each: EnumType): boolean =>
      saysBits || NAMED_AS_BITS.test(field.name) || each.values.has(4);
    const found =
      [...cited, ...namesakes].find((each) => hasOnlyBits(each) && isHinted(each)) ??
      (saysBits
        ? [...cited, ...namesakes].find((each) => NAMED_AS_BITS.test(each.name))
        : undefined);
    const isCertain = saysBits && cited.length === 1 && found === cited[0];
    return found && { holds: [found.name], isCertain: isCertain && hasOnlyBits(found) };
  };

  return [...reached.messages.values()].flatMap(({ name: type, fields }) =>
    [...fields.values()].flatMap((field): Proposal[] => {
      const at = { type, field: field.name };
      if (field.type === ANY) {
        const cited = citedIn(commentOn(`${type}.${field.name}`), messages, type).map(
          ({ name }) => name,
        );
        const holds = cited.filter((name) => name !== type);
        // A comment may name only some of what the field holds.
        return holds.length > 0 ? [{ key: "embedded", ...at, holds, isCertain: false }] : [];
      }
      const bits = integerRange(field) && bitsOf(type, field);
      return bits ? [{ key: "bits", ...at, ...bits }] : [];
    }),
  );
}

export function hasOnlyBits({ values }: EnumType): boolean {
  const numbers = [...values.keys()];
  return numbers.some(Boolean) && numbers.every((number) => (number & (number - 1)) === 0);
}

/** The same for `span_flags` and `SpanFlag`. */
function stem(name: string): string {
  return name
    .replaceAll("_", "")
    .toLowerCase()
    .replace(/(?:ies|y|s)$/, "");
}

/** The comment that stands above this line, and any at its end. */
function commentAt(lines: string[], index: number): string {
  let start = index;
  while (/^\s*(?:\/[/*]|\*)/.test(lines[start - 1] ?? "")) start--;
  return [...lines.slice(start, index), /\/[/*].*/.exec(lines[index] ?? "")?.[0] ?? ""].join("\n");
}

/** The types that a comment names. A plain word at the start of a line or a sentence is prose. */
function citedIn<T extends { name: string }>(
  comment: string,
  byLastName: Map<string, T[]>,
  from: string,
): T[] {
  const prose = comment.replace(/(?:^[\s/*]*|[.!?] +)[A-Z][a-z]+(?=[,:.]?(?:\s|$))/gm, " ");
  const names = prose.match(/\w+(?:\.\w+)*/g) ?? [];
  const cited = names.flatMap((written) => {
    const namesakes = byLastName.get(lastName(written)) ?? [];
    return nearest(
      namesakes.filter(({ name }) => `.${name}`.endsWith(`.${written}`)),
      from,
    );
  });
  return [...new Set(cited)];
}

/** The one of these that is declared nearest to a type, or none where two are as near. */
function nearest<T extends { name: string }>(types: T[], from: string): T[] {
  const scope = from.split(".");
  const shared = ({ name }: T): number =>
    `${name}.`.split(".").findIndex((part, index) => part !== scope[index]);
  const [first, second] = types.toSorted((a, b) => shared(b) - shared(a));
  return first && !(second && shared(second) === shared(first)) ? [first] : [];
}
