// The messages that are sent to builds, and the places in one where a field can be set.

import { derived, known } from "../base/collections.js";
import { type Contract, entriesByUse, unindexedUses } from "../contract/contract.js";
import {
  type Example,
  type ExampleMessage,
  type ExampleValue,
  inKeyOrder,
  packed,
  typeInUrl,
} from "../contract/examples.js";
import { sentType } from "../contract/reach.js";
import { open } from "../contract/semantics/evaluate.js";
import { exampleToMessage } from "../contract/semantics/examples.js";
import { entriesOfField } from "../contract/semantics/needs.js";
import {
  armsOf,
  bitsIn,
  bitWidth,
  childOf,
  childrenOf,
  type Field,
  isSingular,
  type Types,
} from "../contract/types.js";
import { type FieldUse, methodUse, type Use, useKey, usesOf } from "../contract/uses.js";
import { isLeaf } from "../contract/well-known.js";

/** A message to send: an example, or one that was grown from it. */
export interface Probe extends Pick<Example, "root" | "send" | "reply"> {
  /** The type of `send`. */
  type: string;
  /** What the same process is sent first, in order. */
  earlier?: Probe[];
  /** The example that it is, or was grown from. */
  from?: Example;
}

/** One field of one message within a probe. */
export interface Slot {
  type: string;
  field: Field;
  /** Absent where it is not on the wire. */
  value?: ExampleValue;
  parent?: Slot;
  /** The probe's message with this value here, or with none. It displaces another arm. */
  put(value?: ExampleValue): ExampleMessage;
}

export function probeOf(contract: Contract, example: Example): Probe {
  const { root, send, reply, earlier } = example;
  return {
    root,
    send,
    reply,
    type: sentType(contract, root) ?? root,
    earlier: earlier?.map((step) => probeOf(contract, step)),
    from: example,
  };
}

export const probeKey = derived(({ root, send, earlier = [] }: Probe): string =>
  [...earlier.map(probeKey), `${root} ${JSON.stringify(inKeyOrder(send))}`].join("\n"),
);

/** A sequence as far as its first step, then as far as its second, and so on to itself. */
export function stagesOf<Step extends { earlier?: Step[] }>(whole: Step): Step[] {
  const { earlier = [] } = whole;
  return [...earlier.map((step, index) => ({ ...step, earlier: earlier.slice(0, index) })), whole];
}

export function rootUse({ root, type }: Probe): Use {
  return root.startsWith("/") ? methodUse(root.slice(1)) : { kind: "root", type };
}

/** The message that this field holds, unless it is one that capword does not look into. */
export function innerType(types: Types, field: Field): string | undefined {
  const child = childOf(field);
  return child === undefined || isLeaf(types, child) ? undefined : child;
}

/** The same for one of its values, which in a listed `Any` names its own type. */
function messageIn(
  types: Types,
  field: Field,
  item: ExampleValue,
): { type: string; message: ExampleMessage } | undefined {
  const message = item as ExampleMessage;
  const type = field.holds ? typeInUrl(String(message["@type"])) : childOf(field);
  if (type === undefined || isLeaf(types, type) || field.holds?.includes(type) === false)
    return undefined;
  return { type, message: field.holds ? ((message.value ?? {}) as ExampleMessage) : message };
}

/** Whether this value puts the field on the wire. */
export function isOnWire(field: Field, value: ExampleValue | undefined): value is ExampleValue {
  if (value === undefined) return false;
  if (isSingular(field) && field.label !== "implicit") return true;
  if (typeof value === "object") return Object.keys(value ?? {}).length > 0;
  return !value ? false : !(value === "0" && field.type.endsWith("64"));
}

/** A field's values, each with its index or key. */
export function itemsOf(field: Field, value: ExampleValue): [string | undefined, ExampleValue][] {
  return isSingular(field) ? [[undefined, value]] : Object.entries(value as ExampleMessage);
}

/** The value of a field that holds this one item. */
export function holding(field: Field, item: ExampleValue, key?: string): ExampleValue {
  if (field.label === "repeated") return [item];
  if (field.label !== "map") return item;
  return { [key ?? { string: "capword", bool: "true" }[field.key ?? ""] ?? "1"]: item };
}

/** How deep, and how many fields, to look for flags in messages that a probe does not have. */
const MAX_UNSET_DEPTH = 5;
const MAX_SLOTS = 2000;

/**
 * Every field of the probe's messages, outermost first. With `fresh`, which makes an empty message,
 * so are those of the messages that it could have beside them.
 */
