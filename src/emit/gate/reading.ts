// A *reading* is one way to read a set of messages: to judge what one direction sends, or to hear
// the words that a peer announces. Both are lowered alike, as an announced word is found just as a
// needed one is.

import { groupBy, known, sortedBy, uniqueBy } from "../../base/collections.js";
import { allEntries, type Contract, liveWords, type OwnedEntry } from "../../contract/contract.js";
import { commandsIn, type Decision, type Entry } from "../../contract/entries.js";
import { followedTypes } from "../../contract/masks.js";
import { reachable, rootsOf, sentTypes, surrounding } from "../../contract/reach.js";
import { decisionKey, decisionOf } from "../../contract/semantics/decisions.js";
import { shortName, spellField } from "../../contract/spelling.js";
import { childrenOf, type Field, fieldOf, isSingular } from "../../contract/types.js";
import { type FieldUse, isFieldUse, ownerOf, type Use, useKey } from "../../contract/uses.js";
import { isExternal } from "../../contract/well-known.js";
import type { Namer } from "./build.js";
import type { Name, Variable } from "./program.js";

/** What a `with` list or a condition asks of the nearest message of one type. */
export type Lookup = { key: string; type: string } & (
  | { decision: Exclude<Decision, { kind: "method" }> }
  | { use: FieldUse }
);

export interface NamedUse {
  use: Use;
  entries: OwnedEntry[];
}

export interface Reading {
  contract: Contract;
  /** Whether a field, a value, a bit or a type that the contract lacks is a finding. */
  isStrict: boolean;
  /** The function that reads each message, in order of full name. */
  functions: Map<string, Name>;
  /** The function that judges a mask's path, where one may need a word. */
  follow?: Name;
  fieldsOf(type: string): Field[];
  /** The words that a message of this type announces afresh, so that earlier reports no longer count. */
  restatedBy(type: string): string[];
  /** By the message or service that they belong to. */
  uses: Map<string, NamedUse[]>;
  questions: Map<string, Lookup[]>;
  /**
   * The types that are asked about from a message inside them. The answer may come later in the
   * bytes than the use, so a first look finds it, with this function, and leaves it in `around`.
   */
  peeks: Map<string, Name>;
  /** By a question's key, for those types. */
  around: Map<string, Variable & { kind: "around" }>;
}

export function questionOfUse(use: FieldUse): Lookup {
  return { key: `use ${useKey(use)}`, type: use.type, use };
}

/** Absent where the entry has no list, or one of methods and roots. */
export function questionOfList(contract: Contract, { with: list }: Entry): Lookup | undefined {
  const [command] = commandsIn(list);
  const decision = command && decisionOf(contract, command);
  if (!decision || decision.kind === "method") return undefined;
  return { key: `${decision.kind} ${decisionKey(decision)}`, type: decision.type, decision };
}

export function questionsOf(contract: Contract, entry: Entry): Lookup[] {
  const conditions = (entry.when ?? []).map(({ use }) => use).filter(isFieldUse);
  return [questionOfList(contract, entry) ?? [], conditions.map(questionOfUse)].flat();
}

/** The parts of a name for the question's answer. */
export function answerName(contract: Contract, question: Lookup): string[] {
  if ("use" in question) return ["has", spellField(contract, question.use)];
  const { decision } = question;
  return decision.kind === "oneof"
    ? [decision.oneof, "arm"]
    : [fieldOf(contract, decision).name, "choice"];
}

function byNumber(contract: Contract, type: string): Field[] {
  return [...known(contract.messages, type).fields.values()].sort((a, b) => a.number - b.number);
}

