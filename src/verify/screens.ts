// Which probes may be sent to which build.
import { derived } from "../base/collections.js";
import { type Contract, entriesByUse } from "../contract/contract.js";
import { stepsOf } from "../contract/examples.js";
import { evaluateExample } from "../contract/semantics/examples.js";
import { useKey } from "../contract/uses.js";
import { namedUses, type Probe, rootUse, type SetSlot, settingsOf, usesAt } from "./messages.js";
import type { OldRelease } from "./old-release.js";

/** Why a probe may not be sent, if it may not. */
export type Screen = (probe: Probe) => "refused" | "unknownToBaseline" | undefined;

/** Lets through what the gate would send to a build with these words. */
export function gateScreen(contract: Contract, words: Set<string>): Screen {
  const allows = derived((probe: Probe) => {
    const { needs, uncovered } = evaluateExample(contract, probe);
    return uncovered.length === 0 && needs.every((word) => words.has(word));
  });
  return (probe) => (allows(probe) ? undefined : "refused");
}

/** Of that, also stops a field that the baseline's release lacks and that nothing names. */
export function baselineScreen(
  contract: Contract,
  shared: Set<string>,
  release: OldRelease,
): Screen {
  const gate = gateScreen(contract, shared);
  const isLacked = (slot: SetSlot): boolean => usesAt(slot).some(release.lacks);
  // The gate has passed it, so what is named is either harmless or under a word that the baseline has.
  const isExcused = (slot: SetSlot | undefined): boolean =>
    slot !== undefined &&
    ((isLacked(slot) && namedUses(contract, slot).length > 0) ||
      isExcused(slot.parent as SetSlot | undefined));
  const isUnknown = (step: Probe): boolean =>
    release.lacks(step.root)
      ? evaluateExample(contract, step).needs.length === 0 &&
        !entriesByUse(contract).has(useKey(rootUse(step)))
      : settingsOf(contract, step).some((slot) => isLacked(slot) && !isExcused(slot));
  const hasUnknown = derived((probe: Probe) => stepsOf<Probe>(probe).some(isUnknown));
  return (probe) => gate(probe) ?? (hasUnknown(probe) ? "unknownToBaseline" : undefined);
}
