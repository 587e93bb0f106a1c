// Says which flag or command a difference turns on, and puts those of one cause together.

import { groupBy, uniqueBy } from "../base/collections.js";
import { type Contract, entriesByUse } from "../contract/contract.js";
import type { Command } from "../contract/entries.js";
import { decisionKey, decisionOf } from "../contract/semantics/decisions.js";
import { takesIn } from "../contract/semantics/lists.js";
import { isSingular } from "../contract/types.js";
import { type Use, useKey } from "../contract/uses.js";
import { isCrash } from "./adapter.js";
import { isFailure, showAnswer, showProbe } from "./answers.js";
import type { Difference, Sample, Trial } from "./differences.js";
import {
  isClearable,
  isSwitch,
  namedUses,
  rootUse,
  type SetSlot,
  type Slot,
  settingsOf,
  useAt,
} from "./messages.js";
import { isInReply } from "./parts.js";
import type { Grown } from "./probes.js";
import type { Divergence } from "./results.js";

/** A message from which nothing can be taken without the answers becoming the same. */
export interface Witness {
  probe: Grown;
  trial: Trial;
  differences: Difference[];
}

interface Blame {
  use: Use;
  /** Where `use` is a flag, the command that it came with. */
  command?: Command;
  isFlag: boolean;
}

/** The witnesses come smallest first. */
export function byCause(contract: Contract, witnesses: Witness[]): Divergence[] {
  const blamed = witnesses.map((witness) => ({ ...witness, ...blame(contract, witness.probe) }));
  const groups = groupBy(blamed, ({ use, isFlag, differences }) => {
    const shapes = [...new Set(differences.map(({ shape }) => shape))].sort().join(" ");
    return isFlag || shapes === "" ? useKey(use) : `reply ${shapes}`;
  });
  return [...groups.values()].flatMap(([first, ...rest]) => {
    if (!first) return [];
    const { probe, trial, use, command } = first;
    const typical = (samples: Sample[]): Sample =>
      (samples.find(({ answer }) => !isFailure(answer)) ?? samples[0]) as Sample;
    const [old, next] = [typical(trial.baseline), typical(trial.build)];
    const decision = (each: Command): string => decisionKey(decisionOf(contract, each));
    const commands = [first, ...rest].flatMap((each) =>
      command && each.command && decision(each.command) === decision(command) ? [each.command] : [],
    );
    const entries = entriesByUse(contract).get(useKey(use)) ?? [];
    return {
      sent: showProbe(contract, probe),
      answers: {
        baseline: showAnswer(contract, probe, old),
        build: showAnswer(contract, probe, next),
      },
      differences: first.differences.flatMap(({ text }) => text ?? []),
      isSilent: !isFailure(old.answer),
      isInReply: first.differences.some(isInReply),
      use,
      commands: uniqueBy(commands, useKey),
      others: rest.map((each) => showProbe(contract, each.probe)),
      named:
        entries.find(({ entry }) => entry.with && command && takesIn(entry.with, command)) ??
        entries[0],
      logs: isFailure(next.answer) ? next.logs : [],
      baselineLogs: isCrash(old.answer) ? old.logs : [],
    };
  });
}

export function blame(contract: Contract, probe: Grown): Blame {
  const settings = settingsOf(contract, probe);
  const useOf = (slot: SetSlot): Use => namedUses(contract, slot).at(-1) ?? useAt(slot);
  const isNamed = (slot: SetSlot): boolean => namedUses(contract, slot).length > 0;
  const isChanged = ({ field }: Slot): boolean => field === probe.changed?.field;
  const beside = settings.filter(isClearable);
  const switches = beside.filter((slot) => isSwitch(slot.field) || isNamed(slot));
  const given = probe.from ? settingsOf(contract, { ...probe, send: probe.from.send }) : [];
  // The likeliest first: nobody has thought about a flag that nothing names.
  const [flag] = [
    ...switches.filter((slot) => !isNamed(slot) && slot.field.kind !== "enum"),
    ...switches.filter(isChanged),
    ...beside.filter((slot) => isChanged(slot) && !given.some(({ field }) => field === slot.field)),
    ...switches,
  ];
  const root = rootUse(probe);
  const arms = settings.filter(({ field }) => field.oneof !== undefined);
  if (!flag) {
    const arm = arms.at(-1);
    return { use: arm ? useOf(arm) : root, isFlag: false };
  }
  // A list is read in the nearest message of its type, at or around the flag.
  const choices = [
    ...arms,
    ...settings.filter(
      (slot) => slot !== flag && slot.field.kind === "enum" && isSingular(slot.field),
    ),
  ];
  const scopes: (Slot | undefined)[] = [];
  for (let at: Slot | undefined = flag; at; at = at.parent) scopes.push(at.parent);
  const [choice] = scopes.flatMap((scope) => choices.filter(({ parent }) => parent === scope));
  const command: Command | undefined = choice
    ? choice.field.oneof
      ? { kind: "field", type: choice.type, field: choice.field.number }
      : (useAt(choice) as Command)
    : root.kind === "method"
      ? root
      : undefined;
  return { use: useOf(flag), command, isFlag: true };
}
