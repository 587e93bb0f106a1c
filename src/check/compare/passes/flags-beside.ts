// The flags that can stand beside a new command. A released `with` list cannot name the command, so
// its flag is refused with it. A flag that nothing names goes through, handled or not.
// In: the paired types. Out: the new commands, and each one's flags of either kind.

import { derived, groupBy, known, uniqueBy } from "../../../base/collections.js";
import { allEntries, type Contract, entriesByUse } from "../../../contract/contract.js";
import { type Command, commandsIn, type Entry, listOf } from "../../../contract/entries.js";
import { fieldsLeading, sentTypes, surrounding } from "../../../contract/reach.js";
import {
  alternativesOf,
  calledMethods,
  decisionKey,
  decisionOf,
} from "../../../contract/semantics/decisions.js";
import { decide } from "../../../contract/semantics/lists.js";
import { entriesOfField, entriesOn } from "../../../contract/semantics/needs.js";
import { isFlag, possibleWith } from "../../../contract/semantics/travels-with.js";
import { childrenOf, type Field, fieldOf } from "../../../contract/types.js";
import {
  type FieldUse,
  isFieldUse,
  listedUses,
  methodPath,
  ownerOf,
  type Use,
  useKey,
  wholeOf,
} from "../../../contract/uses.js";
import type { Change } from "../changes.js";
import type { Comparison } from "../comparison.js";
import { isNewCommand } from "../restate.js";

/** The new arms, methods and roots, and the new values of an enum field that a list picks from. */
export function newCommands(comparison: Comparison): Command[] {
  const { after, pairs } = comparison;
  const arms = pairs.flatMap(({ sent, before, after: { name, fields } }) =>
    [...fields.values()]
      .filter(({ number, oneof }) => sent && oneof !== undefined && !before.fields.has(number))
      .map(({ number }): Command => ({ kind: "field", type: name, field: number })),
  );
  const enums = allEntries(after).flatMap(({ entry }) =>
    entry.with?.kind === "values" && comparison.of.after.has(entry.with.type)
      ? commandsIn(entry.with).map((command) => decisionOf(after, command))
      : [],
  );
  const others = uniqueBy([...enums, { kind: "method" as const }], decisionKey).flatMap(
    (decision) => alternativesOf(after, decision),
  );
  return uniqueBy([...arms, ...others], useKey).filter((each) => isNewCommand(comparison, each));
}

/** One change for each new command with which a flag is refused, once something names the command. */
export function diffFlagsBeside(comparison: Comparison, additions: Change[]): Change[] {
  const undeclared = new Set(
    additions.flatMap((each) => (each.kind === "addition" ? useKey(each.use) : [])),
  );
  return newCommands(comparison).flatMap((command): Change[] => {
    if (undeclared.has(useKey(command))) return [];
    // `with: []` refuses its use with every command, which is no news about this one.
    const refused = around(comparison.after, command).refused.filter(
      ({ use }) => listedWith(comparison.after, use).length > 0,
    );
    return refused.length > 0 ? [{ kind: "flags-refused", use: command, flags: refused }] : [];
  });
}

export interface FlagsBeside {
  /** Each has the command as its list, and `when` if it is refused only on those conditions. */
  refused: Entry[];
  unnamed: FieldUse[];
}

/** What is inside a brand-new type came with the command, so it is never called unnamed. */
export function flagsBeside({ after, of }: Comparison, command: Command): FlagsBeside {
  const { refused, fields } = around(after, command);
  const outside = fieldsOutside(after, command);
  const refusedOutside = outside.flatMap((use) => refusalsOn(after, use, command, new Set()));
  const unnamed = uniqueBy(
    [...fields, ...outside.filter((use) => !closes(refusedOutside, use))],
    useKey,
  )
    .filter((use) => of.after.has(use.type))
    .flatMap((use) =>
      entriesOfField(after, use).length === 0
        ? [use]
        : listedUses(after, use.type, fieldOf(after, use)).filter(
            (each) => entriesOn(after, each).length === 0,
          ),
    );
  return {
    refused: uniqueBy([...refused, ...refusedOutside], ({ use }) => useKey(use)),
    unnamed: unnamed.filter((use) => isFlag(after, use)),
  };
}

