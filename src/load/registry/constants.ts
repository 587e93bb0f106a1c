// The names that words and agents take in generated code.

import { derived, known } from "../../base/collections.js";
import {
  type Contract,
  derivedConstant,
  everyWord,
  LANGUAGES,
  type Language,
  type Word,
} from "../../contract/contract.js";
import { goRootConstants } from "../../contract/go-roots.js";
import {
  agentConstant,
  conditionalConstant,
  constantIn,
  TITLES,
  TWINS,
  type Twin,
  wordsConstant,
} from "../../contract/twins.js";
import type { WordData } from "./schema.js";
import type { Registry } from "./validate.js";

interface Syntax {
  pattern: RegExp;
  /** What to say of a name that does not fit. */
  rule: string;
  keywords: string;
  /** What the language's gate declares in the same scope as the constants. */
  ofGate?: string[];
}

const IDENTIFIER = {
  pattern: /^[A-Za-z_]\w*$/,
  rule: "Use letters, digits and _, and no keyword.",
};

export const GO_GATE_NAMES =
  `Caveat Checked Needs NewPeer Peer Reason ReasonMalformed ReasonMissing ReasonOutdated
      ReasonUncovered Refusal WordsOf`.split(/\s+/);

const SYNTAX: Record<Twin, Syntax> = {
  typescript: {
    ...IDENTIFIER,
    keywords: `arguments await break case catch class const continue debugger default delete do else
      enum eval export exports extends false finally for function if implements import in instanceof
      interface let new null package private protected public require return static super switch
      this throw true try typeof undefined var void while with yield Object Word`,
  },
  rust: {
    ...IDENTIFIER,
    keywords: `_ abstract as async await become box break const continue crate do dyn else enum
      extern false final fn for gen if impl in let loop macro match mod move mut override priv pub
      ref return self Self static struct super trait true try type typeof unsafe unsized use
      virtual where while yield`,
  },
  go: {
    pattern: /^[A-Z]\w*$/,
    rule: "Start with a capital, so that it is exported, and go on with letters, digits and _.",
    keywords: "",
    // Kept free with no gate too, so that to add one renames nothing.
    ofGate: GO_GATE_NAMES,
  },
};

export function constantsOf(name: string, { constant }: WordData): Word["constant"] {
  if (typeof constant === "string") return { typescript: constant, rust: constant };
  const fallback = derivedConstant(name);
  const { typescript = fallback, rust = fallback, go } = constant ?? {};
  return { typescript, rust, ...(go !== undefined && { go }) };
}

/** Only then are words named in Go, so that Go's rules turn no other registry away. */
function hasGoConstants({ data }: Registry): boolean {
  const output = data.outputs?.go;
  return typeof output === "string" || (output !== undefined && output.template === undefined);
}

export function nameInGo(registry: Registry, contract: Contract): void {
  if (hasGoConstants(registry))
    for (const word of everyWord(contract)) word.constant.go = constantIn(word, "go");
}

export function aliasesOf({ aliases }: WordData): Word["aliases"] {
  const paths = (language: Language): string[][] =>
    (aliases?.[language] ?? []).flatMap((alias) => (alias ? [alias.split(/\.|::/)] : []));
  return { typescript: paths("typescript"), rust: paths("rust") };
}

/** In TypeScript, a member of an object may be a keyword, or need quotes. */
export function isAliasPath(path: string[], language: Language): boolean {
  return path.every((name, index) =>
    index > 0 && language === "typescript"
      ? /^(?!__proto__$)[\w:/-]+$/.test(name)
      : isConstantName(name, language),
  );
}

export function isConstantName(name: string, language: Twin): boolean {
  return SYNTAX[language].pattern.test(name) && !keywords(SYNTAX[language]).has(name);
}

const keywords = derived(({ keywords }: { keywords: string }) => new Set(keywords.split(/\s+/)));

export function validateConstants(registry: Registry, forward: Contract, reverse?: Contract): void {
  // In the order of the registry, so that the later of two is the one at fault.
  const { words: written, agents: builds, reverse: back } = registry.data;
  const words = [
    ...Object.keys(written ?? {}).map((name) => ({
      ...known(forward.words, name),
      at: ["words", name],
    })),
    ...Object.keys(back?.words ?? {}).flatMap((name) => {
      const word = forward.words.has(name) ? undefined : reverse?.words.get(name);
      return word ? [{ ...word, at: ["reverse", "words", name] }] : [];
    }),
  ];
  const agents = [
    ...Object.keys(builds ?? {}).map((name) => ({
      agent: name,
      side: "agent",
      path: ["agents", name],
      hasConditional: forward.agents.get(name)?.conditional !== undefined,
    })),
    ...Object.keys(back?.platforms ?? {}).map((name) => ({
      agent: name,
      side: "platform",
      path: ["reverse", "platforms", name],
      hasConditional: reverse?.agents.get(name)?.conditional !== undefined,
    })),
  ];
  for (const language of hasGoConstants(registry) ? TWINS : LANGUAGES) {
    const { rule, ofGate } = SYNTAX[language];
    const owners = new Map([[wordsConstant(language), "the list of all words"]]);
    if (reverse) owners.set(wordsConstant(language, true), "the list of all reverse words");
    if (reverse && language !== "go") owners.set("ReverseWord", "their type");
    for (const name of ofGate ?? []) owners.set(name, `the ${TITLES[language]} gate`);
    if (language === "go")
      for (const [root, name] of goRootConstants(reverse ? [forward, reverse] : [forward]))
        owners.set(name, `the root ${root}`);
    const claim = (constant: string, owner: string, path: string[], fix: string): void => {
      const other = owners.get(constant);
      if (other)
        registry.reject(
          path,
          `${constant} would be the constant of both ${other} and ${owner}. ${fix}`,
        );
      else owners.set(constant, owner);
    };
    for (const { agent, side, path, hasConditional } of agents) {
      if (/^[A-Za-z][\w .:/-]*$/.test(agent))
        claim(agentConstant(language, agent), `the ${side} ${agent}`, path, "Rename one.");
      else
        registry.reject(
          path,
          `"${agent}" cannot name ${side === "agent" ? "an agent" : "a platform"}. Start with a letter, and go on with letters, digits, spaces and . _ : / -.`,
        );
      if (hasConditional)
        claim(
          conditionalConstant(language, agent),
          `the conditional words of the ${side} ${agent}`,
          [...path, "conditional"],
          "Rename one.",
        );
    }
    for (const word of words) {
      const [constant, path] = [constantIn(word, language), [...word.at, "constant"]];
      const fix =
        language === "go"
          ? `Give ${word.name} another name in Go, with "constant: { go: NAME }".`
          : 'Give one of them a "constant".';
      if (isConstantName(constant, language)) claim(constant, word.name, path, fix);
      else
        registry.reject(
          path,
          `"${constant}" cannot name a constant in ${TITLES[language]}. ${rule}`,
        );
    }
    if (language === "go") continue;
    const groups = new Set<string>();
    for (const { name, aliases, at } of words) {
      for (const alias of aliases?.[language] ?? []) {
        const path = [...at, "aliases", language];
        if (!isAliasPath(alias, language))
          registry.reject(path, `"${alias.join(".")}" cannot be a name in ${TITLES[language]}.`);
        for (const length of alias.keys()) {
          const part = alias.slice(0, length + 1).join(".");
          const isGroup = length + 1 < alias.length;
          if (!isGroup || !groups.has(part))
            claim(part, `an alias of ${name}`, path, "Rename one.");
          if (isGroup) groups.add(part);
        }
      }
    }
  }
}
