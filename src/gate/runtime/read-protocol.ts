import {
  type Fact,
  found,
  ownerAndMember,
  readFacts,
  withKey,
} from "./facts.js";
import { ensure, look, lookupOf } from "./lookup.js";
import type {
  DecisionNode,
  FieldNode,
  MessageNode,
  Options,
  Protocol,
  RootNode,
  UseNode,
} from "./nodes.js";
import { type Pattern, quoted, trieOf, utf8 } from "./patterns.js";
import { readTypes } from "./read-types.js";
import { planEntry, planSteps } from "./steps.js";

/** What is known while the `use` lines are read. */
interface Reader {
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
  rootUses: Map<string, UseNode>;
}

export function readProtocol(data: string): Protocol {
  const facts = readFacts(data);
  const messages = readTypes(facts);
  const reader: Reader = {
    messages,
    ambiguous: new Set(withKey(facts, "ambiguous").map((f) => f.terms[0])),
    roots: withKey(facts, "sends", "calls"),
    whichRoot: decisionOf(undefined, lookupOf([]), [], 0, -1),
    decisions: new Map(),
    outcomes: new Map(),
    patterns: new Map(),
    rootUses: new Map(),
  };
  reader.whichRoot.names = reader.roots.map(({ key, terms: [name = ""] }) =>
    key === "calls" ? shortMethod(reader, name) : "",
  );
  for (const { terms, under } of withKey(facts, "use")) {
    placeUse(reader, terms, readEntries(reader, found(terms[1]), under));
  }
  reader.patterns.forEach((patterns, field) => {
    field.trie = trieOf(patterns);
  });
  // An entry comes after the message that holds it.
  let width = 0;
  messages.forEach((message) => {
    for (const { isMap, message: entry } of message.fields) {
      if (isMap) planEntry(found(entry));
    }
    planSteps(message);
    width = Math.max(width, message.cells);
  });
  const words = withKey(facts, "word").map(({ terms, under }) => {
    const since = under.find(({ key }) => key === "since");
    return [found(terms[0]), since?.terms[0] ?? ""] as const;
  });
  return {
    words: new Map(words),
    outcomes: Array.from(reader.outcomes.keys(), (joined) =>
      joined.split(" ").filter(Boolean),
    ),
    roots: new Map(reader.roots.map((fact, at) => readRoot(reader, fact, at))),
    width,
  };
}

function readRoot(
  { messages, rootUses }: Reader,
  { key, terms: [name = "", type = name] }: Fact,
  position: number,
): [string, RootNode] {
  const [service, method] = ownerAndMember(name);
  const isCall = key === "calls";
  const names = isCall ? [service, name] : [name];
  const uses = names.flatMap((each) => rootUses.get(each) ?? []);
  const message = found(messages.get(type));
  return [isCall ? `/${service}/${method}` : name, { position, message, uses }];
}

/** Gathers a use's entries by the command for which they hold. */
function readEntries(reader: Reader, name: string, entries: Fact[]): UseNode {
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
    const words = new Set(withKey(holding, "needs").map((f) => f.terms[0]));
    const joined = Array.from(words).sort().join(" ");
    return ensure(reader.outcomes, joined, () => reader.outcomes.size);
  };
  const limits = Array.from(limited, ([decision, all]) => ({
    decision,
    outcomes: lookupOf(Array.from(all, ([at, some]) => [at, outcomeOf(some)])),
  }));
  const outcome = always.length > 0 ? outcomeOf(always) : -1;
  return { name, short: name, always: outcome, limits };
}

/** The decision that an item of a `with` list draws from, and where in it. */
function readCommand(
  reader: Reader,
  { key, terms: [name = "", value = ""] }: Fact,
): [DecisionNode, number[]] {
  if (key === "service" || key === "method") {
    const positions = reader.roots.flatMap(({ terms: [root = ""] }, at) =>
      name === (key === "method" ? root : ownerAndMember(root)[0]) &&
      reader.whichRoot.names[at]
        ? [at]
        : [],
    );
    return [reader.whichRoot, positions];
  }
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
    if (field.cell < 0) field.cell = message.cells++;
    const spelled = names.map((each) => `${field.name} = ${each}`);
    const absent = field.implicit ? (look(positions, 0) ?? -1) : -1;
    return decisionOf(message, positions, spelled, field.number, absent);
  });
  return [decision, [names.indexOf(value)]];
}

function decisionOf(
  message: MessageNode | undefined,
  positions: Options["positions"],
  names: string[],
  field: number,
  absent: number,
): DecisionNode {
  if (message) message.chooses = true;
  const cell = message ? message.cells++ : 0;
  return { message, positions, names, cell, field, absent };
}

/** Puts a use where the walk will meet it, and spells it for refusals. */
function placeUse(reader: Reader, terms: string[], use: UseNode): void {
  const [kind, name = "", detail = "", text = ""] = terms;
  if (kind === "root" || kind === "service" || kind === "method") {
    use.short = (kind === "method" ? shortMethod : shortName)(reader, name);
    reader.rootUses.set(name, use);
    return;
  }
  const field = fieldNamed(reader, name);
  const parts = field.isMap ? found(field.message).fields : [field, field];
  const target = found(parts[kind === "key" ? 0 : 1]);
  let ending = "";
  if (kind === "field") field.use = use;
  else if (kind === "value") {
    const { names } = found(target.values);
    target.valueUses ??= names.map(() => undefined);
    target.valueUses[names.indexOf(detail)] = use;
    ending = ` = ${detail}`;
  } else {
    const [inner, isPrefix] = [text.slice(1, -1), detail === "starts"];
    const pattern = { bytes: utf8(inner), isPrefix, use };
    ensure(reader.patterns, target, () => []).push(pattern);
    const spelled = quoted(inner, isPrefix);
    ending = kind === "key" ? `[${spelled}]` : ` = ${spelled}`;
  }
  use.name = name + ending;
  use.short = field.name + ending;
}

function fieldNamed({ messages }: Reader, name: string): FieldNode {
  const [type, member] = ownerAndMember(name);
  return found(messages.get(type)?.fields.find((f) => f.name === member));
}

/** The shortest ending of a full name that no other type has. */
function shortName({ ambiguous }: Reader, name: string): string {
  const parts = name.split(".");
  const endings = parts.map((_, at) => parts.slice(-at - 1).join("."));
  return endings.find((ending) => !ambiguous.has(ending)) ?? name;
}

function shortMethod(reader: Reader, name: string): string {
  const [service, method] = ownerAndMember(name);
  return `${shortName(reader, service)}.${method}`;
}
