// Finds the files in which a team already keeps its words. Names decide, since any string could
// be a word: a file is parsed only if its path or a declaration in it speaks of capabilities.
import { join } from "node:path";
import { MEGABYTE, readText } from "../../base/files.js";
import { InputError } from "../../base/problems.js";
import type { Repository } from "../../check/git/repository.js";
import type { FoundConstant } from "../../check/scan/found.js";
import { LANGUAGES, type Language } from "../../contract/contract.js";
import { WORD_NAME } from "../../load/registry/values.js";

export interface Candidate {
  language: Language;
  path: string;
  words: string[];
}

const PATTERNS = { typescript: ["*.ts", "*.mts", "*.cts", "*.tsx"], rust: ["*.rs"] };
const MOST_PARSED = 20;

export const NOT_OURS =
  /(^|\/)(node_modules|vendor(ed)?|third[_-]?party|(__)?(tests?|mocks?|fixtures?)(__)?|testdata|examples?|benches)\/|[._](test|spec|d|pb)\.\w+$|(^|\/)tests?\.rs$/;
const GENERATED = /^\s*(\/\/|\/?\*).*(@generated|do not edit)/im;
const FILE_NAME =
  /(^|\/)([\w-]+[-_.](?=capabilit))?(caps|capabilit(y|ies))(\/(index|mod|lib|constants|consts|words))?\.\w+$/i;
/** A constant or a group: `CAP_LXC`, `capLxc`, `LXC_CAPABILITY`, `Caps`, `AgentCapability`. */
const NAME =
  "(CAP_[A-Z0-9_]+|[Cc]ap[A-Z][A-Za-z0-9]*|[A-Za-z0-9_]*([Cc]apabilit|CAPABILIT)[A-Za-z0-9_]*|([A-Za-z0-9_]+_)?(caps|CAPS)|[A-Za-z0-9]*Caps)";
const DECLARATION = `(const|static|readonly|enum|mod|impl|namespace|class) +${NAME}[ :={<]`;
const WHOLE_NAME = new RegExp(`^${NAME}$`);
/** What else goes by the name: Linux's privileges, and the ends of a drawn line. */
const OTHER_SENSE = /^((cap_)?(chown|net_admin|net_raw|sys_admin)|butt)$/i;

export async function constantsIn(
  language: Language,
  text: string,
  file: string,
): Promise<FoundConstant[]> {
  return language === "rust"
    ? (await import("../../check/scan/rust.js")).rustConstants(text, file)
    : (await import("../../check/scan/typescript.js")).typescriptConstants(text, file);
}

/** Among the tracked files, those with the most words first. Unreadable files are passed over. */
export async function discoverConstants(
  { git, root }: Repository,
  languages: readonly Language[] = LANGUAGES,
): Promise<Candidate[]> {
  const candidates: Candidate[] = [];
  for (const language of languages) {
    const patterns = ["--", ...PATTERNS[language]];
    const tracked = git.lines(["ls-files", "-z", ...patterns]);
    if (tracked.length === 0) continue;
    const grep = ["grep", "-z", "-l", "-I", "-E", "--no-color", "--no-recurse-submodules"];
    const files = new Set([
      ...tracked.filter((file) => FILE_NAME.test(file)),
      ...git.lines([...grep, "-e", DECLARATION, ...patterns], { allowed: [1] }),
    ]);
    let parsed = 0;
    for (const file of files) {
      if (NOT_OURS.test(file) || parsed === MOST_PARSED) continue;
      const path = join(root, file);
      try {
        const text = readText(path, file, MEGABYTE) ?? "";
        if (GENERATED.test(text.slice(0, 2000)) || !/[=:(]\s*r?#*["'`]\w/.test(text)) continue;
        parsed++;
        const words = wordsIn(file, await constantsIn(language, text, file));
        if (words.length > 0) candidates.push({ language, path, words });
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
      }
    }
  }
  return candidates.sort((a, b) => b.words.length - a.words.length);
}

function wordsIn(file: string, constants: FoundConstant[]): string[] {
  if (constants.some(({ value }) => OTHER_SENSE.test(value ?? ""))) return [];
  const isFileNamed = FILE_NAME.test(file);
  const words = new Set(
    constants.flatMap(({ path, value = "" }) =>
      // A string such as "x-capabilities" names the list, and is no word in it.
      WORD_NAME.test(value) &&
      !/capabilit/i.test(value) &&
      (isFileNamed || path.slice(0, 2).some((name) => WHOLE_NAME.test(name)))
        ? [value]
        : [],
    ),
  );
  return isFileNamed || words.size > 1 ? [...words] : [];
}
