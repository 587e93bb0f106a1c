// Finds the smallest messages that crash or hang the build, one for each cause.
import { ensure } from "../base/collections.js";
import type { Contract } from "../contract/contract.js";
import { useKey } from "../contract/uses.js";
import { isCrash } from "./adapter.js";
import { showAnswer, showProbe } from "./answers.js";
import type { Build, Run } from "./builds.js";
import { blame } from "./causes.js";
import { isClearable, namedUses, type Probe, probeKey, settingsOf } from "./messages.js";
import type { Grown } from "./probes.js";
import type { Crash } from "./results.js";
import type { Screen } from "./screens.js";
import { bySize, type Each, findSmallest } from "./smallest.js";
import { type Look, PROOF, SCREENING } from "./trials.js";

/** A probe that crashed or hung the build. */
export interface Casualty {
  probe: Grown;
  run: Run;
  /** The baseline's run, if it crashed or hung too. It is not sent what it would be refused. */
  old?: Run;
}

/** A crash where the baseline hangs is a new fault, and so is a hang where it crashes. */
function isOld(casualty: Casualty | undefined): boolean {
  return casualty?.old !== undefined && casualty.old.answer.kind === casualty.run.answer.kind;
}

export interface CrashSearch {
  contract: Contract;
  build: Build;
  baseline: Build;
  screens: { build: Screen; baseline: Screen };
  each: Each;
}

/** `accounted` are the examples that crashed, which have their finding already. */
export async function findCrashes(
  { contract, build, baseline, screens, each }: CrashSearch,
  casualties: Casualty[],
  accounted: Probe[],
): Promise<{ crashes: Crash[]; unrepeated: string[]; unexamined: number }> {
  const keyOf = (probe: Probe, { isFresh }: Look): string => `${isFresh} ${probeKey(probe)}`;
  const outcomes = new Map<string, Casualty | undefined>(
    casualties.map((casualty) => [keyOf(casualty.probe, SCREENING), casualty]),
  );
  /** A proof takes two crashes running, since a busy machine or a taken port can cause one. */
  const crashOf = async (one: Build, probe: Probe, { isFresh }: Look): Promise<Run | undefined> => {
    const run = await one.send(probe, isFresh);
    const last = isFresh && isCrash(run.answer) ? await one.send(probe, isFresh) : run;
    return isCrash(last.answer) ? last : undefined;
  };
  const outcomeOf = async (probe: Grown, look: Look): Promise<Casualty | undefined> => {
    const key = keyOf(probe, look);
    if (!outcomes.has(key)) {
      const run = await crashOf(build, probe, look);
      const old =
        run && !screens.baseline(probe) ? await crashOf(baseline, probe, look) : undefined;
      outcomes.set(key, run && { probe, run, old });
    }
    return outcomes.get(key);
  };
  /** A message that needs a new word crashes for an old reason if both builds crash without the word. */
  const isNewCrash = async (probe: Probe, look: Look): Promise<boolean> => {
    if (!(await outcomeOf(probe, look))) return false;
    const plain = nearestAllowed(contract, probe, screens.baseline);
    return !(plain && isOld(await outcomeOf(plain, look)));
  };

  const suspects = casualties.map(({ probe }) => probe);
  const search = {
    contract,
    each,
    subject: "crashes",
    screen: screens.build,
    witness: async (probe: Grown) => ({ ...((await outcomeOf(probe, PROOF)) as Casualty), probe }),
  };
  // What only the new build does comes first, or it could shrink to an old crash and become a note.
  const added = await findSmallest({ ...search, shows: isNewCrash }, suspects, accounted);
  const rest = await findSmallest(
    { ...search, shows: async (probe, look) => (await outcomeOf(probe, look)) !== undefined },
    suspects,
    accounted,
    added.witnesses.map(({ probe }) => probe),
  );
  const isUnrepeated = (probe: Probe): boolean =>
    outcomes.has(keyOf(probe, PROOF)) && !outcomes.get(keyOf(probe, PROOF));
  return {
    crashes: byCause(contract, [...added.witnesses, ...rest.witnesses]),
    unrepeated: suspects
      .filter(isUnrepeated)
      .sort(bySize(contract))
      .map((probe) => showProbe(contract, probe)),
    unexamined: rest.unexamined,
  };
}

/** The probe without the steps and flags that `screen` stops. Nothing if it stops the command itself. */
function nearestAllowed(contract: Contract, probe: Probe, screen: Screen): Probe | undefined {
  const rest = { ...probe, earlier: probe.earlier?.filter((step) => !screen(step)) };
  if (!screen(rest)) return rest;
  const smaller = settingsOf(contract, rest)
    .filter((slot) => isClearable(slot) && namedUses(contract, slot).length > 0)
    .map(({ put }) => ({ ...rest, send: put() }));
  const next = smaller.find((each) => !screen(each)) ?? smaller.at(-1);
  return next && nearestAllowed(contract, next, screen);
}

/**
 * Two messages have one cause if their logs show one fault. They also do if they turn on the same flag
 * or command, where no logs say why: in a hang, or an exit with no output.
 */
function byCause(contract: Contract, witnesses: Casualty[]): Crash[] {
  const crashes = new Set<Crash>();
  const byMark = new Map<string, Crash>();
  for (const casualty of witnesses) {
    const { probe, run, old } = casualty;
    const { use } = blame(contract, probe);
    const { answer, logs } = run;
    const isUnexplained = answer.kind === "hang" || logs.length === 0;
    const marks = [
      ...(isUnexplained ? [useKey(use)] : []),
      ...(logs.length > 0 ? [faultOf(logs)] : []),
    ].map((mark) => `${isOld(casualty)} ${answer.kind} ${mark}`);
    const sent = showProbe(contract, probe);
    const known = marks.map((mark) => byMark.get(mark)).find(Boolean);
    known?.others.push(sent);
    const crash = known ?? {
      sent,
      answer: showAnswer(contract, probe, run),
      isHang: answer.kind === "hang",
      isOld: isOld(casualty),
      baseline: old && {
        isHang: old.answer.kind === "hang",
        logs: wordingOf(old.logs) === wordingOf(logs) ? [] : old.logs,
      },
      use,
      others: [],
      logs,
    };
    crashes.add(crash);
    for (const mark of marks) ensure(byMark, mark, () => crash);
  }
  return [...crashes];
}

/** An indented line of a stack, as in Node, Go and Java, or the line with which Rust panics. */
const FRAME = /(?:^\s|panic(?:ked)? at ).*?([^\s(]+\.[a-z]+:\d+(?::\d+)?)/;
/** Python prints its top frame last. */
const PYTHON_FRAME = /^\s+File ".*", line \d+/;

/** The top frame, since those below it differ by command. Failing that, the logs without their numbers. */
function faultOf(logs: string[]): string {
  return (
    logs.findLast((line) => PYTHON_FRAME.test(line)) ??
    logs.map((line) => FRAME.exec(line)?.[1]).find(Boolean) ??
    logs.join("\n").replace(/(\.[a-z]+:\d+)|0x[\da-f]+|\d+/gi, "$1")
  );
}

/** Without folders and numbers, which differ between two releases that have one fault. */
function wordingOf(logs: string[]): string {
  return logs.join("\n").replace(/[^\s/]*\/|0x[\da-f]+|\d+/gi, "");
}
