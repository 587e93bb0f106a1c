import { allEntries, type Contract } from "../contract.js";
import type { Entry } from "../entries.js";
import { FIELD_MASK, fieldOf, linksOf } from "../types.js";
import { isFieldUse, isIndexed } from "../uses.js";
import type { Lock } from "./schema.js";

/** The lowest format that can hold the contract, so that an older capword reads all that it can. */
export function formatOf(contract: Contract): Lock["format"] {
  const isNewEntry = ({ use, with: list, when }: Entry): boolean =>
    when !== undefined ||
    (list?.kind === "methods" && list.roots !== undefined) ||
    (isFieldUse(use) && !isIndexed(use)) ||
    (use.kind === "string" && fieldOf(contract, use).type === FIELD_MASK);
  const isNew =
    contract.reverse ||
    contract.gone?.size ||
    [...contract.words.values()].some(
      ({ announced, broken, examples }) => announced ?? broken ?? examples?.length,
    ) ||
    [...contract.agents.values()].some(({ conditional }) => conditional) ||
    allEntries(contract).some(({ entry }) => isNewEntry(entry)) ||
    [...contract.messages.values()].some(
      (message) => message.external || linksOf(message).some(({ holds, bits }) => holds ?? bits),
    );
  return isNew ? 2 : 1;
}
