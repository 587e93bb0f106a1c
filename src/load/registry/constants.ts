// The names that words and agents take in generated code.

import { derived, known } from "../../base/collections.js";
import {
  agentConstant,
  type Contract,
  conditionalConstant,
  derivedConstant,
  LANGUAGES,
  type Language,
  type Word,
} from "../../contract/contract.js";
import type { WordData } from "./schema.js";
import type { Registry } from "./validate.js";

const SYNTAX: Record<Language, { title: string; keywords: string }> = {
  typescript: {
    title: "TypeScript",
    keywords: `arguments await break case catch class const continue debugger default delete do else
      enum eval export exports extends false finally for function if implements import in instanceof
      interface let new null package private protected public require return static super switch
      this throw true try typeof undefined var void while with yield Object Word`,
  },
  rust: {
    title: "Rust",
    keywords: `_ abstract as async await become box break const continue crate do dyn else enum
      extern false final fn for gen if impl in let loop macro match mod move mut override priv pub
      ref return self Self static struct super trait true try type typeof unsafe unsized use
      virtual where while yield`,
  },
};

export function constantsOf(name: string, { constant }: WordData): Word["constant"] {
  const given = typeof constant === "string" ? { typescript: constant, rust: constant } : constant;
  const fallback = derivedConstant(name);
  return { typescript: given?.typescript ?? fallback, rust: given?.rust ?? fallback };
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

export function isConstantName(name: string, language: Language): boolean {
  return /^[A-Za-z_]\w*$/.test(name) && !keywords(SYNTAX[language]).has(name);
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
  for (const language of LANGUAGES) {
    const owners = new Map([["WORDS", "the list of all words"]]);
    if (reverse)
      owners.set("REVERSE_WORDS", "the list of all reverse words").set("ReverseWord", "their type");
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
        claim(agentConstant(agent), `the ${side} ${agent}`, path, "Rename one.");
      else
        registry.reject(
          path,
          `"${agent}" cannot name ${side === "agent" ? "an agent" : "a platform"}. Start with a letter, and go on with letters, digits, spaces and . _ : / -.`,
        );
      if (hasConditional)
        claim(
          conditionalConstant(agent),
          `the conditional words of the ${side} ${agent}`,
          [...path, "conditional"],
          "Rename one.",
        );
    }
    for (const { name, constant, at } of words) {
      const path = [...at, "constant"];
      if (isConstantName(constant[language], language))
        claim(constant[language], name, path, 'Give one of them a "constant".');
      else
        registry.reject(
          path,
          `"${constant[language]}" cannot name a constant in ${SYNTAX[language].title}. Use letters, digits and _, and no keyword.`,
        );
    }
    const groups = new Set<string>();
    for (const { name, aliases, at } of words) {
      for (const alias of aliases?.[language] ?? []) {
        const path = [...at, "aliases", language];
        if (!isAliasPath(alias, language))
          registry.reject(
            path,
            `"${alias.join(".")}" cannot be a name in ${SYNTAX[language].title}.`,
          );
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
