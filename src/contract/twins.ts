// The languages that get constants, and what a word or a list is called in each.

import { capitalised } from "../base/phrases.js";
import { derivedConstant, LANGUAGES, type Word } from "./contract.js";
import type { Output, Project } from "./project.js";

/** Each is also the name of its output. */
export const TWINS = [...LANGUAGES, "go"] as const;
export type Twin = (typeof TWINS)[number];

export const TITLES: Record<Twin, string> = { typescript: "TypeScript", rust: "Rust", go: "Go" };

const inCapitals = (parts: string[]): string => parts.map(derivedConstant).join("_");

const LIST_NAMES: Record<Twin, (parts: string[]) => string> = {
  typescript: inCapitals,
  rust: inCapitals,
  go: (parts) => parts.map(goName).join(""),
};

/** `proxmox.lxc` and `PROXMOX_LXC` are both `ProxmoxLxc`. `OpAMP`, in mixed case, stays as it is. */
export function goName(name: string): string {
  const parts = name.match(/[A-Za-z\d]+/g) ?? [];
  return parts.map((part) => capitalised(/[a-z]/.test(part) ? part : part.toLowerCase())).join("");
}

type Named = Pick<Word, "name" | "constant">;

/** Go follows a name that was chosen for both other languages, unless it would start with a digit. */
function defaultGoConstant({ name, constant: { typescript, rust } }: Named): string {
  const isChosen = typescript === rust && rust !== derivedConstant(name);
  return goName(isChosen && /^_*[A-Za-z]/.test(rust) ? rust : name);
}

export function constantIn(word: Named, language: Twin): string {
  return word.constant[language] ?? defaultGoConstant(word);
}

/** The word's constants, with Go's only if it is not the default. Absent where all are defaults. */
export function chosenConstants(word: Named): Word["constant"] | undefined {
  const { typescript, rust, go } = word.constant;
  if (go !== undefined && go !== defaultGoConstant(word)) return { typescript, rust, go };
  const isDerived = typescript === rust && rust === derivedConstant(word.name);
  return isDerived ? undefined : { typescript, rust };
}

/** The shortest `constant` key that gives the word these constants. */
export function constantKey(word: Named): string | Record<string, string> | undefined {
  const chosen = chosenConstants(word);
  if (!chosen || chosen.typescript !== chosen.rust) return chosen;
  const { rust, go } = chosen;
  if (go === undefined) return rust;
  return rust === derivedConstant(word.name) ? { go } : chosen;
}

/** The languages in which the word has a constant. */
export function twinsOf({ constant }: Pick<Word, "constant">): Twin[] {
  return TWINS.filter((language) => constant[language] !== undefined);
}

/** The list of a direction's words. */
export function wordsConstant(language: Twin, isReverse?: boolean): string {
  return LIST_NAMES[language](isReverse ? ["reverse", "words"] : ["words"]);
}

export function agentConstant(language: Twin, agent: string): string {
  return LIST_NAMES[language]([agent, "words"]);
}

export function conditionalConstant(language: Twin, agent: string): string {
  return LIST_NAMES[language]([agent, "conditional", "words"]);
}

/** The outputs that hold constants. A template called `go` names its own as it likes, so it is none. */
export function twinOutputs({ outputs }: Pick<Project, "outputs">): Map<Twin, Output> {
  return new Map(
    outputs.flatMap((output) => {
      const language = TWINS.find((each) => each === output.name);
      return !language || (language === "go" && output.template) ? [] : [[language, output]];
    }),
  );
}
