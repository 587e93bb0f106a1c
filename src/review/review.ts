import { verdictChanges } from "../check/compare/verdict-changes.js";
import {
  type CompareOptions,
  openProject,
  releasedContract,
  requireReleased,
} from "../check/open.js";
import { judgeAgainst } from "../check/plan.js";
import { summariseCommands } from "../check/report/new-commands.js";
import { summarise } from "../check/report/word.js";
import { type Contract, stanceOf } from "../contract/contract.js";
import { type Need, spellSituation } from "../contract/semantics/needs.js";
import { spell, spellCommand, spellShort } from "../contract/spelling.js";
import {
  type ChangedStance,
  type ChangedVerdict,
  casesOf,
  type DirectionReview,
  type Review,
} from "./report.js";

/** What the working tree changes, for a reviewer. */
export function review(options: CompareOptions = {}): Review {
  const project = openProject(options);
  const released = requireReleased(project, options.against);
  const before = releasedContract(released);
  const forward = changesOf(before, project.contract);
  const { reverse } = project.contract;
  const findings = judgeAgainst(project, released);
  return {
    against: released.label,
    exceptions: findings.filter((finding) => finding.severity === "note"),
    errors: findings.filter((finding) => finding.severity === "error"),
    ...forward,
    ...(reverse && { reverse: changesOf(before?.reverse, reverse, true) }),
  };
}

function changesOf(
  before: Contract | undefined,
  after: Contract,
  isReverse?: true,
): DirectionReview {
  const isNew = (word: string): boolean => !before?.words.has(word);
  return {
    words: [...after.words.values()]
      .filter(({ name }) => isNew(name))
      .map((word) => summarise(after, word, isReverse)),
    commands: summariseCommands(before, after),
    verdicts: verdictChanges(before, after).map(({ use, situation, before: was, after: is }) => ({
      use: spell(after, use),
      with:
        situation.commands.map((each) => spellCommand(after, each, use)).join(" and ") || undefined,
      command: [spellShort(after, use), spellSituation(after, situation, use)]
        .filter(Boolean)
        .join(" with "),
      before: was ?? null,
      after: is,
      ...refusedBuilds(after, is),
      needsNewWord: before !== undefined && casesOf(is).some(({ words }) => words.some(isNew)),
    })),
    stances: before ? changedStances(before, after) : [],
  };
}

function refusedBuilds(
  { agents }: Contract,
  need: Need,
): Pick<ChangedVerdict, "refused" | "refusedOnSomeHosts"> {
  const cases = casesOf(need);
  const isUncovered = cases.some(({ uncovered }) => uncovered);
  const refused: string[] = [];
  const refusedOnSomeHosts: string[] = [];
  for (const agent of agents.values()) {
    const stances = cases.flatMap(({ words }) => words.map((word) => stanceOf(agent, word)));
    if (isUncovered || stances.includes("declines") || stances.includes("undecided"))
      refused.push(agent.name);
    else if (stances.includes("conditional")) refusedOnSomeHosts.push(agent.name);
  }
  return { refused, ...(refusedOnSomeHosts.length > 0 && { refusedOnSomeHosts }) };
}

/** The released words that a build has moved from one of its lists to another. */
function changedStances(before: Contract, after: Contract): ChangedStance[] {
  return [...after.agents.values()].flatMap((agent) => {
    const released = before.agents.get(agent.name);
    if (!released) return [];
    return [...before.words.keys()].flatMap((word) => {
      const [was, is] = [stanceOf(released, word), stanceOf(agent, word)];
      if (was === is || was === "undecided" || is === "undecided") return [];
      const reason = agent.declines.get(word) ?? released.declines.get(word);
      const condition = agent.conditional?.get(word) ?? released.conditional?.get(word);
      return [{ agent: agent.name, word, before: was, after: is, reason, condition }];
    });
  });
}
