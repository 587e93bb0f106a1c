import type { Change } from "../compare/changes.js";
import { type Harmless, unwrapped } from "../model/contract.js";
import type { Project } from "../model/project.js";
import { declarationOf, describe, shortName, spellShort } from "../model/spelling.js";
import { listed } from "../support/phrases.js";
import type { Draft, Rule } from "./rule.js";

export const exception: Rule = {
  id: "exception",
  severity: "note",
  title: "Something passes on a person's say-so",
  explanation: `A note does not fail the check. It shows a reviewer each place where capword has to take the author's word:

- a new or changed \`harmless\` entry, and a change of shape that a new entry or word excuses;
- \`tightens\`, \`retired\`, \`reworded\`, and edits to a provisional word;
- a new word for a string or a map key;
- a renamed field or enum value, and a dropped root or method.`,

  onChange: (change, project) =>
    ofWord(change, project) ?? ofUse(change, project) ?? ofWire(change, project),
};

function quoted(text: string | undefined): string {
  return `"${unwrapped(text ?? "")}"`;
}

function ofWord(change: Change, { contract, sources }: Project): Draft | undefined {
  if (!("word" in change) || change.word === undefined) return undefined;
  const { word } = change;
  const { tightens, retired } = contract.words.get(word) ?? {};
  const note = (key: string, what: string, fix: string): Draft => ({
    place: sources.registry("words", word, key),
    word,
    what,
    fix,
  });
  if (
    change.kind === "word-added" &&
    !change.adopted &&
    retired === undefined &&
    tightens !== undefined
  ) {
    return note(
      "tightens",
      `${word} may refuse messages that are sent today: ${quoted(tightens)}`,
      "Confirm that the fleet can do without them until it updates.",
    );
  }
  if (
    change.kind === "word-retired" ||
    (change.kind === "word-added" && !change.adopted && retired !== undefined)
  ) {
    return note(
      "retired",
      `${word} is retired: ${quoted(retired)}`,
      "Confirm that no agent still depends on being refused for lacking it.",
    );
  }
  if (change.kind === "reworded") {
    const reasons = listed(change.reasons.map(quoted));
    return note(
      "reworded",
      `${word} is reworded from ${quoted(change.was)}: ${reasons}`,
      "Confirm that it promises no more than before.",
    );
  }
  if (change.kind === "means-changed" && change.provisional) {
    return note(
      "means",
      `The provisional word ${word} no longer means ${quoted(change.was)}`,
      CONFIRM_PROVISIONAL,
    );
  }
  return undefined;
}

const CONFIRM_PROVISIONAL = "Confirm that this is what agents that announce it already do.";

function ofUse(change: Change, { contract, sources }: Project): Draft | undefined {
  if (change.kind === "harmless-changed") {
    const { source } = change;
    return {
      place: sources.entry(source),
      use: source.use,
      what: `${describe(contract, source)} is called harmless: ${quoted((source as Harmless).why)}`,
      fix: "Confirm that every agent in the field gets it right, even by dropping it.",
    };
  }
  if ((change.kind === "covers-grew" || change.kind === "covers-shrank") && change.provisional) {
    const { word, entry } = change;
    const grew = change.kind === "covers-grew";
    return {
      place: grew ? sources.entry(change.source) : sources.registry("words", word, "covers"),
      word,
      use: entry.use,
      what: `The provisional word ${word} ${grew ? "now" : "no longer"} covers ${describe(contract, entry)}.`,
      fix: CONFIRM_PROVISIONAL,
    };
  }
  if (change.kind !== "word-needed" || !change.newPattern) return undefined;
  return {
    place: sources.entry(change.source),
    word: change.word,
    use: change.entry.use,
    what: `${spellShort(contract, change.entry.use)} was let through, and now needs ${change.word}.`,
    fix: "Confirm that the platform does not send it today.",
  };
}

function ofWire(change: Change, { contract, sources }: Project): Draft | undefined {
  if (change.kind === "shape-changed" && change.excused) {
    return {
      place: sources.declaration(declarationOf(contract, change.use)),
      use: change.use,
      what: `${spellShort(contract, change.use)} changed ${listed(change.aspects)}.`,
      fix: "Confirm that the agents which will be sent it read it rightly.",
    };
  }
  if (change.kind === "renamed") {
    return {
      place: sources.declaration(`${change.type}.${change.name}`),
      use: change.use,
      what: `${shortName(contract, change.type)}.${change.name} has the number that ${change.was} had.`,
      fix: "Confirm that only the name changed: old agents read it as before.",
    };
  }
  if (change.kind !== "root-dropped") return undefined;
  return {
    place: sources.registry("protocol"),
    what: `${change.name} has left the protocol, and is no longer watched${change.words.length > 0 ? `, nor is what ${listed(change.words)} covered there` : ""}.`,
    fix: "Confirm that the platform no longer uses it. To rename a root message, do so in a change that adds and renames no other root.",
  };
}
