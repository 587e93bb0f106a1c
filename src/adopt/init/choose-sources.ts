// Settles which files `init` imports words from.

import { type Ask, required } from "../../base/ask.js";
import { relativePath } from "../../base/paths.js";
import { listed, visible } from "../../base/phrases.js";
import type { Repository } from "../../check/git/repository.js";
import { LANGUAGES, type Language } from "../../contract/contract.js";
import { discoverConstants } from "./discover.js";

export interface Offer {
  language: Language;
  file: string;
  words: string[];
}

type Files = Partial<Record<Language, string>>;

/** Looks for a file in each language that is not `given`. With nobody to ask, it only offers. */
export async function chooseSources(
  repository: Repository | undefined,
  cwd: string,
  given: Files,
  ask: Ask | undefined,
): Promise<{ chosen: Files; offers: Offer[] }> {
  const missing = LANGUAGES.filter((language) => given[language] === undefined);
  const found = repository ? await discoverConstants(repository, missing) : [];
  const isOutside = ({ file }: Offer): number => Number(file.startsWith("../"));
  const offers = found
    .map(({ language, path, words }) => ({ language, file: relativePath(cwd, path), words }))
    .sort((a, b) => isOutside(a) - isOutside(b));
  if (!ask) return { chosen: given, offers };
  const chosen = { ...given };
  for (const { language, file, words } of offers) {
    if (chosen[language] !== undefined) continue;
    const answer = await required(
      ask,
      `${visible(file)} has ${listed(words, "and", 5)}. Import its constants as words that agents already announce? (y/n)`,
      "",
      (each) => /^(y|yes|n|no)$/i.test(each),
    );
    if (/^y/i.test(answer)) chosen[language] = file;
  }
  return { chosen, offers: [] };
}