export function slotsOf(
  types: Types,
  probe: Probe,
  fresh?: (type: string) => ExampleMessage,
): Slot[] {
  if (isLeaf(types, probe.type)) return [];
  const slots: Slot[] = [];
  const queue = [
    {
      type: probe.type,
      message: probe.send,
      parent: undefined as Slot | undefined,
      unset: [] as string[],
      wrap: (message: ExampleMessage): ExampleMessage => message,
    },
  ];
  for (const { type, message, parent, unset, wrap } of queue) {
    const owner = known(types.messages, type);
    for (const field of owner.fields.values()) {
      const given = message[field.number];
      const value = unset.length === 0 && isOnWire(field, given) ? given : undefined;
      const put: Slot["put"] = (next) => {
        const copy = { ...message };
        for (const { number } of field.oneof ? armsOf(owner, field.oneof) : [field])
          delete copy[number];
        return wrap(isOnWire(field, next) ? { ...copy, [field.number]: next } : copy);
      };
      const slot: Slot = { type, field, value, parent, put };
      slots.push(slot);
      for (const [key, item] of value === undefined ? [] : itemsOf(field, value)) {
        const inner = messageIn(types, field, item);
        if (!inner) continue;
        const within = (next: ExampleMessage): ExampleValue => {
          const whole = field.holds ? { ...(item as ExampleMessage), value: next } : next;
          return key === undefined
            ? whole
            : Object.assign(Array.isArray(value) ? [] : {}, value, { [key]: whole });
        };
        queue.push({ ...inner, parent: slot, unset, wrap: (next) => put(within(next)) });
      }
      const isOpen = unset.length < MAX_UNSET_DEPTH && slots.length < MAX_SLOTS;
      if (!fresh || !isOpen || value !== undefined || field.oneof) continue;
      for (const inner of childrenOf(field)) {
        if (isLeaf(types, inner) || unset.includes(inner)) continue;
        queue.push({
          type: inner,
          message: fresh(inner),
          parent: slot,
          unset: [...unset, inner],
          wrap: (next) => put(holding(field, field.holds ? packed(inner, next) : next)),
        });
      }
    }
  }
  return slots;
}

export type SetSlot = Slot & { value: ExampleValue };

/** Whether it is set, and the message is valid and still the same command without it. */
export function isClearable(slot: Slot): slot is SetSlot {
  return slot.value !== undefined && !slot.field.oneof && slot.field.label !== "required";
}

/** The fields that are on the wire. */
export function settingsOf(types: Types, probe: Probe): SetSlot[] {
  return slotsOf(types, probe).filter((slot): slot is SetSlot => slot.value !== undefined);
}

/** A field that is set, as uses: one for each enum value, declared bit or listed type, or else the field. */
export function usesAt({ type, field, value }: SetSlot): [FieldUse, ...FieldUse[]] {
  const at = { type, field: field.number };
  const [first = { kind: "field", ...at }, ...others] = itemsOf(field, value).flatMap(
    ([, item]): FieldUse[] => {
      if (field.kind === "enum") return [{ kind: "value", ...at, value: Number(item) }];
      if (field.holds) {
        const url = (item as ExampleMessage)["@type"] ?? "";
        return [{ kind: "held", ...at, message: typeInUrl(String(url)) }];
      }
      const mask = field.bits ? BigInt.asUintN(bitWidth(field), BigInt(String(item))) : 0n;
      return bitsIn(mask).map((bit) => ({ kind: "bit", ...at, bit }));
    },
  );
  return [first, ...others];
}

export function useAt(slot: SetSlot): FieldUse {
  return usesAt(slot)[0];
}

/** The uses of this setting that a word or a `harmless` entry names. */
export function namedUses(contract: Contract, { type, field, value }: SetSlot): FieldUse[] {
  if (entriesOfField(contract, { kind: "field", type, field: field.number }).length === 0)
    return [];
  const message = exampleToMessage(contract, type, { [field.number]: value });
  return open(known(contract.messages, type), message)
    .settings.flatMap((setting) =>
      usesOf(type, setting, unindexedUses(contract, type, field.number)),
    )
    .filter((use) => entriesByUse(contract).has(useKey(use)));
}

/** What a probe's last step asks for, without its ids, names and sizes. */
export function traitsOf(contract: Contract, probe: Probe): Set<string> {
  const uses = settingsOf(contract, probe).flatMap((slot) => [
    ...usesAt(slot),
    ...namedUses(contract, slot),
  ]);
  return new Set([rootUse(probe), ...uses].map(useKey));
}

export function isSwitch({ kind, type }: Field): boolean {
  return kind === "enum" || type === "bool" || type === "google.protobuf.BoolValue";
}
