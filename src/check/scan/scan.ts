// Parses those of the registry's `sources` that may spell a word out, or mention one.
import { dirname } from "node:path";
import { glob } from "tinyglobby";
import { readText } from "../../base/files.js";
import { relativePath, withSlashes } from "../../base/paths.js";
import { everyWord, type Language } from "../../contract/contract.js";
import type { Project } from "../../contract/project.js";
import {
  mentions,
  type ScannedSources,
  type SourceFile,
  typescriptNames,
  wordsToMention,
} from "../rules/bare-word.js";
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
): Promise<ScannedSources> {
  const { contract, paths, outputs } = project;
  const found = await glob(globs.map(withSlashes), {
    cwd: dirname(paths.registry),
    absolute: true,
    ignore: ["**/node_modules/**"],
  });
  const isWanted = (language: Language | undefined): boolean =>
    language !== undefined && (only?.includes(language) ?? true);
  const generated = new Set(outputs.map(({ path }) => withSlashes(path)));
  const matched = found.filter((path) => isWanted(languageOf(path)) && !generated.has(path)).sort();
  // Once a word is mentioned, no other file is parsed for its sake.
  const hasTypescript = matched.some((path) => languageOf(path) === "typescript");
  let unmentioned = hasTypescript ? wordsToMention(contract) : [];
  const anyName = (): RegExp | undefined =>
    unmentioned.length > 0
      ? new RegExp(`\\b(?:${unmentioned.flatMap(typescriptNames).join("|")})\\b`)
      : undefined;
  const anyWord = quotedWords(everyWord(contract).map(({ name }) => name));
  let wantedName = anyName();
  const files: SourceFile[] = [];

  for (const path of matched) {
    const file = relativePath(paths.cwd, path);
    const text = readText(path, file) ?? "";
    const language = languageOf(path) ?? "typescript";
    const mayMatter = (language === "typescript" && wantedName?.test(text)) || anyWord.test(text);
    if (!mayMatter || /^\s*(?:\/\/|\/?\*).*@generated/m.test(text.slice(0, 2000))) continue;
    const source = { file, language, ...(await scan(language, text, file)) };
    files.push(source);
    unmentioned = unmentioned.filter((word) => !mentions(source, word));
    wantedName = anyName();
  }
  const hasGo = found.some((path) => path.endsWith(".go") && !generated.has(path));
  return { files, anyMatched: matched.length > 0, hasTypescript, hasGo, only };
}

async function scan(language: Language, text: string, file: string): Promise<Scanned> {
  if (language === "rust") return (await import("./rust.js")).scanRust(text);
  return (await import("./typescript.js")).scanTypescript(text, file);
}
