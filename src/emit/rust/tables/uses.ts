// The `use` lines of one protocol in the gate's data, as statics that are put on its fields.
import { type Fact, found, withKey } from "../../../gate/runtime/facts.js";
import { ensure } from "../../../support/collections.js";
import { fieldName, messageName } from "./messages.js";
import { type Root, type Roots, shortItem } from "./roots.js";
import { option, type Places, type Statics, slice, sortedPairs, str, struct } from "./statics.js";
import { globsOf, spelled, testOf, valueNumber } from "./tests.js";
import {
  FIELD_MASK,
  type Field,
  fieldNamed,
  type Messages,
  makeSingle,
  partOf,
  watch,
} from "./types.js";

export interface Reader {
  statics: Statics;
  messages: Messages;
  roots: Roots;
  /** Announcements are in no plan. */
  places: Places | undefined;
  /** Each word's position, as a Rust expression. */
  words: Map<string, string>;
  /** The statics that were made for the oneofs and enum fields that `with` lists read. */
  decisions: Map<object, string>;
  /** By the field and the test. */
  probes: Map<string, string>;
}

const ROOT_KINDS = ["root", "service", "method"];
const ALWAYS_WATCHED = ["text", "number", "count", "bit", "held"];

export function declareUse(reader: Reader, { terms, under }: Fact): void {
  const [kind = "", subject = ""] = terms;
  const field = ROOT_KINDS.includes(kind) ? undefined : fieldNamed(reader.messages, subject);
  const name = field ? spelled(field, field.name, terms) : subject;
  const short = field
    ? spelled(field, field.member, terms)
    : shortItem(reader.roots, kind, subject);
  const hasConditions = (entry: Fact): boolean => withKey(entry.under, "when", "unless").length > 0;
  const groups = [
    under.filter((entry) => !hasConditions(entry)),
    ...under.filter(hasConditions).map((entry) => [entry]),
  ];
  const entries = groups.flatMap((group) => (group.length > 0 ? entriesOf(reader, group) : []));
  const id = reader.statics.nameOf(terms, `U ${name.slice(0, 120)}`);
  const members = {
    name: str(name),
    short: str(short),
    index: reader.places?.uses.add(id) ?? "NO_INDEX",
    entries: slice(entries),
  };
  reader.statics.declare(id, "Use", struct("Use", members));
  if (!field) {
    reader.roots.uses.set(subject, `&${id}`);
    return;
  }
  place(reader, field, terms, `&${id}`);
  if (withKey(under, "announces").length > 0) readAhead(reader, field);
}

/** Puts a use where the walk will meet it, which may be in a map's entry. */
function place(reader: Reader, field: Field, terms: string[], use: string): void {
  const [kind = "", , detail = ""] = terms;
  const target = partOf(field, kind === "key" ? "key" : "value");
  if (kind === "field") field.set = use;
  else if (kind === "value") target.valueUses.set(valueNumber(field, detail), use);
  else if (ALWAYS_WATCHED.includes(kind) || target.message?.name === FIELD_MASK) {
    // Only a count is asked of the whole message, and so only its result is kept.
    const probe =
      kind === "count" ? probeOf(reader, field, terms) : `Probe(${testOf(field, terms)}, 0)`;
    watch(reader.messages, field).push(`(${probe}, ${use})`);
  } else {
    const { key, like = found(key) } = globsOf(terms);
    target.patterns.push({ text: found(like[0]), isPrefix: like.length > 1, use });
  }
}

/** A field that says something about its whole message must say one thing. */
function readAhead({ messages }: Reader, field: Field): void {
  watch(messages, field);
  makeSingle(field);
}

function probeOf({ probes }: Reader, field: Field, terms: string[]): string {
  const test = testOf(field, terms);
  return ensure(probes, `${field.name} ${test}`, () => {
    field.owner.flags += 2;
    return `Probe(${test}, ${field.owner.flags - 2})`;
  });
}

function conditionOf(reader: Reader, { key, terms }: Fact): string {
  const [kind = "", subject = ""] = terms;
  if (ROOT_KINDS.includes(kind)) return `(Condition::Root(${str(subject)}), ${key === "when"})`;
  const { statics, messages } = reader;
  const field = fieldNamed(messages, subject);
  readAhead(reader, field);
  const place = `&${messageName(statics, field.owner)}, &${fieldName(statics, field)}`;
  return `(Condition::Field(${place}, ${probeOf(reader, field, terms)}), ${key === "when"})`;
}

/** Gathers entries that have the same conditions by the command for which they hold. */
function entriesOf(reader: Reader, entries: Fact[]): string {
  const always: Fact[] = [];
  const limited = new Map<string, Map<string | number, Fact[]>>();
  for (const entry of entries) {
    const [list] = withKey(entry.under, "with");
    if (!list) always.push(entry);
    for (const item of list?.under ?? []) {
      const [start, commands] = commandsOf(reader, item);
      for (const command of commands) {
        const all = ensure(limited, start, () => new Map<string | number, Fact[]>());
        ensure(all, command, () => []).push(entry);
      }
    }
  }
  const needs = (holding: Fact[]): string => {
    const words = new Set(holding.flatMap(({ terms }) => terms));
    return slice([...words].sort().map((word) => found(reader.words.get(word))));
  };
  const limits = [...limited].map(([start, all]) => {
    const pairs = [...all].map(([command, holding]) => [command, needs(holding)] as const);
    return `${start}${sortedPairs(pairs, (key) => (typeof key === "string" ? str(key) : `${key}`))})`;
  });
  const conditions = withKey(found(entries[0]).under, "when", "unless");
  return struct("Entries", {
    conditions: slice(conditions.map((condition) => conditionOf(reader, condition))),
    always: option(always.length > 0 ? needs(always) : undefined),
    limits: slice(limits),
  });
}

/** The start of the `Limit` for an item of a `with` list, and the commands that it takes in. */
function commandsOf(reader: Reader, { key, terms }: Fact): [string, (string | number)[]] {
  const [subject = "", value = ""] = terms;
  if (ROOT_KINDS.includes(key)) {
    const takesIn = (root: Root): boolean => root.items.includes(subject);
    return ["Limit::Roots(", reader.roots.all.filter(takesIn).map(({ name }) => name)];
  }
  const field = fieldNamed(reader.messages, subject);
  field.isListed = true;
  const command = key === "field" ? field.number : valueNumber(field, value);
  return [`Limit::Commands(&${decisionOf(reader, field, key === "field")}, `, [command]];
}

function decisionOf({ statics, decisions }: Reader, field: Field, isArm: boolean): string {
  const choices = found(isArm ? field.arms : field.values);
  return ensure(decisions, isArm ? choices : field, () => {
    const id = statics.nameOf({}, `D ${isArm ? choices.name : field.name}`);
    const commands = [...choices.numbers].map(
      ([name, number]) => [number, str(isArm ? name : `${field.member} = ${name}`)] as const,
    );
    makeSingle(field);
    const members = {
      message: `&${messageName(statics, field.owner)}`,
      single: field.single,
      answer: field.owner.answers++,
      field: option(isArm ? undefined : `&${fieldName(statics, field)}`),
      commands: sortedPairs(commands),
    };
    statics.declare(id, "Decision", struct("Decision", members));
    return id;
  });
}
