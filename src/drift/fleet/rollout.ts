// The share of agents that have all of some words: in the whole fleet, and for each value of a column.
import { compareText, derived, ensure, groupBy } from "../../base/collections.js";
import { InputError } from "../../base/problems.js";
import type { Lack } from "./lacks.js";
import { type Claim, type Fleet, type Kind, type Member, memberOf } from "./roster.js";
import { atWorst, type SharedIds, sharedIdsOf, sortedValues } from "./shared-ids.js";
import type { WordViews } from "./views.js";

export interface Share {
  /** Unseen ones included. */
  agents: number;
  /** How many are unseen. */
  silent: number;
  /** How many have all the words. */
  ready: number;
  /** In percent, rounded down. */
  share: number;
  /** False where it is below the minimum, or may be. For the whole fleet, false too if any group is. */
  ok: boolean;
  /** How many agents lack each word that any lacks. */
  lacks: { word: string; agents: number }[];
}

export interface Rollout extends Share {
  words: string[];
  /** In percent. */
  min?: number;
  by?: string;
  /** With `by`: the lowest share first. The `value` of empty cells is null. */
  groups?: (Share & { value: string | null })[];
  /** With `by`: the ids that have records under several values, if any has. */
  sharedIds?: SharedIds;
  /** The agents that lack a word, each with its `value` where there is a `by`. */
  lacking: (Member & { value?: string | null; lacks: Lack[] })[];
}

export interface Minimum {
  percent: number;
  /** How many decimals a share needs, to be compared with it. */
  decimals: number;
}

export function parseMinimum(min: string | number): Minimum {
  const [, digits, fraction = "", sign] =
    /^(\d+(?:\.(\d{1,6}))?) ?(%?)$/.exec(`${min}`.trim()) ?? [];
  const percent = Number(digits);
  if (!(percent <= 100))
    throw new InputError(`--min ${min}: write a share from 0% to 100%, such as 95% or 99.9%.`);
  // Read as 0.95%, it would let nearly any fleet pass.
  if (!sign && percent > 0 && percent <= 1) {
    throw new InputError(
      `--min ${min} is ambiguous. Write ${Number((percent * 100).toFixed(6))}% or ${percent}%.`,
    );
  }
  return { percent, decimals: Math.max(1, fraction.length) };
}

/**
 * Rounds down, to at least the minimum's decimals. So a share is below the minimum just when the
 * number shown is, and only all is 100.
 */
export function shareOf(part: number, whole: number, decimals = 1): number {
  const scale = 10 ** decimals;
  return Number((BigInt(part) * BigInt(100 * scale)) / BigInt(whole)) / scale;
}

export interface RolloutQuestion {
  min?: Minimum;
  by?: string;
  /** Lists only this many agents, and none from a group that reaches the minimum. */
  mostListed?: number;
}

export function measureRollout(
  words: WordViews[],
  fleet: Fleet,
  { min, by, mostListed }: RolloutQuestion,
): Rollout {
  const lacksIn = derived((build: Kind) => words.flatMap(({ lackOf }) => lackOf(build) ?? []));
  const empty = (): Share => ({ agents: 0, silent: 0, ready: 0, share: 0, ok: true, lacks: [] });
  const count = (total: Share, lacks: Lack[], isUnseen: boolean): void => {
    total.agents++;
    if (isUnseen) total.silent++;
    if (lacks.length === 0) total.ready++;
    for (const { word } of lacks) {
      const found = total.lacks.find((each) => each.word === word);
      if (found) found.agents++;
      // Unlike `push`, this leaves no spare room, and there may be a million groups.
      else total.lacks = total.lacks.concat({ word, agents: 1 });
    }
  };

  const whole = empty();
  const byValue = new Map<string | undefined, Share & { value: string | null }>();
  for (const { build, unseen, group } of fleet.agents()) {
    const lacks = lacksIn(build);
    count(whole, lacks, unseen);
    if (by === undefined) continue;
    count(
      ensure(byValue, group, () => ({ value: group ?? null, ...empty() })),
      lacks,
      unseen,
    );
  }
  const groups = [...byValue.values()];
  for (const total of [whole, ...groups]) {
    total.share = shareOf(total.ready, total.agents, min?.decimals);
    total.ok = total.share >= (min?.percent ?? 0);
    total.lacks.sort((a, b) => compareText(a.word, b.word));
  }
  const lacksOf = ({ build }: Claim): Lack[] => lacksIn(build);
  const isReady = (claim: Claim): boolean => lacksOf(claim).length === 0;
  const inDoubt: (string | undefined)[] = [];
  for (const [value, claims] of groupBy(fleet.claims, ({ group }) => group)) {
    const group = byValue.get(value) ?? empty();
    const { ready, agents } = atWorst(group, claims, isReady);
    if (!min || !group.ok || agents === 0) continue;
    group.ok = shareOf(ready, agents, min.decimals) >= min.percent;
    if (!group.ok) inDoubt.push(value);
  }
  const sharedIds = sharedIdsOf(fleet, lacksOf);
  if (sharedIds && inDoubt.length > 0) sharedIds.inDoubt = sortedValues(inDoubt);
  groups.sort(
    (a, b) =>
      a.ready * b.agents - b.ready * a.agents ||
      b.agents - a.agents ||
      compareText(a.value ?? "", b.value ?? ""),
  );

  const lacking: Rollout["lacking"] = [];
  for (const agent of fleet.agents()) {
    if (lacking.length === mostListed) break;
    const lacks = lacksIn(agent.build);
    if (lacks.length === 0) continue;
    if (mostListed !== undefined && min && (byValue.get(agent.group) ?? whole).ok) continue;
    const value = by === undefined ? undefined : (agent.group ?? null);
    lacking.push({ ...memberOf(agent), value, lacks });
  }
  return {
    words: words.map(({ name }) => name),
    min: min?.percent,
    by,
    ...whole,
    ok: whole.ok && inDoubt.length === 0 && groups.every(({ ok }) => ok),
    groups: by === undefined ? undefined : groups,
    sharedIds,
    lacking,
  };
}

/** What is below the minimum: some groups or, with no column, the whole fleet. */
export function shortfalls(rollout: Rollout): Share[] {
  return (rollout.groups ?? [rollout]).filter(({ ok }) => !ok);
}
