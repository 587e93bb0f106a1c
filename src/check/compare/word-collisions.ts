// In: two contracts that have one word, of which neither need descend from the other. Out: whether
// they give it the same meaning.

import { derived } from "../../base/collections.js";
import { listed } from "../../base/phrases.js";
import { type Contract, unwrapped, type Word } from "../../contract/contract.js";
import type { Entry } from "../../contract/entries.js";
import { describe, spellShort } from "../../contract/spelling.js";
import { useKey } from "../../contract/uses.js";
import { isAnnouncedAlike } from "./announced-collisions.js";
import type { Change } from "./changes.js";
import { compare, goalAt } from "./comparison.js";
import { covered, listHolds, noneHolds } from "./conditions.js";
import { changesBetween } from "./errors.js";
import type { MessageFilter } from "./search.js";

type Growth = Change & { kind: "covers-grew" | "addition" };

/**
 * The contract with no names of fields or values, and no word provisional. A comparison reports a
 * name that moved, or a word that became provisional, in place of what that does to `covers`.
 */
const asAgentsSee = derived((contract: Contract): Contract => {
  const each = <K, V>(map: Map<K, V>, change: (value: V, key: K) => V): Map<K, V> =>
    new Map([...map].map(([key, value]) => [key, change(value, key)]));
  return {
    ...contract,
    words: each(contract.words, (word) => ({ ...word, provisional: undefined })),
    messages: each(contract.messages, (message) => ({
      ...message,
      fields: each(message.fields, (field, number) => ({ ...field, name: `f${number}` })),
    })),
    enums: each(contract.enums, (type) => ({
      ...type,
      values: each(type.values, (_, number) => [`V${number}`]),
    })),
  };
});

/** What the word promises in `more`, and not in `less`. */
export function growthOf(word: string, less: Contract, more: Contract): Growth[] {
  return changesBetween(asAgentsSee(less), asAgentsSee(more)).filter((change): change is Growth =>
    change.kind === "addition"
      ? change.behind === word
      : change.kind === "covers-grew" && change.word === word,
  );
}

/**
 * The part of that growth which the gate of `more` would send to the agents of `less`, given the
 * words that they announce. A backport has none, if other words guard all that it left out:
 *
 *     v1.0 ── v2.0 ── v3.0      v2.0 adds `snap`, and v3.0 `dry` with [stop, snap]
 *       └─── v1.1               has `dry` with [stop], and is never sent a snap
 */
export function unkeptBy(
  word: string,
  less: Contract,
  more: Contract,
  announced = less.words,
): Growth[] {
  return growthOf(word, less, more).filter(
    (change) => change.kind === "addition" || canBeSent(more, change.entry, announced),
  );
}

const withItself = derived((contract: Contract) => compare(contract, contract));

/** Whether some message has the entry's use and one of its commands, and needs only these words. */
function canBeSent(contract: Contract, entry: Entry, words: Contract["words"]): boolean {
  const comparison = withItself(contract);
  const filter: MessageFilter = {
    clauses: ({ after }) => [
      ...covered(after),
      ...noneHolds(after.filter(({ word }) => word !== undefined && !words.has(word))),
    ],
    admitsReceived: true,
  };
  return comparison.sites.all.some(
    (site) =>
      useKey(site.use) === useKey(entry.use) &&
      comparison.search(filter, goalAt(comparison, site, filter, listHolds("after", entry.with))),
  );
}

/**
 * What `theirs` says of the word, where that is not what `ours` says. It ends a sentence such as
 * "In v1.1, force …". `announced` are the words that our agents have.
 */
export function otherMeaning(
  word: string,
  theirs: Contract,
  ours: Contract,
  announced = ours.words,
): string | undefined {
  const [their, our] = [theirs.words.get(word), ours.words.get(word)];
  if (!their || !our || their.provisional || our.retired !== undefined) return undefined;
  // A provisional word is still being worked out, so it need only promise no more than theirs.
  if (our.provisional && isAnnouncedAlike(theirs, ours, word) && !unkeptBy(word, theirs, ours)[0])
    return undefined;
  const means = unwrapped(their.means);
  if (means !== unwrapped(our.means)) return `means "${means}"`;
  if (their.retired !== undefined) return undefined;
  if (their.announced && !isAnnouncedAlike(theirs, ours, word))
    return `is announced by ${spellShort(theirs, their.announced)}`;
  const unkept = [...unkeptBy(word, theirs, ours), ...unkeptBy(word, ours, theirs, announced)];
  if (unkept.length === 0) return undefined;
  const covers = (contract: Contract, { covers: entries }: Word): string =>
    listed(entries.map((entry) => describe(contract, entry))) || "nothing";
  return covers(theirs, their) === covers(ours, our)
    ? "covers fields or values that differ from these, or that have other numbers"
    : `covers ${covers(theirs, their)}`;
}
