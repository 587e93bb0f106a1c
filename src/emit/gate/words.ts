// What a gate knows of each word. It has no semver library, so ranges become spans here.

import { groupBy } from "../../base/collections.js";
import {
  type Contract,
  contractsIn,
  liveWords,
  unwrapped,
  type Word,
} from "../../contract/contract.js";
import { rangeFault, spansOf } from "../../contract/ranges.js";
import { sinceOf } from "../../contract/versions.js";
import type { Namer } from "./build.js";
import type { Caveat, GateWord, Program } from "./program.js";

export function gateWords(forward: Contract, names: Namer): GateWord[] {
  return contractsIn(forward).flatMap((contract) =>
    liveWords(contract).map((word) => ({
      name: word.name,
      id: names.name("word", word.name),
      isReverse: contract !== forward,
      since: unwrapped(word.since ?? "") || undefined,
      broken: (word.broken ?? []).map(({ range, why }) => ({
        why: sentence(why),
        spans: spansOf([range]),
      })),
      conditional: conditionOf(contract, word),
    })),
  );
}

export function oldestOf({ oldest, reverse }: Contract): Program["oldest"] {
  return (oldest ?? reverse?.oldest)
    ? { agent: oldest ?? "", platform: reverse?.oldest ?? "" }
    : undefined;
}

/** A gate is not told a peer's kind, so the text names the kinds unless all share one condition. */
function conditionOf({ agents }: Contract, word: Word): Caveat | undefined {
  const stances = [...agents.values()].flatMap(({ name, conditional }) => {
    const condition = conditional?.get(word.name);
    return condition === undefined ? [] : [{ name, condition: sentence(condition) }];
  });
  if (stances.length === 0) return undefined;
  const texts = [...groupBy(stances, ({ condition }) => condition)].map(([condition, kinds]) =>
    kinds.length === agents.size
      ? condition
      : `For ${kinds.map(({ name }) => name).join(" and ")}: ${condition}`,
  );
  const since = unwrapped(word.since ?? "");
  const version = sinceOf(since)?.version;
  // As a range, `1.8` also takes in the pre-releases of 1.8.0.
  const from = rangeFault(`>=${since}`) ? version : since;
  return { why: texts.join(" "), spans: version ? spansOf([`>=${from}`]) : [] };
}

/** On one line and with a full stop, since a refusal may go on after it. */
function sentence(prose: string): string {
  const text = unwrapped(prose);
  return /[.!?。！？]["')]?$/.test(text) ? text : `${text}.`;
}
