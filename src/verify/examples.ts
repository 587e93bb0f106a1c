// Sends the registry's examples to a build, and finds the words that have too few.
import { type Contract, liveWords, type Word } from "../contract/contract.js";
import { type Command, commandsIn } from "../contract/entries.js";
import {
  type Example,
  type ExampleMessage,
  type ExampleStep,
  stepsOf,
} from "../contract/examples.js";
import type { Project } from "../contract/project.js";
import { evaluateExample } from "../contract/semantics/examples.js";
import { type Use, useKey } from "../contract/uses.js";
import { isCrash, type Turn } from "./adapter.js";
import { isFailure, showAnswer, showProbe } from "./answers.js";
import type { Run } from "./builds.js";
import { mismatches } from "./expectation.js";
import { type Probe, probeOf, rootUse, slotsOf, stagesOf, traitsOf } from "./messages.js";
import { readProtocolLine } from "./protocol.js";
import { decodeReply } from "./replies.js";
import type { Attempt, Gap } from "./results.js";

export interface Case {
  word?: string;
  example: Example;
  probe: Probe;
  /** With its own word, which may cover nothing. */
  needs: string[];
  /** Whether to pass it shows more of its word than that the build survives. */
  isTelling: boolean;
}

export function casesOf({ contract, verify }: Project): Case[] {
  const caseOf = (example: Example, word?: Word): Case => ({
    word: word?.name,
    example,
    probe: probeOf(contract, example),
    needs: [
      ...new Set([...evaluateExample(contract, example).needs, ...(word ? [word.name] : [])]),
    ],
    isTelling: checkedSteps(example).some(
      (step) => !word?.covers.length || evaluateExample(contract, step).needs.includes(word.name),
    ),
  });
  return [
    ...(verify?.examples ?? []).map((example) => caseOf(example)),
    ...liveWords(contract).flatMap((word) =>
      (word.examples ?? []).map((example) => caseOf(example, word)),
    ),
  ];
}

export function isTelling({ expect, effects }: ExampleStep): boolean {
  return asksForValues(expect) || effects !== undefined;
}

function asksForValues(expect: ExampleMessage | undefined): expect is ExampleMessage {
  return expect !== undefined && JSON.stringify(expect) !== "{}";
}

/** The steps whose outcome something checks, be it their own `expect` or a later step's. */
function checkedSteps(example: Example): ExampleStep[] {
  const steps = stepsOf<ExampleStep>(example);
  return steps.slice(0, steps.findLastIndex(isTelling) + 1);
}

/** The attempt tells of the first step that fails, or else of the last. */
export function judgeRun(contract: Contract, { probe, ...rest }: Case, run: Run): Attempt {
  const stages = stagesOf(rest.example);
  const judged = [...run.earlier, run].map((turn, index) => {
    const stage = stages[index] as Example;
    return { turn, stage, ...judgeTurn(contract, stage, turn) };
  });
  const told = judged.find(({ failure }) => failure) ?? (judged.at(-1) as (typeof judged)[number]);
  const { turn, stage, failure, differences } = told;
  const where = failure && stages.length > 1 ? `, at step ${judged.indexOf(told) + 1}` : "";
  return {
    ...rest,
    sent: showProbe(contract, probe),
    answer: showAnswer(contract, stage, turn) + where,
    reached: probeOf(contract, stage),
    passes: !failure,
    failure,
    differences,
    hint: failure && hintFor(stage, turn, run.logs),
    logs: failure ? run.logs : [],
  };
}

function hintFor({ effects = [] }: ExampleStep, turn: Turn, logs: string[]): string | undefined {
  const isLate = (effect: string): boolean =>
    !turn.effects.includes(effect) && logs.includes(`capword effect ${effect}`);
  if (effects.some(isLate))
    return "The adapter printed the effect after its answer. Print it before.";
  const unknown = logs.find((line) => line.startsWith("capword ") && !readProtocolLine(line, true));
  if (unknown)
    return `The adapter printed ${JSON.stringify(unknown)}, which capword does not know, and took for a log.`;
  const isQuiet =
    turn.answer.kind === "hang" || (isCrash(turn.answer) && turn.answer.text.endsWith("code 0"));
  if (isQuiet && turn.reports.length > 0)
    return 'If the build only reports, have the adapter print "capword done" after the last report.';
  return undefined;
}

function judgeTurn(
  contract: Contract,
  { reply: type, expect, effects = [] }: ExampleStep,
  turn: Turn,
): Pick<Attempt, "failure" | "differences"> {
  const { answer } = turn;
  if (isFailure(answer)) return { failure: isCrash(answer) ? "crash" : "error", differences: [] };
  const read = (bytes: Uint8Array): ExampleMessage[] => {
    const message = type === undefined ? undefined : decodeReply(contract, type, bytes);
    return message === undefined ? [] : [message];
  };
  const replies = answer.kind === "reply" ? read(answer.bytes) : [];
  if (type && answer.kind === "reply" && replies.length === 0)
    return { failure: "wrong", differences: [] };
  const [nearest = ["There is no reply or report to match expect."]] =
    type && asksForValues(expect)
      ? [...replies, ...turn.reports.flatMap(read)]
          .map((message) => mismatches(contract, type, expect, message))
          .sort((a, b) => a.length - b.length)
      : [[]];
  const absent = effects.filter((effect) => !turn.effects.includes(effect));
  const differences = [
    ...nearest,
    ...absent.map((text) => `the effect ${JSON.stringify(text)}: absent`),
  ];
  return { failure: differences.length > 0 ? "wrong" : undefined, differences };
}

/** `cases` are those that the build can be sent. */
export function gapsOf(contract: Contract, words: Set<string>, cases: Case[]): Gap[] {
  return liveWords(contract).flatMap(({ name: word, covers }): Gap[] => {
    if (!words.has(word)) return [];
    const own = cases.filter((each) => each.word === word);
    const hasUntelling = own.some(({ isTelling }) => !isTelling);
    if (!own.some(({ isTelling }) => isTelling)) {
      const isCheckedTooEarly = own.some(({ example }) => checkedSteps(example).length > 0);
      return [{ word, hasUntelling, isCheckedTooEarly }];
    }
    const sent = cases
      .filter(({ needs }) => needs.includes(word))
      .flatMap(({ example }) => checkedSteps(example))
      .map((step) => usesIn(contract, probeOf(contract, step)));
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
    return missing.length > 0 ? [{ word, missing, hasUntelling }] : [];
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