function readingOf(
  contract: Contract,
  types: Iterable<string>,
  entries: readonly OwnedEntry[],
  name: (verb: string, type: string) => Name,
): Omit<Reading, "isStrict" | "fieldsOf" | "restatedBy"> {
  const read = [...types].filter((type) => !isExternal(contract, type)).sort();
  const functions = new Map(read.map((type) => [type, name("read", type)]));
  const counted = entries.filter(
    ({ entry: { use } }) => !isFieldUse(use) || functions.has(use.type),
  );
  const uses = [...groupBy(counted, ({ entry }) => useKey(entry.use)).values()].flatMap((own) =>
    own.slice(0, 1).map(({ entry }) => ({ use: entry.use, entries: own })),
  );
  const asked = counted.flatMap(({ entry }) =>
    questionsOf(contract, entry).map((question) => ({ question, by: entry.use })),
  );
  const questions = sortedBy(
    uniqueBy(asked, ({ question }) => question.key),
    ({ question }) => question.key,
  ).map(({ question }) => question);
  const outer = new Set(
    asked.flatMap(({ question: { type }, by }) => (isFieldUse(by) && by.type === type ? [] : type)),
  );
  return {
    contract,
    functions,
    uses: groupBy(
      sortedBy(uses, ({ use }) => useKey(use)),
      ({ use }) => ownerOf(use),
    ),
    questions: groupBy(questions, ({ type }) => type),
    peeks: new Map(
      read.filter((type) => outer.has(type)).map((type) => [type, name("peek", type)]),
    ),
    around: new Map(
      questions
        .filter(({ type }) => outer.has(type))
        .map((question) => {
          const label = `${shortName(contract, question.type)} ${answerName(contract, question)}`;
          return [question.key, { kind: "around", name: name("in", label) }];
        }),
    ),
  };
}

/** What one direction sends. `suffix` sets the names of the reverse direction apart. */
export function sentReading(contract: Contract, names: Namer, suffix = ""): Reading {
  const name = (verb: string, type: string): Name =>
    names.name(verb, contract.messages.has(type) ? shortName(contract, type) : type, suffix);
  return {
    ...readingOf(contract, sentTypes(contract), allEntries(contract), name),
    isStrict: true,
    restatedBy: () => [],
    follow: followedTypes(contract).size > 0 ? names.name("follow path", suffix) : undefined,
    fieldsOf: (type) => byNumber(contract, type),
  };
}

/** Only the fields that announce a word of one direction or lead to one, and their `oneof`s. */
export function heardReading(contract: Contract, names: Namer, suffix = ""): Reading {
  const entries = liveWords(contract).flatMap(({ name: word, announced: use }) =>
    use ? { word, entry: { use } } : [],
  );
  const leading = new Set(
    entries.flatMap(({ entry }) => [...surrounding(contract, entry.use.type)]),
  );
  const received = rootsOf(contract).flatMap(({ sent, type }) => (sent ? [] : type));
  const types = [...reachable(contract, received)].filter((type) => leading.has(type));
  const announces = (type: string, field: Field): boolean =>
    entries.some(({ entry: { use } }) => use.type === type && use.field === field.number);
  const isRead = (type: string, field: Field): boolean =>
    childrenOf(field).some((child) => leading.has(child)) || announces(type, field);
  return {
    ...readingOf(contract, types, entries, (_, type) =>
      names.name("hear", shortName(contract, type), suffix),
    ),
    isStrict: false,
    restatedBy(type) {
      // A list cannot be left out, only be empty. So the message that has it speaks for its items.
      // Nor can a field that announces a word itself: its absence says that the feature is gone.
      const listed = byNumber(contract, type).flatMap((field) =>
        isSingular(field) && !announces(type, field) ? [] : childrenOf(field),
      );
      const restates = (announcing: string): boolean =>
        announcing === type || listed.some((item) => surrounding(contract, announcing).has(item));
      return entries.flatMap(({ word, entry }) => (restates(entry.use.type) ? word : []));
    },
    fieldsOf(type) {
      const all = byNumber(contract, type);
      const read = all.filter((field) => isRead(type, field));
      const oneofs = read.flatMap(({ oneof }) => oneof ?? []);
      return all.filter(
        (field) => read.includes(field) || oneofs.some((each) => each === field.oneof),
      );
    },
  };
}
