// A word's other names, nested as the templates lay them out.

import { groupBy, sortedBy } from "../base/collections.js";
import { type Contract, everyWord, type Language } from "../contract/contract.js";

export interface AliasView {
  name: string;
  /** The constant and the word that it stands for, or else `members`. */
  constant?: string;
  word?: string;
  members?: AliasView[];
  /** Leads from a Rust module back to the constants. */
  up: string;
  /** Whether its members are all constants, which then make a type, as an enum's do. */
  isFlat?: boolean;
}

export function aliasViews(contract: Contract, language: Language): AliasView[] {
  const all = everyWord(contract).flatMap((word) =>
    (word.aliases?.[language] ?? []).map((path) => ({ path, word })),
  );
  const nest = (items: typeof all, depth: number): AliasView[] =>
    [...groupBy(items, ({ path }) => path[depth] ?? "")].map(([key, group]) => {
      const name = /^[A-Za-z_]\w*$/.test(key) ? key : `"${key}"`;
      const up = "super::".repeat(depth);
      if (group[0]?.path.length === depth + 1) {
        const { word } = group[0];
        return { name, up, constant: word.constant[language], word: word.name };
      }
      return {
        name,
        up,
        members: nest(group, depth + 1),
        isFlat: group.every(({ path }) => path.length === depth + 2),
      };
    });
  return nest(
    sortedBy(all, ({ path }) => path.join(" ")),
    0,
  );
}
