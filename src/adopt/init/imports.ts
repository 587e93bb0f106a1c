// Turns the constants that a team wrote by hand into provisional words.

import { groupBy, known, uniqueBy } from "../../base/collections.js";
import { nearest } from "../../base/phrases.js";
import type { FoundConstant } from "../../check/scan/found.js";
import {
  derivedConstant,
  LANGUAGES,
  type Language,
  unwrapped,
  type Word,
} from "../../contract/contract.js";
import type { FindingParts } from "../../contract/findings.js";
import { proseOnly } from "../../contract/fixes.js";
import { isAliasPath, isConstantName } from "../../load/registry/constants.js";
import { isProse, WORD_NAME } from "../../load/registry/values.js";

export interface Source {
  language: Language;
  /** From the working directory, and from the registry. */
  file: string;
  cite: string;
  constants: FoundConstant[];
}

export interface ImportedWord {
  name: string;
  since?: string;
  announced?: string;
  means: string;
  why: string;
  /** The enum value that it came from, without the prefix that the enum's values share. */
  bit?: string;
  constant: Word["constant"];
  aliases: Record<Language, string[]>;
}

type Origin = FoundConstant & { value: string; source: Source };

const SINCE = /^@since +(\S+) *$/m;
const SEPARATORS = { typescript: ".", rust: "::" };

/** Why a constant is not taken for a word. */
function objection({ path, value, listed }: Omit<FoundConstant, "line">): string | undefined {
  if (listed !== undefined) return `lists "${listed}", which no constant has`;
  if (value === undefined) return "is not a plain string";
  if (path.length > 2 && /^(description|label|title|doc|summary|help)$/.test(path.at(-1) ?? ""))
    return "describes a word";
  return WORD_NAME.test(value) ? undefined : "cannot be a word";
}

export function importWords(sources: Source[]): {
  words: ImportedWord[];
  findings: FindingParts[];
} {
  const all = sources.flatMap((source) => source.constants.map((found) => ({ ...found, source })));
  const origins = all.filter((each): each is Origin => objection(each) === undefined);
  const imported = new Set(origins.map(({ value }) => value));
  const skipped = all
    .filter((each) => objection(each) !== undefined && !(each.listed && imported.has(each.listed)))
    .map(
      ({ source, line, ...found }): FindingParts => ({
        rule: "skipped",
        severity: "note",
        file: source.file,
        line,
        what: `${found.path.join(SEPARATORS[source.language])} ${objection(found)}, so that was not imported.`,
        ...proseOnly("If it is a capability, add it by hand."),
      }),
    );
  const byWord = groupBy(origins, ({ value }) => value);
  const names = {
    typescript: nameConstants(byWord, "typescript"),
    rust: nameConstants(byWord, "rust"),
  };
  const words = [...byWord].map(([name, group]): ImportedWord => {
    const [typescript, rust] = [known(names.typescript, name), known(names.rust, name)];
    return {
      name,
      since: group.flatMap(({ doc }) => SINCE.exec(doc)?.[1] ?? [])[0],
      ...proseOf(group),
      constant: { typescript: typescript.constant, rust: rust.constant },
      aliases: { typescript: typescript.aliases, rust: rust.aliases },
    };
  });
  return {
    words,
    findings: [...(sources.length > 1 ? mismatches(sources, byWord) : []), ...skipped],
  };
}

/** A comment's first paragraph is the promise. What else either language says is the reason. */
function proseOf(origins: Origin[]): Pick<ImportedWord, "means" | "why"> {
  const paragraphs = uniqueBy(
    origins.flatMap(({ doc }) => doc.replace(SINCE, "").split(/\n\s*\n/)).filter(isProse),
    unwrapped,
  );
  const { path, source } = origins[0] as Origin;
  const origin = `${path.join(SEPARATORS[source.language])} in ${source.cite}`;
  const [means, ...rest] = paragraphs;
  return {
    means: means ?? `The agent has the ability that ${origin} stood for.`,
    why: rest.join("\n\n") || `It was imported from ${origin}, which gave no reason.`,
  };
}

