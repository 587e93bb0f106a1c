import { type Fact, found, ownerAndMember, withKey } from "./facts.js";
import { ensure, look, lookupOf } from "./lookup.js";
import type {
  ConditionNode,
  DecisionNode,
  Entries,
  FieldNode,
  MessageNode,
  Options,
  TestNode,
  TriedNode,
  UseNode,
} from "./nodes.js";
import type { Pattern } from "./patterns.js";
import { readTest } from "./read-tests.js";
import { allowOnce, watchField } from "./read-types.js";

/** What is known while the `use` lines are read. */
export interface Reader {
  messages: Map<string, MessageNode>;
  /** Endings that several types' names share. */
  ambiguous: Set<string | undefined>;
  /** The `sends` and `calls` lines, and the decision between them. */
  roots: Fact[];
  whichRoot: DecisionNode;
  decisions: Map<Options | FieldNode, DecisionNode>;
  /** By their words, joined with spaces. */
  outcomes: Map<string, number>;
  patterns: Map<FieldNode, Pattern[]>;
  tried: Map<FieldNode, TriedNode[]>;
  /** The tests that are asked of a whole message, by their terms. */
  questions: Map<string, TestNode>;
  rootUses: Map<string, UseNode>;
}

export function isOfRoots(kind: string | undefined): boolean {
  return kind === "root" || kind === "service" || kind === "method";
}

export function readUseLine(
  reader: Reader,
  { terms, under }: Fact,
  id: number,
): UseNode {
  const name = found(terms[1]);
  const conditionsOf = (entry: Fact): Fact[] =>
    withKey(entry.under, "when", "unless");
  const plain = under.filter((entry) => conditionsOf(entry).length === 0);
  const { always, limits } = readEntries(reader, plain);
  const guarded = under
    .filter((entry) => conditionsOf(entry).length > 0)
    .map((entry) => ({
      ...readEntries(reader, [entry]),
      conditions: conditionsOf(entry).map((f) => readCondition(reader, f)),
    }));
  const use: UseNode = {
    always,
    limits,
    id,
    name,
    short: name,
    guarded: undefined,
    home: undefined,
  };
  if (guarded.length === 0) return use;
  if (plain.length > 0) guarded.unshift({ always, limits, conditions: [] });
  use.guarded = guarded;
  return use;
}

function readCondition(reader: Reader, { key, terms }: Fact): ConditionNode {
  const [kind = "", name = ""] = terms;
  const wanted = key === "when";
  return isOfRoots(kind)
    ? { test: undefined, roots: rootsUnder(reader, kind, name), wanted }
    : { test: readQuestion(reader, terms), roots: [], wanted };
}

/** A test that is asked of the nearest message of its type, as a whole. */
export function readQuestion(reader: Reader, terms: string[]): TestNode {
  return ensure(reader.questions, JSON.stringify(terms), () => {
    const field = fieldNamed(reader, found(terms[1]));
    const message = found(reader.messages.get(field.owner));
    const test = readTest(message, field, terms);
    watchField(reader.messages, field);
    allowOnce(message, field);
    test.cell = message.cells++;
    return test;
  });
}

/** The positions of the roots that a `root`, `service` or `method` takes in. */
function rootsUnder({ roots }: Reader, kind: string, name: string): number[] {
  return roots.flatMap(({ key, terms: [root = ""] }, at) => {
    const own = kind === "service" ? ownerAndMember(root)[0] : root;
    return own === name && (key === "calls") === (kind !== "root") ? [at] : [];
  });
}

/** Gathers entries by the command for which they hold. */
function readEntries(reader: Reader, entries: Fact[]): Entries {
  const always: Fact[] = [];
  const limited = new Map<DecisionNode, Map<number, Fact[]>>();
  for (const entry of entries) {
    const list = entry.under.find(({ key }) => key === "with");
    if (!list) always.push(entry);
    for (const command of list?.under ?? []) {
      const [decision, positions] = readCommand(reader, command);
      for (const position of positions) {
        const all = ensure(limited, decision, () => new Map<number, Fact[]>());
        ensure(all, position, () => []).push(entry);
      }
    }
  }
  const outcomeOf = (holding: Fact[]): number => {
    const words = new Set(
      withKey(holding, "needs", "announces").map((f) => f.terms[0]),
    );
    const joined = Array.from(words).sort().join(" ");
    return ensure(reader.outcomes, joined, () => reader.outcomes.size);
  };
  const limits = Array.from(limited, ([decision, byPosition]) => {
    const pairs = Array.from(byPosition, ([at, some]): [number, number] => [
      at,
      outcomeOf(some),
    ]);
    const all = Array.from(new Set(pairs.map(([, outcome]) => outcome)));
    return { decision, outcomes: lookupOf(pairs), all };
  });
  const outcome = always.length > 0 ? outcomeOf(always) : -1;
  return { always: outcome, limits };
}

/** The decision that an item of a `with` list draws from, and where in it. */
function readCommand(
  reader: Reader,
  { key, terms: [name = "", value = ""] }: Fact,
): [DecisionNode, number[]] {
  if (isOfRoots(key)) return [reader.whichRoot, rootsUnder(reader, key, name)];
  const field = fieldNamed(reader, name);
  const message = found(reader.messages.get(field.owner));
  if (key === "field") {
    const arms = found(field.arms);
    const decision = ensure(reader.decisions, arms, () =>
      decisionOf(message, arms.positions, arms.names, 0, -1),
    );
    return [decision, [found(look(arms.positions, field.number))]];
  }
  const { positions, names } = found(field.values);
  const decision = ensure(reader.decisions, field, () => {
    allowOnce(message, field);
    const spelled = names.map((each) => `${field.name} = ${each}`);
    const absent = field.implicit ? (look(positions, 0) ?? -1) : -1;
    return decisionOf(message, positions, spelled, field.number, absent);
  });
  return [decision, [names.indexOf(value)]];
}

export function decisionOf(
  message: MessageNode | undefined,
  positions: Options["positions"],
  names: string[],
  field: number,
  absent: number,
): DecisionNode {
  const cell = message ? message.cells++ : 0;
  return { message, positions, names, cell, field, absent };
}

export function fieldNamed({ messages }: Reader, name: string): FieldNode {
  const [type, member] = ownerAndMember(name);
  return found(messages.get(type)?.fields.find((f) => f.name === member));
}
