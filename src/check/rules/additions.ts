// The wording that `widened` and `undeclared` share for an addition.

import type { Contract } from "../../contract/contract.js";
import { reachable, sentTypes } from "../../contract/reach.js";
import { declarationOf, shortName, spell, spellShort } from "../../contract/spelling.js";
import { fieldOf } from "../../contract/types.js";
import { isFieldUse, ownerOf, type Use } from "../../contract/uses.js";
import { addCommand } from "./add-command.js";
import { addHarmless, addWord } from "./fixes.js";
import type { Draft, RuleContext } from "./rule.js";

/** What an old agent does with each kind of addition. */
const OUTCOMES = {
  field: ["silent", "would drop it, and carry out the rest of the message without it"],
  "enum value": ["silent", "would take it for the default, or for nothing"],
  bit: ["silent", "would ignore it, and act on the other bits"],
  "listed type": ["silent", "could not open it, and may go on without it"],
  "reply field": ["silent", "never sends it, so its zero would look like an answer"],
  arm: ["loud", "would see an empty command, and complain about the wrong thing"],
  method: ["loud", "would answer UNIMPLEMENTED"],
  service: ["loud", "would answer UNIMPLEMENTED"],
  "served root": ["silent", "may call it, and its responses were compared with no release"],
  "root message": ["loud", "would not know what it had been sent"],
} as const;

function nounOf(contract: Contract, use: Use): keyof typeof OUTCOMES {
  if ("service" in use && contract.serves?.includes(use.service)) return "served root";
  if (!isFieldUse(use)) return use.kind === "root" ? "root message" : use.kind;
  if (!sentTypes(contract).has(use.type)) return "reply field";
  if (use.kind === "value") return "enum value";
  if (use.kind === "bit") return "bit";
  if (use.kind === "held") return "listed type";
  return fieldOf(contract, use).oneof === undefined ? "field" : "arm";
}

/** A service that is taken to answer with this type. */
function answeringService(contract: Contract, type: string): string | undefined {
  return contract.receives.find((name) => {
    const methods = [...(contract.services.get(name)?.methods.values() ?? [])];
    return reachable(
      contract,
      methods.map(({ response }) => response),
    ).has(type);
  });
}

export function draftAddition(project: RuleContext, use: Use, behind?: string): Draft {
  const { contract, sources, receiver, anOldReceiver } = project;
  const noun = nounOf(contract, use);
  const [fails, outcome] = OUTCOMES[noun];
  // A service's package is on the wire, and may be all that changed.
  const subject = `${(isFieldUse(use) ? spellShort : spell)(contract, use)} is a new ${noun}`;
  const canBeOptional =
    noun === "reply field" && isFieldUse(use) && fieldOf(contract, use).label === "implicit";
  const otherwise = canBeOptional
    ? "make it optional, or list it under harmless"
    : `list it under harmless if every ${receiver} may drop it`;
  const service = noun === "reply field" ? answeringService(contract, ownerOf(use)) : undefined;
  const ifServed = service
    ? `If it is ${receiver}s that call ${shortName(contract, service)}, this is no reply: first move the service to ${project.isReverse ? "reverse" : "protocol"}.serves. `
    : "";
  return {
    place: sources.declaration(declarationOf(contract, use)),
    word: behind,
    use,
    what: behind
      ? `${subject} behind the released word ${behind}, which would now promise it too.`
      : `${subject} that no word or harmless entry names.`,
    fails,
    consequence: `${anOldReceiver} ${outcome}.`,
    advice: `${ifServed}Add a word (or ${otherwise}).`,
    command: addCommand(project, { use }, { family: behind }),
    ways: [
      ...(canBeOptional ? [{ title: "Make it optional." }] : []),
      {
        title: `List it under harmless, if every ${receiver} may drop it.`,
        edits: [addHarmless(contract, [{ use }])],
      },
      { title: "Add a word.", edits: [addWord(contract, { use }, { family: behind })] },
    ],
  };
}
