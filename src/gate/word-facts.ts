// The `word` lines of the gate's data. A gate has no semver library, so ranges become spans here.
import { type Contract, liveWords, unwrapped, type Word } from "../model/contract.js";
import { rangeFault, spansOf } from "../model/ranges.js";
import { groupBy } from "../support/collections.js";
import { fact } from "./lines.js";

export function wordFacts(contract: Contract): string[] {
  return liveWords(contract).map((word) => {
    const since = unwrapped(word.since ?? "");
    const broken = (word.broken ?? []).map(({ range, why }) =>
      fact(["broken", ...sentence(why).split(" ")], spanFacts(range)),
    );
    return fact(
      ["word", word.name],
      [
        ...(since ? [fact(["since", since])] : []),
        ...broken,
        ...conditionalFacts(contract, word, since),
      ],
    );
  });
}

function spanFacts(range: string): string[] {
  return spansOf([range]).map(({ from, below }) =>
    fact(below === undefined ? ["from", from] : ["from", from, "below", below]),
  );
}

/** A gate is not told a peer's kind, so the text names the kinds unless all share one condition. */
function conditionalFacts({ agents }: Contract, word: Word, since: string): string[] {
  const stances = [...agents.values()].flatMap(({ name, conditional }) => {
    const condition = conditional?.get(word.name);
    return condition === undefined ? [] : [{ name, condition: sentence(condition) }];
  });
  if (stances.length === 0) return [];
  const texts = [...groupBy(stances, ({ condition }) => condition)].map(([condition, kinds]) =>
    kinds.length === agents.size
      ? condition
      : `For ${kinds.map(({ name }) => name).join(" and ")}: ${condition}`,
  );
  const newEnough = isVersion(since) ? spanFacts(`>=${since}`) : [];
  return [fact(["conditional", ...texts.join(" ").split(" ")], newEnough)];
}

/** A `since` is free text. `1.8` is a version here, and `1.8 or 2.1` is not. */
function isVersion(since: string): boolean {
  return /^v?\d[\w.+-]*$/.test(since) && rangeFault(`>=${since}`) === undefined;
}

/** On one line and with a full stop, since a refusal may go on after it. */
function sentence(prose: string): string {
  const text = unwrapped(prose);
  return /[.!?。！？]["')]?$/.test(text) ? text : `${text}.`;
}
