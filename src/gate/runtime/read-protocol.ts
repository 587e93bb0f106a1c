import {
  type Fact,
  found,
  ownerAndMember,
  readFacts,
  withKey,
} from "./facts.js";
import { ensure, lookupOf } from "./lookup.js";
import { planMarks } from "./marks.js";
import type { Protocol, RootNode, UseNode } from "./nodes.js";
import { trieOf, utf8 } from "./patterns.js";
import {
  decisionOf,
  fieldNamed,
  isOfRoots,
  type Reader,
  readQuestion,
  readUseLine,
} from "./read-entries.js";
import { isMask, readTest, spellFieldUse } from "./read-tests.js";
import {
  allowOnce,
  indexTypes,
  planEntry,
  readTypes,
  valuePart,
  watchField,
} from "./read-types.js";

export function readProtocol(data: string): Protocol {
  return protocolOf(readFacts(data));
}

export function protocolOf(facts: Fact[]): Protocol {
  const messages = readTypes(facts);
  const reader: Reader = {
    messages,
    ambiguous: new Set(withKey(facts, "ambiguous").map((f) => f.terms[0])),
    roots: withKey(facts, "sends", "calls", "receives", "returns"),
    whichRoot: decisionOf(undefined, lookupOf([]), [], 0, -1),
    decisions: new Map(),
    outcomes: new Map(),
    patterns: new Map(),
    tried: new Map(),
    questions: new Map(),
    rootUses: new Map(),
  };
  reader.whichRoot.names = reader.roots.map(({ key, terms: [name = ""] }) =>
    key === "calls" ? shortMethod(reader, name) : "",
  );
  const uses = withKey(facts, "use").map((fact, id) => {
    const use = readUseLine(reader, fact, id);
    placeUse(reader, fact, use);
    return use;
  });
  reader.tried.forEach((tried, field) => {
    field.tried = tried;
  });
  reader.patterns.forEach((patterns, field) => {
    field.patterns = patterns;
    field.trie = trieOf(patterns);
  });
  planMarks(uses);
  // An entry comes after the message that holds it.
  let width = 0;
  const isReceived = reader.roots.some(({ key }) => key === "receives");
  messages.forEach((message) => {
    message.isLeaf ||= isReceived;
    for (const { isMap, message: entry } of message.fields) {
      if (isMap) planEntry(found(entry));
    }
    width = Math.max(width, message.cells);
  });
  const words = withKey(facts, "word").map(({ terms, under }) => {
    const since = under.find(({ key }) => key === "since");
    return [found(terms[0]), since?.terms[0] ?? ""] as const;
  });
  const reverse = facts.find(({ key }) => key === "reverse");
  return {
    types: indexTypes(messages),
    uses,
    words: new Map(words),
    outcomes: Array.from(reader.outcomes.keys(), (joined) =>
      joined.split(" ").filter(Boolean),
    ),
    roots: new Map(reader.roots.map((fact, at) => readRoot(reader, fact, at))),
    width,
    reverse: reverse && protocolOf(reverse.under),
  };
}

function readRoot(
  { messages, rootUses }: Reader,
  { key, terms: [name = "", type = name] }: Fact,
  position: number,
): [string, RootNode] {
  const [service, method] = ownerAndMember(name);
  const isCall = key === "calls" || key === "returns";
  const names = isCall ? [service, name] : [name];
  const uses = names.flatMap((each) => rootUses.get(each) ?? []);
  const message = found(messages.get(type));
  return [isCall ? `/${service}/${method}` : name, { position, message, uses }];
}

/** Puts a use where the walk will meet it, and spells it for refusals. */
function placeUse(reader: Reader, { terms, under }: Fact, use: UseNode): void {
  const [kind, name = "", detail = "", text = ""] = terms;
  if (isOfRoots(kind)) {
    use.short = (kind === "method" ? shortMethod : shortName)(reader, name);
    reader.rootUses.set(name, use);
    return;
  }
  const field = fieldNamed(reader, name);
  const message = found(reader.messages.get(field.owner));
  use.name = spellFieldUse(field, name, terms);
  use.short = spellFieldUse(field, field.name, terms);
  if (under[0]?.key === "announces") {
    watchField(reader.messages, field);
    allowOnce(message, field);
  }
  const value = valuePart(field);
  if (kind === "field") field.use = use;
  else if (kind === "value") {
    const { names } = found(value.values);
    value.valueUses ??= names.map(() => undefined);
    value.valueUses[names.indexOf(detail)] = use;
  } else if (kind === "key" || (kind === "string" && !isMask(field))) {
    const target = kind === "key" ? found(field.message?.fields[0]) : value;
    const [bytes, isPrefix] = [utf8(text.slice(1, -1)), detail === "starts"];
    ensure(reader.patterns, target, () => []).push({ bytes, isPrefix, use });
  } else {
    const test =
      kind === "count"
        ? readQuestion(reader, terms)
        : readTest(message, field, terms);
    watchField(reader.messages, field);
    ensure(reader.tried, field, () => []).push({ test, use });
  }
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
