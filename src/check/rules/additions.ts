// The wording that `widened` and `undeclared` share for an addition.

import type { Contract } from "../../contract/contract.js";
import type { Project } from "../../contract/project.js";
import { sentTypes } from "../../contract/reach.js";
import { declarationOf, spell, spellShort } from "../../contract/spelling.js";
import { fieldOf } from "../../contract/types.js";
import { isFieldUse, type Use } from "../../contract/uses.js";
import { wordYaml } from "./fixes.js";
import type { Draft } from "./rule.js";
import { sided } from "./sided.js";

const CONSEQUENCES = {
  field: {
    fails: "silent",
    consequence: sided`an old agent would drop it, and carry out the rest of the message without it.`,
  },
  "enum value": {
    fails: "silent",
    consequence: sided`an old agent would take it for the default, or for nothing.`,
  },
  bit: {
    fails: "silent",
    consequence: sided`an old agent would ignore it, and act on the other bits.`,
  },
  "listed type": {
    fails: "silent",
    consequence: sided`an old agent could not open it, and may go on without it.`,
  },
  "reply field": {
    fails: "silent",
    consequence: sided`an old agent never sends it, so its zero would look like an answer.`,
  },
  arm: {
    fails: "loud",
    consequence: sided`an old agent would see an empty command, and complain about the wrong thing.`,
  },
  method: { fails: "loud", consequence: sided`an old agent would answer UNIMPLEMENTED.` },
  service: { fails: "loud", consequence: sided`an old agent would answer UNIMPLEMENTED.` },
  "root message": {
    fails: "loud",
    consequence: sided`an old agent would not know what it had been sent.`,
  },
} as const;

function nounOf(contract: Contract, use: Use): keyof typeof CONSEQUENCES {
  if (!isFieldUse(use)) return use.kind === "root" ? "root message" : use.kind;
  if (!sentTypes(contract).has(use.type)) return "reply field";
  if (use.kind === "value") return "enum value";
  if (use.kind === "bit") return "bit";
  if (use.kind === "held") return "listed type";
  return fieldOf(contract, use).oneof === undefined ? "field" : "arm";
}

export function draftAddition({ contract, sources }: Project, use: Use, behind?: string): Draft {
  const noun = nounOf(contract, use);
  // A service's package is on the wire, and may be all that changed.
  const subject = `${(isFieldUse(use) ? spellShort : spell)(contract, use)} is a new ${noun}`;
  const canBeOptional =
    noun === "reply field" && isFieldUse(use) && fieldOf(contract, use).label === "implicit";
  const otherwise = canBeOptional
    ? "make it optional, or list it under harmless"
    : sided`list it under harmless if every agent may drop it`;
  return {
    place: sources.declaration(declarationOf(contract, use)),
    word: behind,
    use,
    what: behind
      ? `${subject} behind the released word ${behind}, which would now promise it too.`
      : `${subject} that no word or harmless entry names.`,
    ...CONSEQUENCES[noun],
    advice: sided`Add a word (or ${otherwise}):`,
    yaml: wordYaml(contract, { use }, behind),
  };
}
