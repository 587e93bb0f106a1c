import { verdictChanges } from "../compare/verdict-changes.js";
import { type Contract, stanceOf } from "../model/contract.js";
import { spell, spellCommand, spellShort } from "../model/spelling.js";
import {
  type ChangedStance,
  casesOf,
  type DirectionReview,
  type Review,
} from "../report/review.js";
import { summarise } from "../report/word.js";
import { spellSituation } from "../semantics/needs.js";
import {
  type CompareOptions,
  openProject,
  releasedContract,
  requireReleased,
} from "../steps/open.js";
import { judgeAgainst } from "../steps/plan.js";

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
    verdicts: verdictChanges(before, after).map(({ use, situation, before: was, after: is }) => ({
      use: spell(after, use),
      with:
        situation.commands.map((each) => spellCommand(after, each, use)).join(" and ") || undefined,
      command: [spellShort(after, use), spellSituation(after, situation, use)]
        .filter(Boolean)
        .join(" with "),
      before: was ?? null,
      after: is,
      refused: [...after.agents.values()]
        .filter((agent) =>
          casesOf(is).some(
            ({ uncovered, words }) =>
              uncovered || words.some((word) => stanceOf(agent, word) !== "announces"),
          ),
        )
        .map((agent) => agent.name),
      needsNewWord: before !== undefined && casesOf(is).some(({ words }) => words.some(isNew)),
    })),
    stances: before ? changedStances(before, after) : [],
  };
}

/** The released words that a build has moved between `declines` and `announces`. */
function changedStances(before: Contract, after: Contract): ChangedStance[] {
  return [...after.agents.values()].flatMap((agent) => {
    const released = before.agents.get(agent.name);
    if (!released) return [];
    return [...before.words.keys()].flatMap((word) => {
      const [was, is] = [stanceOf(released, word), stanceOf(agent, word)];
      if (was === is || was === "undecided" || is === "undecided") return [];
      const reason = agent.declines.get(word) ?? released.declines.get(word) ?? "";
      return [{ agent: agent.name, word, before: was, after: is, reason }];
    });
  });
}
