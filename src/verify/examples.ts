// Sends the registry's examples to a build, and finds the words that have too few.
import { type Contract, liveWords } from "../contract/contract.js";
import { type Command, commandsIn } from "../contract/entries.js";
import type { Example } from "../contract/examples.js";
import type { Project } from "../contract/project.js";
import { evaluateExample } from "../contract/semantics/examples.js";
import { type Use, useKey } from "../contract/uses.js";
import { showAnswer, showProbe } from "./answers.js";
import type { Run } from "./builds.js";
import { mismatches } from "./expectation.js";
import { type Probe, probeOf, rootUse, slotsOf, traitsOf } from "./messages.js";
import { decodeReply } from "./replies.js";
import type { Attempt, Gap } from "./results.js";

export interface Case {
  word?: string;
  example: Example;
  probe: Probe;
  /** With its own word, which may cover nothing. */
  needs: string[];
}

export function casesOf({ contract, verify }: Project): Case[] {
  const caseOf = (example: Example, word?: string): Case => ({
    word,
    example,
    probe: probeOf(contract, example),
    needs: [...new Set([...evaluateExample(contract, example).needs, ...(word ? [word] : [])])],
  });
  return [
    ...(verify?.examples ?? []).map((example) => caseOf(example)),
    ...liveWords(contract).flatMap(({ name, examples = [] }) =>
      examples.map((example) => caseOf(example, name)),
    ),
  ];
}

export function judgeRun(contract: Contract, { probe, ...rest }: Case, run: Run): Attempt {
  const { answer } = run;
  const { reply: type, expect } = rest.example;
  const isReply = answer.kind === "reply";
  const reply = isReply && type ? decodeReply(contract, type, answer.bytes) : undefined;
  const differences =
    type && expect && reply !== undefined ? mismatches(contract, type, expect, reply) : [];
  const passes = isReply && (!type || reply !== undefined) && differences.length === 0;
  return {
    ...rest,
    sent: showProbe(contract, probe),
    answer: showAnswer(contract, type, answer),
    isReply,
    passes,
    differences,
    logs: passes ? [] : run.logs,
  };
}

/** `cases` are those that the build can be sent. */
export function gapsOf(contract: Contract, words: Set<string>, cases: Case[]): Gap[] {
  return liveWords(contract).flatMap(({ name: word, covers }): Gap[] => {
    if (!words.has(word)) return [];
    if (!cases.some((each) => each.word === word)) return [{ word }];
    const sent = cases
      .filter(({ needs }) => needs.includes(word))
      .map(({ probe }) => usesIn(contract, probe));
    const isTried = (use: Use, command: Command): boolean =>
      sent.some((uses) => uses.has(useKey(use)) && uses.has(useKey(command)));
    const missing = covers
      .map((entry) => ({
        entry,
        commands: commandsIn(entry.with).filter((command) => !isTried(entry.use, command)),
      }))
      .filter(
        ({ entry, commands }) =>
          commands.length > 0 || (!entry.with && !sent.some((uses) => uses.has(useKey(entry.use)))),
      );
    return missing.length > 0 ? [{ word, missing }] : [];
  });
}

/** The keys of a probe's uses and commands. A list may name a service, or an enum's zero. */
function usesIn(contract: Contract, probe: Probe): Set<string> {
  const root = rootUse(probe);
  const more = slotsOf(contract, probe).flatMap(({ type, field, value }): Use[] =>
    value === undefined && field.kind === "enum" && field.label === "implicit"
      ? [{ kind: "value", type, field: field.number, value: 0 }]
      : [],
  );
  if (root.kind === "method") more.push({ kind: "service", service: root.service });
  return new Set([...traitsOf(contract, probe), ...more.map(useKey)]);
}
