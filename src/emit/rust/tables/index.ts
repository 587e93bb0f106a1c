// Turns the gate's data, and nothing else, into the statics that src/gate/rust/nodes.rs describes.
import { type Fact, found, withKey } from "../../../gate/runtime/facts.js";
import { sortedBy } from "../../../support/collections.js";
import { variantsOf } from "../variants.js";
import { caveatsOf } from "./caveats.js";
import { BASES, declareMessages, messageName } from "./messages.js";
import { readRoots, shortItem } from "./roots.js";
import { createNumbering, createStatics, longSlice, slice, str, struct } from "./statics.js";
import { type Message, readMessages } from "./types.js";
import { declareUse } from "./uses.js";

export interface Tables {
  /** Items that end with `PROTOCOL`. */
  text: string;
  /** The most sets of 64 flags, and the most answers, that a frame needs. */
  flagSets: number;
  answers: number;
}

export function tablesOf(top: Fact[]): Tables {
  const sides = [
    { side: "AGENT", facts: top },
    ...withKey(top, "reverse").map(({ under }) => ({ side: "PLATFORM", facts: under })),
  ];
  const words = sortedBy(
    sides.flatMap(({ facts }) => withKey(facts, "word")),
    ({ terms }) => found(terms[0]),
  );
  const variants = variantsOf(words.flatMap(({ terms }) => terms));
  const positions = new Map(variants.map(({ name, variant }) => [name, `W::${variant} as usize`]));
  const statics = createStatics();
  const all = {
    uses: createNumbering("U"),
    fields: createNumbering("F"),
    messages: createNumbering("M"),
  };
  const everyMessage: Message[][] = [];

  /** Declares one protocol, and gives its roots. */
  const declare = (side: string, facts: Fact[], isAnnounced: boolean): [string, string][] => {
    const [messages, roots] = [readMessages(facts, isAnnounced), readRoots(facts)];
    const places = isAnnounced ? undefined : all;
    const reader = {
      statics,
      places,
      messages,
      roots,
      words: positions,
      decisions: new Map(),
      probes: new Map(),
    };
    for (const use of withKey(facts, "use")) declareUse(reader, use);
    declareMessages(statics, messages, places);
    everyMessage.push([...messages.values()]);
    return roots.all.map(({ name, type, items }) => [
      name,
      struct("RootNode", {
        name: str(name),
        message: `&${messageName(statics, found(messages.get(type)))}`,
        uses: slice(items.flatMap((item) => roots.uses.get(item) ?? [])),
        side: `&${side}`,
        items: slice(items.map(str)),
        command: str(items[1] === undefined ? "" : shortItem(roots, "method", items[1])),
      }),
    ]);
  };
  const sorted = (roots: [string, string][]): string =>
    longSlice(sortedBy(roots, ([name]) => name).map(([, root]) => root));

  const protocol = struct("Protocol", {
    words: longSlice(
      words.map(({ terms, under }) => {
        const since = withKey(under, "since")[0]?.terms[0] ?? "";
        return `(${str(found(terms[0]))}, ${str(since)})`;
      }),
    ),
    broken: caveatsOf(words, "broken"),
    conditional: caveatsOf(words, "conditional"),
    roots: sorted(sides.flatMap(({ side, facts }) => declare(side, facts, false))),
    announcing: sorted(
      sides.flatMap(({ side, facts }) =>
        withKey(facts, "announcements").flatMap(({ under }) => declare(side, under, true)),
      ),
    ),
    ruled: longSlice(all.messages.names.map((name) => `&${name}`)),
    rule_count: all.fields.count,
    use_count: all.uses.count,
  });
  const most = (count: (message: Message) => number): number =>
    everyMessage.flat().reduce((most, message) => Math.max(most, count(message)), 0);
  return {
    text: [
      `enum W {${variants.map(({ variant }) => `\n    ${variant},`).join("")}\n}`,
      ...Object.values(all).map((numbering) => numbering.declaration()),
      ...BASES,
      ...statics.lines,
      `pub(super) static PROTOCOL: Protocol = ${protocol};`,
    ].join("\n"),
    flagSets: Math.ceil(most(({ flags }) => flags) / 64),
    answers: most(({ answers }) => answers),
  };
}