/** Walks the command's message and what that holds, but not past a field that is refused. */
function around(contract: Contract, command: Command): { refused: Entry[]; fields: FieldUse[] } {
  const top = messageOf(contract, command);
  const own = isFieldUse(command) ? fieldOf(contract, command) : undefined;
  const [refused, fields]: [Entry[], FieldUse[]] = [[], []];
  const types = new Set([top]);
  for (const type of types) {
    for (const field of known(contract.messages, type).fields.values()) {
      if (field !== own) {
        if (type === top && own && areRivals(own, field)) continue;
        const use: FieldUse = { kind: "field", type, field: field.number };
        const found = refusalsOn(contract, use, command, types);
        refused.push(...found);
        if (closes(found, use)) continue;
        fields.push(use);
      }
      for (const child of childrenOf(field)) types.add(child);
    }
  }
  return { refused, fields };
}

/** Whether the whole field is refused, on no condition. */
function closes(refused: Entry[], field: FieldUse): boolean {
  return refused.some(({ use, when }) => useKey(use) === useKey(field) && !when);
}

function messageOf(contract: Contract, command: Command): string {
  if (!("service" in command)) return command.type;
  return known(requestTypes(contract), methodPath(command));
}

const requestTypes = derived(
  (contract: Contract) =>
    new Map(calledMethods(contract).map(({ method, type }) => [method, type])),
);

function areRivals(one: Field, other: Field): boolean {
  return one.oneof !== undefined && one.oneof === other.oneof;
}

/** The uses that entries name, by the key of their field. */
const namedUses = derived((contract: Contract) => {
  const uses = allEntries(contract).map(({ entry }) => entry.use);
  return groupBy(uniqueBy(uses, useKey).filter(isFieldUse), (use) => useKey(wholeOf(use)));
});

/** Every command in the lists of a use. */
function listedWith(contract: Contract, use: Use): Command[] {
  return known(entriesByUse(contract), useKey(use)).flatMap(({ entry }) => commandsIn(entry.with));
}

function refusalsOn(
  contract: Contract,
  field: FieldUse,
  command: Command,
  within: Set<string>,
): Entry[] {
  const uses = namedUses(contract).get(useKey(field)) ?? [];
  return uses.flatMap((use) => refusal(contract, use, command, within));
}

/**
 * A list may be about another choice, which the message is free to make as well: one in a message
 * on the way to the use (`within`), or one further out that leads to the command.
 */
function refusal(
  contract: Contract,
  use: FieldUse,
  command: Command,
  within: Set<string>,
): Entry[] {
  const entries = known(entriesByUse(contract), useKey(use));
  if (!decide(entries, [command]).uncovered) return [];
  const choiceOf = (each: Command): string => decisionKey(decisionOf(contract, each));
  const isPickedToo = (each: Command): boolean =>
    choiceOf(each) !== choiceOf(command) &&
    (within.has(ownerOf(each)) || possibleWith(contract, command, [each]).length > 0);
  if (listedWith(contract, use).some(isPickedToo)) return [];
  const when = entries.every(({ entry }) => entry.when) ? entries[0]?.entry.when : undefined;
  return [{ use, with: listOf([command]), ...(when && { when }) }];
}

/** The fields of the envelopes around the command. No list on one of them can name the command. */
function fieldsOutside(contract: Contract, command: Command): FieldUse[] {
  if (!isFieldUse(command)) return [];
  return [...surrounding(contract, command.type)]
    .filter((type) => type !== command.type && sentTypes(contract).has(type))
    .flatMap((type) => {
      const ways = fieldsLeading(contract, type, command.type);
      return [...known(contract.messages, type).fields.values()]
        .filter((field) => !ways.includes(field) && ways.some((way) => !areRivals(way, field)))
        .map(({ number }): FieldUse => ({ kind: "field", type, field: number }));
    });
}