/** Each word keeps a name that it had, where that is free. Its other names become aliases. */
function nameConstants(
  byWord: Map<string, Origin[]>,
  language: Language,
): Map<string, { constant: string; aliases: string[] }> {
  const own = (origins: Origin[]): string[][] =>
    origins.filter(({ source }) => source.language === language).map(({ path }) => path);
  const groups = [...byWord.values()]
    .flatMap(own)
    .flatMap((path) => (path.length > 1 ? [path[0] ?? ""] : []));
  const taken = new Set(["WORDS", ...groups]);
  const constants = new Map<string, string>();
  const offers: ((word: string, origins: Origin[]) => (string | undefined)[])[] = [
    (_, origins) => own(origins).flatMap((path) => (path.length === 1 ? path : [])),
    (_, origins) => own(origins).map((path) => path.at(-1)),
    (word) => [
      derivedConstant(word),
      ...Array.from({ length: 99 }, (_, count) => `${derivedConstant(word)}_${count + 2}`),
    ],
  ];
  const isFree = (name: string | undefined): name is string =>
    name !== undefined && isConstantName(name, language) && !taken.has(name);
  const flat = new Map<string, string[]>();
  for (const offer of offers) {
    for (const [word, origins] of byWord) {
      const free = constants.has(word) ? [] : [...new Set(offer(word, origins))].filter(isFree);
      const kept = offer === offers[0] ? free : free.slice(0, 1);
      for (const name of kept) taken.add(name);
      if (kept[0] !== undefined) constants.set(word, kept[0]);
      if (kept.length > 1) flat.set(word, kept.slice(1));
    }
  }
  const paths = new Set<string>();
  return new Map(
    [...byWord].map(([word, origins]) => {
      const nested = own(origins)
        .filter((path) => path.length > 1 && path[0] !== "WORDS" && isAliasPath(path, language))
        .map((path) => path.join(SEPARATORS[language]))
        // Under `cfg`, one path may stand for two strings. The first keeps it.
        .filter((path) => !paths.has(path) && paths.add(path));
      return [
        word,
        { constant: known(constants, word), aliases: [...(flat.get(word) ?? []), ...nested] },
      ];
    }),
  );
}

function mismatches(sources: Source[], byWord: Map<string, Origin[]>): FindingParts[] {
  const lonely = [...byWord.values()].filter((group) =>
    LANGUAGES.some((language) => group.every(({ source }) => source.language !== language)),
  );
  const plainName = ({ path }: Origin): string =>
    (path.at(-1) ?? "").replaceAll("_", "").toLowerCase();
  const byName = groupBy([...byWord.values()].flat(), plainName);
  const at = ({ source, line }: Origin): string => `${source.file}:${line}`;
  const findings: FindingParts[] = [];
  const explained = new Set<string>();
  const report = (origin: Origin, what: string, advice: string): number =>
    findings.push({
      rule: "mismatch",
      severity: "error",
      word: origin.value,
      file: origin.source.file,
      line: origin.line,
      what,
      ...proseOnly(advice),
    });

  for (const namesakes of byName.values()) {
    const side = (language: Language): Origin[] =>
      namesakes.filter(({ source }) => source.language === language);
    const unmatched = (language: Language, other: Language): Origin[] =>
      side(language).filter(({ value }) => side(other).every((twin) => twin.value !== value));
    const [[ours], [theirs]] = [unmatched("typescript", "rust"), unmatched("rust", "typescript")];
    if (!ours || !theirs) continue;
    explained.add(ours.value).add(theirs.value);
    report(
      ours,
      `${ours.path.at(-1)} is "${ours.value}" at ${at(ours)}, but "${theirs.value}" at ${at(theirs)}.`,
      "Both are in the registry. Delete the one that agents do not announce, and give the other this name as its constant in both languages.",
    );
  }
  for (const [origin] of lonely) {
    if (!origin || explained.has(origin.value)) continue;
    const other = sources.find((source) => source !== origin.source);
    const near = nearest(
      origin.value,
      other?.constants.flatMap(({ value }) =>
        value && lonely.some(([each]) => each?.value === value) ? [value] : [],
      ) ?? [],
    );
    const twin = near === undefined ? undefined : byWord.get(near)?.[0];
    const hint = twin ? ` The nearest there is "${twin.value}" at ${at(twin)}.` : "";
    report(
      origin,
      `"${origin.value}" is at ${at(origin)}, but no constant in ${other?.file} has it.${hint}`,
      "It is in the registry. Delete it there if it is no capability.",
    );
  }
  return findings;
}
