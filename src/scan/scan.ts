// Looks through the registry's `sources` for words that are spelled out, or never mentioned.
import { dirname } from "node:path";
import { glob } from "tinyglobby";
import { type Language, liveWords, type Word } from "../model/contract.js";
import type { Finding } from "../model/findings.js";
import type { Project } from "../model/project.js";
import { bareWord, draftBare, draftNoSources, draftUnmentioned } from "../rules/bare-word.js";
import { toFinding } from "../rules/judge.js";
import type { Draft } from "../rules/rule.js";
import { readText } from "../support/files.js";
import { relativePath, withSlashes } from "../support/paths.js";
import type { Scanned } from "./found.js";

/** Finds any of the words between quotes. Of a word's characters, only the dot needs escaping. */
function quotedWords(words: Iterable<string>): RegExp {
  return new RegExp(`["'\`](?:${[...words].join("|").replaceAll(".", "\\.") || "(?!)"})["'\`]`);
}

function languageOf(path: string): Language | undefined {
  return path.endsWith(".rs") ? "rust" : /\.[cm]?tsx?$/.test(path) ? "typescript" : undefined;
}

/** Where `only` names outputs, only their languages are scanned. */
export async function scanSources(
  project: Project,
  globs: string[],
  only?: string[],
): Promise<Finding[]> {
  const { contract, paths, outputs } = project;
  const found = await glob(globs.map(withSlashes), {
    cwd: dirname(paths.registry),
    absolute: true,
    ignore: ["**/node_modules/**"],
  });
  const isWanted = (language: Language | undefined): boolean =>
    language !== undefined && (only?.includes(language) ?? true);
  const generated = new Set(outputs.map(({ path }) => withSlashes(path)));
  const files = found.filter((path) => isWanted(languageOf(path)) && !generated.has(path)).sort();
  const drafts: Draft[] = files.length === 0 && !only ? [draftNoSources(project)] : [];
  const namesOf = ({ constant, aliases }: Word): string[] => [
    constant.typescript,
    ...(aliases?.typescript ?? []).map((path) => path.at(-1) ?? ""),
  ];
  const unmentioned = new Set(
    files.length > 0 && isWanted("typescript")
      ? liveWords(contract).filter((word) => word.covers.length === 0)
      : [],
  );
  const anyName = (): RegExp | undefined =>
    unmentioned.size > 0
      ? new RegExp(`\\b(?:${[...unmentioned].flatMap(namesOf).join("|")})\\b`)
      : undefined;
  const anyWord = quotedWords(contract.words.keys());
  let wantedName = anyName();

  for (const path of files) {
    const file = relativePath(paths.cwd, path);
    const text = readText(path, file) ?? "";
    const language = languageOf(path) ?? "typescript";
    const mayMatter = (language === "typescript" && wantedName?.test(text)) || anyWord.test(text);
    if (!mayMatter || /^\s*(?:\/\/|\/?\*).*@generated/m.test(text.slice(0, 2000))) continue;
    const { strings, identifiers, excused } = await scan(language, text, file);
    for (const { value, line } of strings) {
      const word = contract.words.get(value);
      if (word && !excused.has(line))
        drafts.push(draftBare(project, word, language, { file, line }));
    }
    const spelled = new Set(strings.map(({ value }) => value));
    const mentioned =
      language === "rust"
        ? []
        : [...unmentioned].filter(
            (word) => spelled.has(word.name) || namesOf(word).some((name) => identifiers.has(name)),
          );
    for (const word of mentioned) unmentioned.delete(word);
    if (mentioned.length > 0) wantedName = anyName();
  }
  return [...drafts, ...[...unmentioned].map((word) => draftUnmentioned(project, word))].map(
    (draft) => toFinding(bareWord, draft, project),
  );
}

async function scan(language: Language, text: string, file: string): Promise<Scanned> {
  if (language === "rust") return (await import("./rust.js")).scanRust(text);
  return (await import("./typescript.js")).scanTypescript(text, file);
}
