import { type Contract, stanceOf, unwrapped, type Word } from "../model/contract.js";
import { describeExample, type SpelledExample, spellExample } from "../model/example-spelling.js";
import { describe, spellShort } from "../model/spelling.js";
import { columns } from "./columns.js";
import { type Display, paint } from "./text.js";

export interface WordSummary
  extends Pick<
    Word,
    "means" | "why" | "since" | "constant" | "tightens" | "retired" | "provisional"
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
  declinedBy: { agent: string; why: string }[];
}

export function summarise(contract: Contract, word: Word, reverse?: true): WordSummary {
  const { name, means, why, since, constant, tightens, retired, provisional } = word;
  const agents = [...contract.agents.values()];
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
    covers: word.covers.map((entry) => describe(contract, entry, Number.POSITIVE_INFINITY)),
    examples: word.examples?.map((example) => spellExample(contract, example)),
    announced: word.announced && spellShort(contract, word.announced),
    announcedBy: agents
      .filter((agent) => stanceOf(agent, name) === "announces")
      .map((agent) => agent.name),
    declinedBy: agents.flatMap((agent) =>
      agent.declines.has(name) ? [{ agent: agent.name, why: agent.declines.get(name) ?? "" }] : [],
    ),
  };
}

type Format = (text: string) => string;

/** Labels and values. `code` and `text` make a name and a sentence safe to show. */
export function wordFacts(word: WordSummary, code: Format, text: Format): [string, string][] {
  const { typescript, rust } = word.constant;
  const covers =
    word.covers.length > 0 || word.retired ? word.covers.map(code) : ["nothing on the wire"];
  const facts: [string, string | undefined][] = [
    ["Direction", word.reverse && "reverse: the platform announces it, for what agents send"],
    ["Means", text(word.means)],
    ["Why", unwrapped(word.why) === unwrapped(word.means) ? undefined : text(word.why)],
    ["Since", word.since && text(word.since)],
    ["Retired", word.retired && text(word.retired)],
    ["Tightens", word.tightens && text(word.tightens)],
    ["Provisional", word.provisional && "yes"],
    ...covers.map((entry): [string, string] => ["Covers", entry]),
    ...(word.examples ?? []).map((example): [string, string] => [
      "Example",
      describeExample(example, code),
    ]),
    [
      "Constant",
      typescript === rust ? code(rust) : `${code(typescript)} in TypeScript, ${code(rust)} in Rust`,
    ],
    ["Announced as", word.announced && code(word.announced)],
    ["Announced by", word.announcedBy.map(text).join(", ")],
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
