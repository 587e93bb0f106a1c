// Resolves the registry's words, harmless entries and agents.

import { byName, sortedBy } from "../../base/collections.js";
import { suggestion } from "../../base/phrases.js";
import {
  type Agent,
  type Broken,
  type Contract,
  type Harmless,
  unwrapped,
  type Word,
} from "../../contract/contract.js";
import type { Entry } from "../../contract/entries.js";
import { rangeFault } from "../../contract/ranges.js";
import { aliasesOf, constantsOf } from "./constants.js";
import type { EntryData } from "./entries.js";
import type { WordData } from "./schema.js";
import type { Registry } from "./validate.js";
import type { Path } from "./yaml.js";

export type EntryResolver = (data: EntryData, path: Path) => Entry | undefined;

export function resolveWords(
  registry: Registry,
  resolve: EntryResolver,
): Pick<Contract, "words" | "harmless" | "agents"> {
  const { data } = registry;
  const words = Object.entries(data.words ?? {}).map(([name, word = {}]) =>
    resolveWord(registry, name, word, resolve),
  );
  const harmless = (data.harmless ?? []).flatMap((item, index): Harmless[] => {
    const entry = item && resolve(item, ["harmless", index]);
    return entry ? [Object.assign(entry, { why: item.why ?? "" })] : [];
  });
  const sorted = byName(words);
  return { words: sorted, harmless, agents: byName(resolveAgents(registry, sorted)) };
}

function resolveWord(
  registry: Registry,
  name: string,
  data: WordData,
  resolve: EntryResolver,
): Word {
  const path = ["words", name, "covers"];
  const word: Word = {
    name,
    means: data.means ?? "",
    why: data.why ?? "",
    covers: [],
    constant: constantsOf(name, data),
    reworded: (data.reworded ?? []).filter((reason) => reason !== undefined),
  };
  if (data.since !== undefined) word.since = String(data.since);
  if (data.tightens !== undefined) word.tightens = data.tightens;
  if (data.aliases) word.aliases = aliasesOf(data);
  if (data.provisional) word.provisional = true;
  const broken = resolveBroken(registry, name, data);
  if (broken.length > 0) word.broken = broken;
  if (data.retired !== undefined) return { ...word, retired: data.retired };
  if (!data.covers && !registry.lost(path) && !registry.lost(["words", name, "retired"])) {
    registry.reject(
      path,
      `${name} has no "covers". List the uses that need it, or write [] for behaviour that the wire does not show.`,
    );
  }
  word.covers = (data.covers ?? []).flatMap((item, index) => {
    const entry =
      item && resolve(typeof item === "string" ? { use: item } : item, [...path, index]);
    return entry ? [entry] : [];
  });
  return word;
}

const JOINED_VERSIONS = /(?:^|\|) *(v?\d+\.\d+\.\d+)-(v?\d+\.\d[\w.-]*) *(?:$|\|)/;

function resolveBroken(registry: Registry, name: string, data: WordData): Broken[] {
  const broken = Object.entries(data.broken ?? {}).flatMap(([range, why = ""]) => {
    const fault = rangeFault(range);
    const [, from, to] = JOINED_VERSIONS.exec(range) ?? [];
    if (fault === undefined && !from) return [{ range: unwrapped(range), why }];
    registry.reject(
      ["words", name, "broken", range],
      from
        ? `To semver, ${from}-${to} is one pre-release. Write "${from} - ${to}" for the versions from one to the other, or "=${from}-${to}" for that pre-release.`
        : `The range "${range}" ${fault}. Write one such as "1.5.0", "1.5.x" or ">=1.7.0 <1.7.3".`,
    );
    return [];
  });
  return sortedBy(broken, ({ range }) => range);
}

function resolveAgents(registry: Registry, words: Map<string, Word>): Agent[] {
  const exists = (word: string | undefined, path: Path): word is string => {
    if (word === undefined || registry.lost(["words", word])) return false;
    if (!words.has(word))
      registry.reject(path, `There is no word "${word}".${suggestion(word, words.keys())}`);
    return words.has(word);
  };
  return Object.entries(registry.data.agents ?? {}).map(([name, data]) => {
    const path = ["agents", name];
    const announces = new Set(
      (data?.announces ?? []).filter((word, index) => exists(word, [...path, "announces", index])),
    );
    const taken = new Map([...announces].map((word) => [word, "announces"]));
    const withTexts = (stance: "conditional" | "declines"): Map<string, string> => {
      const texts = new Map<string, string>();
      for (const [word, text = ""] of sortedBy(
        Object.entries(data?.[stance] ?? {}),
        ([word]) => word,
      )) {
        const at = [...path, stance, word];
        const other = taken.get(word);
        if (other === "announces" && stance === "declines")
          registry.reject(at, `${name} both announces and declines ${word}. Keep one.`);
        else if (other)
          registry.reject(
            at,
            `${name} has ${word} under both "${other}" and "${stance}". Keep one.`,
          );
        else if (exists(word, at)) texts.set(word, text);
        taken.set(word, stance);
      }
      return texts;
    };
    const conditional = withTexts("conditional");
    return {
      name,
      announces: [...announces].filter((word) => word !== undefined).sort(),
      declines: withTexts("declines"),
      ...(conditional.size > 0 && { conditional }),
    };
  });
}
