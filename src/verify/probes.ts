// Grows probes. A *base* is a message for one command: an example, or one made for a command that has
// none. A probe is a base with at most one field changed, in its last step.
import { createHash } from "node:crypto";
import { ensure, sortedBy, uniqueBy } from "../base/collections.js";
import type { Contract } from "../contract/contract.js";
import type { ExampleValue } from "../contract/examples.js";
import { halvesAt, rootName, rootsOf } from "../contract/reach.js";
import { entriesOfField } from "../contract/semantics/needs.js";
import { isSingular } from "../contract/types.js";
import { useKey } from "../contract/uses.js";
import { isLeaf } from "../contract/well-known.js";
import {
  isClearable,
  isSwitch,
  namedUses,
  type Probe,
  probeKey,
  type SetSlot,
  type Slot,
  settingsOf,
  slotsOf,
  stagesOf,
  useAt,
} from "./messages.js";
import type { ProbeCounts } from "./results.js";
import type { Screen } from "./screens.js";
import { type Values, valuesFrom } from "./values.js";

export interface Grown extends Probe {
  /** The field in which it differs from its base. */
  changed?: Pick<Slot, "type" | "field">;
}

/** Changes that are weighed for one probe of the limit. The rest are only counted. */
const CHOICE = 100;
const MAX_SUBJECTS = 3;

export function growProbes(
  contract: Contract,
  examples: Probe[],
  screen: Screen,
  limit: number,
): { probes: Grown[]; leftOut: Omit<ProbeCounts["leftOut"], "unexamined"> } {
  const values = valuesFrom(contract, examples.flatMap(stagesOf));
  const leftOut = { refused: 0, unknownToBaseline: 0, overLimit: 0 };
  const probes: Grown[] = [];
  const seen = new Set<string>();
  const offer = (probe: Grown): void => {
    const key = probeKey(probe);
    if (seen.has(key)) return;
    seen.add(key);
    const cause = screen(probe) ?? (probes.length < limit ? undefined : "overLimit");
    if (cause) leftOut[cause]++;
    else probes.push(probe);
  };

  const bases = basesOf(contract, examples, values, screen);
  // Only a last step's answer is compared, so a sequence is also sent as far as each earlier one.
  for (const base of [...bases, ...examples.flatMap(stagesOf)]) offer(base);
  const changes: { order: string; make(): Grown }[] = [];
  for (const [index, base] of bases.entries()) {
    if (screen(base)) continue;
    for (const slot of slotsOf(contract, base, values.fresh)) {
      const tier = isLikely(contract, slot) ? 0 : 1;
      for (const value of [...values.of(slot), ...(isClearable(slot) ? [undefined] : [])]) {
        if (changes.length >= CHOICE * limit) leftOut.overLimit++;
        else
          changes.push({
            order: tier + shuffled(`${index} ${changes.length}`),
            make: () => ({ ...base, send: slot.put(value), changed: slot }),
          });
      }
    }
  }
  for (const { make } of sortedBy(changes, ({ order }) => order)) offer(make());
  return { probes, leftOut };
}

/** The same order in every run, so that a limit cuts evenly and a finding can be had again. */
function shuffled(key: string): string {
  return createHash("sha256").update(key).digest("hex");
}

function isLikely(contract: Contract, { type, field }: Slot): boolean {
  const use = { kind: "field", type, field: field.number } as const;
  return isSwitch(field) || entriesOfField(contract, use).length > 0;
}

/** Whether a command stands without it. */
function isDispensable(contract: Contract, slot: Slot): boolean {
  return isClearable(slot) && (isSwitch(slot.field) || namedUses(contract, slot).length > 0);
}

/** The bases. Those that `screen` stops are among them, to be counted. */
function basesOf(contract: Contract, examples: Probe[], values: Values, screen: Screen): Probe[] {
  // A command counts once for each state, root and field that leads to it, which ends any recursion.
  const keyOf = ({ root, earlier = [] }: Probe, slot: Slot, value: ExampleValue): string =>
    `${earlier.map(probeKey)} ${root} ${slot.parent?.type} ${slot.parent?.field.number} ${useKey(useAt({ ...slot, value }))}`;
  const isCommand = ({ field }: Slot): boolean =>
    field.oneof !== undefined || (field.kind === "enum" && isSingular(field));
  const tried = new Map<string, Set<string>>();
  /** An arm may work with only some of the examples' ids, so it is tried with a few of them. */
  const isFirstTry = (
    probe: Probe,
    settings: SetSlot[],
    slot: Slot,
    value: ExampleValue,
  ): boolean => {
    const ids = settings.filter(
      (each) =>
        slot.field.oneof &&
        each.type === slot.type &&
        !each.field.oneof &&
        each.field.kind === "scalar" &&
        !isDispensable(contract, each),
    );
    const subject = JSON.stringify(ids.map((each) => [each.field.number, each.value]));
    const subjects = ensure(tried, keyOf(probe, slot, value), () => new Set());
    if (subjects.has(subject) || subjects.size >= MAX_SUBJECTS) return false;
    subjects.add(subject);
    return true;
  };
  const bases: Probe[] = [];

  /** With its flags, and with none but `kept`: the baseline may take only the one. */
  const add = (probe: Probe, kept?: Slot): void => {
    let plain = probe;
    for (;;) {
      const flag = settingsOf(contract, plain).findLast(
        (slot) => isDispensable(contract, slot) && !leadsTo(slot, kept),
      );
      if (!flag) break;
      plain = { ...plain, send: flag.put() };
    }
    for (const each of plain === probe ? [probe] : [probe, plain]) {
      bases.push(each);
      if (screen(each)) continue;
      const settings = settingsOf(contract, each);
      for (const slot of settings.filter(isCommand)) isFirstTry(each, settings, slot, slot.value);
    }
  };

  for (const example of examples) add(example);
  for (const root of rootsOf(contract)) {
    const name = rootName(root);
    if (!root.sent || bases.some((base) => base.root === name && !screen(base))) continue;
    const { type } = root;
    const like = examples.flatMap(stagesOf).find((each) => each.type === type);
    const send = like?.send ?? (isLeaf(contract, type) ? {} : values.fresh(type));
    add({ root: name, type, send, reply: replyTo(contract, root.method) });
  }
  for (const base of bases) {
    if (screen(base)) continue;
    const settings = settingsOf(contract, base);
    for (const slot of slotsOf(contract, base, values.fresh).filter(isCommand)) {
      for (const value of values.of(slot))
        if (isFirstTry(base, settings, slot, value)) add({ ...base, send: slot.put(value) }, slot);
    }
  }
  return uniqueBy(bases, probeKey);
}

function leadsTo(slot: Slot, inner: Slot | undefined): boolean {
  return inner !== undefined && (slot.field === inner.field || leadsTo(slot, inner.parent));
}

function replyTo(contract: Contract, method: string | undefined): string | undefined {
  const reply = halvesAt(contract, method)?.received;
  const types = (method ? [reply ?? ""] : contract.receives).filter((type) =>
    contract.messages.has(type),
  );
  return types.length === 1 ? types[0] : undefined;
}
