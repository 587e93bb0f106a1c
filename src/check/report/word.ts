import { groupBy } from "../../base/collections.js";
import { columns } from "../../base/columns.js";
import { type Contract, stanceOf, unwrapped, type Word } from "../../contract/contract.js";
import {
  describeExample,
  type SpelledExample,
  spellExample,
} from "../../contract/example-spelling.js";
import { describe, spellShort } from "../../contract/spelling.js";
import { TITLES, twinsOf } from "../../contract/twins.js";
import { type Display, paint } from "./text.js";

export interface WordSummary
  extends Pick<
    Word,
    "means" | "why" | "since" | "constant" | "tightens" | "retired" | "provisional" | "broken"
  > {
  word: string;
  /** Present for a word under `reverse`. */
  reverse?: true;
  covers: string[];
  /** Absent where there are none. */
  examples?: SpelledExample[];
  /** The use by which agents announce it, where that is not its name. */
  announced?: string;
  announcedBy: string[];
  /** The builds that announce it only on a condition. Absent where there are none. */
  conditionalFor?: { agent: string; condition: string }[];
  declinedBy: { agent: string; why: string }[];
}

export function summarise(contract: Contract, word: Word, reverse?: true): WordSummary {
  const { name, means, why, since, constant, tightens, retired, provisional, broken } = word;
  const agents = [...contract.agents.values()];
  const conditionalFor = agents.flatMap((agent) => {
    const condition = agent.conditional?.get(name);
    return condition === undefined ? [] : [{ agent: agent.name, condition }];
  });
  return {
    word: name,
    reverse,
    means,
    why,
    since,
    constant,
    tightens,
    retired,
    provisional,
    broken,
    covers: word.covers.map((entry) => describe(contract, entry, Number.POSITIVE_INFINITY)),
    examples: word.examples?.map((example) => spellExample(contract, example)),
    announced: word.announced && spellShort(contract, word.announced),
    announcedBy: agents
      .filter((agent) => stanceOf(agent, name) === "announces")
      .map((agent) => agent.name),
    conditionalFor: conditionalFor.length > 0 ? conditionalFor : undefined,
    declinedBy: agents.flatMap((agent) => {
      const why = agent.declines.get(name);
      return why === undefined ? [] : [{ agent: agent.name, why }];
    }),
  };
}

type Format = (text: string) => string;

/** `LXC`, or where the languages differ, `LXC in TypeScript and Rust, Lxc in Go`. */
function describeConstants(word: WordSummary, code: Format): string {
  const groups = [...groupBy(twinsOf(word), (language) => word.constant[language] ?? "")];
  return groups
    .map(([name, languages]) =>
      groups.length === 1
        ? code(name)
        : `${code(name)} in ${languages.map((language) => TITLES[language]).join(" and ")}`,
    )
    .join(", ");
}

/** Labels and values. `code` and `text` make a name and a sentence safe to show. */
export function wordFacts(word: WordSummary, code: Format, text: Format): [string, string][] {
  const covers =
    word.covers.length > 0 || word.retired ? word.covers.map(code) : ["nothing on the wire"];
  const facts: [string, string | undefined][] = [
    ["Direction", word.reverse && "reverse: the platform announces it, for what agents send"],
    ["Means", text(word.means)],
    ["Why", unwrapped(word.why) === unwrapped(word.means) ? undefined : text(word.why)],
    ["Since", word.since && text(word.since)],
    ...(word.broken ?? []).map(({ range, why }): [string, string] => [
      "Broken in",
      `${code(range)}: ${text(why)}`,
    ]),
    ["Retired", word.retired && text(word.retired)],
    ["Tightens", word.tightens && text(word.tightens)],
    ["Provisional", word.provisional && "yes"],
    ...covers.map((entry): [string, string] => ["Covers", entry]),
    ...(word.examples ?? []).map((example): [string, string] => [
      "Example",
      describeExample(example, code),
    ]),
    ["Constant", describeConstants(word, code)],
    ["Announced as", word.announced && code(word.announced)],
    ["Announced by", word.announcedBy.map(text).join(", ")],
    ...(word.conditionalFor ?? []).map(({ agent, condition }): [string, string] => [
      "Conditional for",
      text(`${agent}: ${condition}`),
    ]),
    ...word.declinedBy.map(({ agent, why }): [string, string] => [
      "Declined by",
      text(`${agent}: ${why}`),
    ]),
  ];
  return facts.filter((fact): fact is [string, string] => Boolean(fact[1]));
}

export function formatWord(word: WordSummary, display: Display): string {
  return `${paint(display, "bold", word.word)}\n${columns(wordFacts(word, String, unwrapped))}`;
}
