// Names a new word's constants as most of the registry's are named, in each language.

import { groupBy } from "../base/collections.js";
import {
  type Contract,
  contractsIn,
  derivedConstant,
  everyWord,
  LANGUAGES,
  type Language,
  type Word,
} from "../contract/contract.js";
import {
  agentConstant,
  chosenConstants,
  conditionalConstant,
  constantIn,
  constantKey,
  type Twin,
  wordsConstant,
} from "../contract/twins.js";
import { isAliasPath, isConstantName } from "../load/registry/constants.js";

/** The keys of the word's entry. Each is absent where the default is right. */
export interface Names {
  constant?: string | Record<string, string>;
  aliases?: Partial<Record<Language, string[]>>;
}

/** A word, and a name that it has. */
interface NamedWord {
  word: string;
  name: string;
}

type Style = (parts: string[]) => string;

const capital = (part: string): string => part.charAt(0).toUpperCase() + part.slice(1);

/** The first wins a tie. */
const STYLES: Style[] = [
  (parts) => parts.join("_").toUpperCase(),
  (parts) => parts.map(capital).join(""),
  (parts) => parts.map((part, index) => (index > 0 ? capital(part) : part)).join(""),
  (parts) => parts.join("_"),
  (parts) => parts.join("-"),
];

/** `constant` is the name that the user gave, if any. */
export function namesFor(contract: Contract, word: string, constant?: string): Names {
  const [typescript, rust] = [
    namesIn(contract, word, "typescript"),
    namesIn(contract, word, "rust"),
  ];
  const both = { typescript, rust };
  const aliases = LANGUAGES.flatMap((language) => {
    const { alias } = both[language];
    return alias ? [[language, [alias.join(language === "rust" ? "::" : ".")]]] : [];
  });
  const named = { name: word, constant: { typescript: typescript.constant, rust: rust.constant } };
  const go = goConstantFor(contract, named);
  return {
    constant: constant ?? constantKey({ name: word, constant: { ...named.constant, go } }),
    aliases: aliases.length > 0 ? Object.fromEntries(aliases) : undefined,
  };
}

function listsIn(contract: Contract, language: Twin): string[] {
  const agents = contractsIn(contract).flatMap(({ agents }) => [...agents.keys()]);
  return [
    wordsConstant(language),
    ...agents.flatMap((agent) => [
      agentConstant(language, agent),
      conditionalConstant(language, agent),
    ]),
  ];
}

/** Absent unless most words have been given a name in Go, and their pattern differs from the default. */
function goConstantFor(
  contract: Contract,
  word: Pick<Word, "name" | "constant">,
): string | undefined {
  const words = everyWord(contract);
  const examples = words.flatMap((each) => {
    const name = chosenConstants(each)?.go;
    return name === undefined ? [] : { word: each.name, name };
  });
  if (examples.length * 2 <= words.length) return undefined;
  const taken = [...listsIn(contract, "go"), ...words.map((each) => constantIn(each, "go"))];
  const offer = namesLike(examples, word.name, "go").find(
    (name) => isConstantName(name, "go") && !taken.includes(name),
  );
  // The default keeps capitals, as in `OpAMP`, that an offer has lost.
  return offer?.toLowerCase() === constantIn(word, "go").toLowerCase() ? undefined : offer;
}

function namesIn(
  contract: Contract,
  word: string,
  language: Language,
): { constant: string; alias?: string[] } {
  const words = everyWord(contract);
  const taken = [
    ...listsIn(contract, language).map((list) => [list]),
    ...words.flatMap((each) => [[each.constant[language]], ...(each.aliases?.[language] ?? [])]),
  ];
  const isFree = (path: string[]): boolean =>
    !taken.some((other) => other.slice(0, path.length).every((name, at) => name === path[at]));

  const examples = words.map(({ name, constant }) => ({ word: name, name: constant[language] }));
  const offers = examples.every((each) => each.name === derivedConstant(each.word))
    ? []
    : namesLike(examples, word, language);
  const constant =
    offers.find((name) => isConstantName(name, language) && isFree([name])) ??
    derivedConstant(word);
  taken.push([constant]);

  const members = words.flatMap(({ name, aliases }) =>
    (aliases?.[language] ?? []).flatMap((path) => (path.length > 1 ? [memberOf(name, path)] : [])),
  );
  const [group = []] = [...groupBy(members, ({ home }) => home.join(".")).values()].sort(
    (a, b) => b.length - a.length,
  );
  if (!group[0] || group.length * 2 < words.length) return { constant };
  const nests = group.flatMap((member) => member.nests);
  const depth = Math.max(...group.map((member) => member.nests.length));
  const segments = word.split(/[.:/]/);
  const outer = segments.slice(0, Math.min(depth, segments.length - 1));
  const home = [
    ...group[0].home,
    ...outer.map((segment) => styleOf(nests, language)(partsOf(segment))),
  ];
  const alias = namesLike(group, segments.slice(outer.length).join("."), language)
    .map((name) => [...home, name])
    .find((path) => path.length > 1 && isAliasPath(path, language) && isFree(path));
  return { constant, alias };
}

