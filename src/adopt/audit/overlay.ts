// Lays today's words and harmless entries over an old release's types.
import { pairTypes } from "../../compare/pairs.js";
import { type Contract, liveWords, missingUse } from "../../model/contract.js";
import { lastName } from "../../model/types.js";
import { alternatives, type Choice, type Entry, joinChoices, type Use } from "../../model/uses.js";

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
  const typesOf = (type: string): string[] =>
    of.after.get(type)?.map((pair) => pair.before.name) ?? [];

  const usesOf = (use: Use): Use[] =>
    "type" in use
      ? typesOf(use.type).map((type) => ({ ...use, type }))
      : [{ ...use, service: services.get(use.service) ?? use.service }];
  const listsOf = (list: Choice | undefined): (Choice | undefined)[] => {
    if (list?.kind === "methods")
      return [
        {
          ...list,
          methods: list.methods.map((name) =>
            name.replace(/^[^/]+/, (service) => services.get(service) ?? service),
          ),
        },
      ];
    if (!list || list.kind === "none") return [list];
    return [{ kind: "none" }, ...typesOf(list.type).map((type) => ({ ...list, type }))];
  };
  const carry = <T extends Entry>(entry: T): T[] =>
    usesOf(entry.use)
      .filter((use) => !missingUse(release, { use }))
      .flatMap((use) =>
        listsOf(entry.with).map((list) => ({
          ...entry,
          use,
          with:
            list &&
            joinChoices(
              alternatives(list).filter((command) => !missingUse(release, { use, with: command })),
            ),
        })),
      );
  const words = liveWords(today).map((word) => ({
    ...word,
    provisional: undefined,
    covers: word.covers.flatMap(carry),
  }));
  return {
    ...release,
    words: new Map(words.map((word) => [word.name, word])),
    harmless: today.harmless.flatMap(carry),
  };
}
