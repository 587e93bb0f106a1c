// Lays today's words and harmless entries over an old release's types.
import { carryList, carryUse, type Renaming } from "../../check/compare/carry.js";
import { pairTypes } from "../../check/compare/pairs.js";
import { type Contract, liveWords } from "../../contract/contract.js";
import { type Entry, listOf, type WithList } from "../../contract/entries.js";
import { lastName } from "../../contract/types.js";
import type { Use } from "../../contract/uses.js";

/** `contract` with each service under the name that its namesake has in `like`. */
export function withServicesOf(like: Contract, contract: Contract): Contract {
  const rename = (name: string): string =>
    !contract.services.has(name) || like.services.has(name)
      ? name
      : ([...like.services.keys()].find(
          (each) => lastName(each) === lastName(name) && !contract.services.has(each),
        ) ?? name);
  return {
    ...contract,
    calls: contract.calls.map(rename),
    serves: contract.serves?.map(rename),
    receives: contract.receives.map(rename),
    services: new Map(
      [...contract.services].map(([name, service]) => [
        rename(name),
        { ...service, name: rename(name) },
      ]),
    ),
  };
}

export function overlay(today: Contract, release: Contract): Contract {
  const renamed = withServicesOf(release, today);
  const services = new Map(
    [...today.services.keys()].map((name, index) => [
      name,
      [...renamed.services.keys()][index] ?? name,
    ]),
  );
  const { of } = pairTypes(release, renamed);
  const renaming: Renaming = {
    types: (type) => of.after.get(type)?.map((pair) => pair.before.name) ?? [],
    service: (name) => services.get(name) ?? name,
  };
  // An entry whose commands are all newer than the release still names its use there.
  const listsOf = (list: WithList | undefined): (WithList | undefined)[] =>
    list ? [[], ...carryList(list, renaming, release)].map(listOf) : [list];
  // The type in an `Any` goes by its full name, which may have had another package.
  const heldThen = (use: Use): Use => {
    if (use.kind !== "held") return use;
    const holds = renaming
      .types(use.type)
      .flatMap((type) => release.messages.get(type)?.fields.get(use.field)?.holds ?? []);
    const namesake = holds.find((each) => lastName(each) === lastName(use.message));
    return namesake && !holds.includes(use.message) ? { ...use, message: namesake } : use;
  };
  const carry = <T extends Entry>(entry: T): T[] =>
    // An entry with conditions names no addition, and no addition lies wholly behind it.
    carryUse(heldThen(entry.use), renaming, release)
      .filter(() => !entry.when)
      .flatMap((use) => listsOf(entry.with).map((list) => ({ ...entry, use, with: list })));
  const words = liveWords(today).map((word) => ({
    ...word,
    provisional: undefined,
    examples: undefined,
    announced: undefined,
    covers: word.covers.flatMap(carry),
  }));
  return {
    ...release,
    words: new Map(words.map((word) => [word.name, word])),
    harmless: today.harmless.flatMap(carry),
  };
}