/** In `Caps.Disk.Grow` for `disk.grow`, the home is `Caps`, and `Disk` nests as the word does. */
function memberOf(word: string, path: string[]): NamedWord & { home: string[]; nests: string[] } {
  const [groups, segments] = [path.slice(0, -1), word.split(/[.:/]/)];
  const spells = (count: number): boolean =>
    groups
      .slice(-count)
      .every((group, at) => partsOf(group).join() === partsOf(segments[at] ?? "").join());
  let depth = Math.min(groups.length, segments.length - 1);
  while (depth > 0 && !spells(depth)) depth--;
  return {
    word: segments.slice(depth).join("."),
    name: path.at(-1) ?? "",
    home: groups.slice(0, groups.length - depth),
    nests: groups.slice(groups.length - depth),
  };
}

/** The likeliest name first, and then the one that spells the whole word. */
function namesLike(examples: NamedWord[], word: string, language: Twin): string[] {
  const names = examples.map(({ name }) => name);
  const shapes = examples.map((example) => shapeOf(example, names));
  const usual = (key: keyof Shape): string[] =>
    [...groupBy(shapes, (shape) => shape[key].join()).values()].find(
      (alike) => alike.length * 2 > shapes.length,
    )?.[0]?.[key] ?? [];
  const [parts, omitted] = [partsOf(word), usual("omitted")];
  const canOmit = parts.length > omitted.length && omitted.every((part, at) => parts[at] === part);
  return [canOmit ? parts.slice(omitted.length) : parts, parts].map((middle) =>
    styleOf(names, language)([...usual("prefix"), ...middle, ...usual("suffix")]),
  );
}

/** `CAP_LXC` for `proxmox.lxc` has the prefix `cap`, and omits `proxmox`. */
type Shape = Record<"prefix" | "suffix" | "omitted", string[]>;

function shapeOf({ word, name }: NamedWord, names: string[]): Shape {
  const [spoken, written] = [partsOf(word), partsOf(name)];
  for (const count of spoken.keys()) {
    const kept = spoken.slice(count);
    const start = written.findIndex((_, from) =>
      kept.every((part, at) => written[from + at] === part),
    );
    if (start >= 0)
      return {
        prefix: written.slice(0, start),
        suffix: written.slice(start + kept.length).filter((part) => /\D/.test(part)),
        omitted: spoken.slice(0, count),
      };
  }
  // A name that does not spell its word, such as `CAP_HW`, may still show the prefix.
  const [first = ""] = written;
  const isPrefix =
    /^cap(s|ability)?$/.test(first) ||
    (names.length > 1 && !spoken.includes(first) && names.every((n) => partsOf(n)[0] === first));
  return { prefix: isPrefix ? [first] : [], suffix: [], omitted: [] };
}

function styleOf(names: string[], language: Twin): Style {
  const spelled = (style: Style): number =>
    names.filter((name) => style(partsOf(name)) === name).length;
  // One lower-case part fits several styles, of which Rust uses only that with underscores.
  const styles = STYLES.filter((style) => language !== "rust" || !/^a[B-]/.test(style(["a", "b"])));
  return styles.reduce((best, style) => (spelled(style) > spelled(best) ? style : best));
}

function partsOf(name: string): string[] {
  const spaced = name.replace(/([a-z\d])([A-Z][a-z])|([a-z])([A-Z])/g, "$1$3 $2$4");
  return spaced.toLowerCase().match(/[a-z\d]+/g) ?? [];
}
