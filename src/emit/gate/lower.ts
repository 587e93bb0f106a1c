// Lowers a contract to a gate's program. docs/architecture.md says how the parts fit.
//
// A gate makes one pass, and records each use that is uncovered or needs a word which the peer lacks.
// If it records none, the message is allowed. Its `needs` is the same pass for a peer with no words,
// and `wordsOf` is lowered from `announced` in the same way. prune.ts then drops the functions that
// nothing calls and the locals that nothing reads.

import { derived, groupBy, known, sortedBy } from "../../base/collections.js";
import { allEntries, type Contract, contractsIn, liveWords } from "../../contract/contract.js";
import { type Root, rootName, rootsOf, rootUses } from "../../contract/reach.js";
import { shortName, spellShort } from "../../contract/spelling.js";
import { fieldOf } from "../../contract/types.js";
import { methodUse, ownerOf, useKey } from "../../contract/uses.js";
import { choose, functionNamed, type Namer, reader, scope, set, setType } from "./build.js";
import { decide, METHOD } from "./decide.js";
import { peekMessage, readMessage } from "./message.js";
import { followPath } from "./paths.js";
import type { Expression, GateFunction, Program, Statement, SwitchCase } from "./program.js";
import { pruned } from "./prune.js";
import { heardReading, type Lookup, type Reading, sentReading } from "./reading.js";
import { rowOf, rowTypes } from "./rows.js";
import { gateWords, oldestOf } from "./words.js";

export const lower = derived((contract: Contract): Program => {
  const names = scope();
  const words = gateWords(contract, names);
  const forward = sentReading(contract, names);
  const sent = contract.reverse
    ? [forward, sentReading(contract.reverse, names, "reverse")]
    : [forward];
  const heard = contractsIn(contract).map((each) =>
    heardReading(each, names, each === contract ? "" : "reverse"),
  );
  const namesMethod = contractsIn(contract)
    .flatMap(allEntries)
    .some(({ entry }) => entry.with?.kind === "methods");

  const roots = sent.flatMap((reading) =>
    sentRoots(reading.contract).map((root): SwitchCase => {
      const body = [
        ...(reading === forward ? [] : [reader("reverse")]),
        ...(namesMethod && root.method
          ? [set(METHOD, spellShort(reading.contract, methodUse(root.method)))]
          : []),
        ...judgeRoot(reading, root, scope(names)),
      ];
      return { labels: [rootName(root)], body };
    }),
  );
  return {
    words,
    oldest: oldestOf(contract),
    hasAnnounced: contractsIn(contract).some((each) =>
      liveWords(each).some((word) => word.announced),
    ),
    roots: sent.flatMap((reading) => sentRoots(reading.contract).map(rootName)).sort(),
    announcers: heardRoots(heard).map(({ label }) => label),
    around: [
      ...(namesMethod
        ? [{ name: METHOD.name, type: "text" as const, comment: "the method that is called" }]
        : []),
      ...sent.flatMap(aroundOf),
    ],
    functions: pruned([
      { name: "dispatch_sent", body: choose(reader("root"), roots, [reader("unknown_root")]) },
      { name: "dispatch_received", body: hearRoots(heard) },
      ...[...sent, ...heard].flatMap((reading) => functionsOf(reading, names)),
    ]),
  };
});

function sentRoots(contract: Contract): Root[] {
  return sortedBy(
    rootsOf(contract).filter(({ sent }) => sent),
    rootName,
  );
}

/** The uses that a message has by being sent at all, and then the message. */
function judgeRoot(reading: Reading, root: Root, names: Namer): Statement[] {
  const { contract, around, functions, peeks } = reading;
  const answer = ({ key }: Lookup): Expression => known(around, key);
  const uses = rootUses(root);
  const verdicts = uses
    .flatMap(
      (use) =>
        reading.uses.get(ownerOf(use))?.filter((each) => useKey(each.use) === useKey(use)) ?? [],
    )
    .flatMap((named) => decide({ contract, names, answer }, named));
  const [read, peek] = [functions.get(root.type), peeks.get(root.type)];
  const message: Statement[] =
    read === undefined
      ? [setType(root.type), { kind: "while", test: reader("next"), body: [reader("skip_any")] }]
      : [{ kind: "run", name: read }];
  if (verdicts.length === 0) return message;
  // The reader puts its type before a use's text. For `Svc.Run` of `pkg.v1.Svc`, that must be `pkg.v1`.
  const owner = root.method ? methodUse(root.method).service : root.type;
  const lacking = owner.slice(0, -shortName(contract, owner).length).replace(/\.$/, "");
  const peeking =
    peek === undefined ? [] : [setType(root.type), reader("peek", functionNamed(peek))];
  return [...peeking, setType(lacking), ...verdicts, ...message];
}

/**
 * A received root goes by its type's full name, or by the path of a method that returns it. It
 * announces the words of each direction that receives it, and of no other.
 */
function heardRoots(readings: Reading[]): { label: string; name: string }[] {
  return readings.flatMap(({ contract, functions }) =>
    rootsOf(contract)
      .filter(({ sent, type }) => !sent && functions.has(type))
      .flatMap((root) =>
        [root.type, rootName(root)].map((label) => ({ label, name: known(functions, root.type) })),
      ),
  );
}

function hearRoots(readings: Reading[]): Statement[] {
  const byLabel = sortedBy(
    groupBy(heardRoots(readings), ({ label }) => label),
    ([label]) => label,
  ).map(([label, own]) => ({ label, names: [...new Set(own.map(({ name }) => name))] }));
  const cases = [...groupBy(byLabel, ({ names }) => names.join()).values()].map(
    (alike): SwitchCase => ({
      labels: alike.map(({ label }) => label),
      body: (alike[0]?.names ?? []).map((name, at, { length }) =>
        at + 1 < length ? reader("peek", functionNamed(name)) : { kind: "run", name },
      ),
    }),
  );
  return choose(reader("root"), cases, [reader("unknown_root")]);
}

function aroundOf({ contract, questions, around }: Reading): Program["around"] {
  return [...questions.values()].flat().flatMap((question): Program["around"] => {
    const name = around.get(question.key)?.name;
    if (name === undefined) return [];
    const about = "use" in question ? question.use : question.decision;
    const member = "oneof" in about ? about.oneof : fieldOf(contract, about).name;
    return [
      { name, type: "use" in question ? "bool" : "text", comment: `${question.type}.${member}` },
    ];
  });
}

function functionsOf(reading: Reading, names: Namer): GateFunction[] {
  const rows = rowTypes(reading);
  const types = [...reading.functions.keys()];
  return [
    ...types
      .filter((type) => !rows.has(type))
      .flatMap((type) => [
        ...readMessage(reading, type, names),
        ...(reading.peeks.has(type) ? [peekMessage(reading, type, names)] : []),
      ]),
    ...followPath(reading, names),
    ...types.filter((type) => rows.has(type)).map((type) => rowOf(reading, type)),
  ];
}
