import { checkProject } from "../check/check.js";
import { compare } from "../check/compare/comparison.js";
import { newCommands } from "../check/compare/passes/flags-beside.js";
import { verdictChanges } from "../check/compare/verdict-changes.js";
import { findMergeBase } from "../check/git/released.js";
import {
  type CompareOptions,
  openProject,
  releasedContract,
  requireReleased,
} from "../check/open.js";
import { summariseCommands } from "../check/report/new-commands.js";
import { summarise } from "../check/report/word.js";
import { SOURCE_RULES } from "../check/rules/index.js";
import { refusedFlag } from "../check/rules/refused-flag.js";
import { type Contract, stanceOf } from "../contract/contract.js";
import { unmerged } from "../contract/findings.js";
import { type Need, spellSituation } from "../contract/semantics/needs.js";
import { spell, spellCommand, spellShort } from "../contract/spelling.js";
import { editedWords, removedWords } from "./edited-words.js";
import {
  type ChangedStance,
  type ChangedVerdict,
  casesOf,
  type DirectionReview,
  type Review,
} from "./report.js";

/** What the working tree changes of its merge base, beside what `check` finds against the releases. */
export async function review(options: CompareOptions = {}): Promise<Review> {
  const project = openProject(options);
  const released = requireReleased(project, options.against);
  const base = (options.against === undefined && findMergeBase(project)) || released;
  const [before, shipped] = [base, released].map(releasedContract);
  const forward = changesOf(before, project.contract, shipped);
  const { reverse } = project.contract;
  const { findings } = await checkProject(project, released, options);
  // "New commands" already lists the flags that are refused with these.
  const commands = [
    ...commandsAdded(before, project.contract),
    ...commandsAdded(before?.reverse, reverse),
  ];
  return {
    against: base.label,
    released: released.label,
    exceptions: unmerged(findings).filter(
      ({ severity, rule, use }) =>
        severity === "note" &&
        !SOURCE_RULES.some(({ id }) => id === rule) &&
        !(rule === refusedFlag.id && commands.some((command) => command === use)),
    ),
    errors: findings.filter((finding) => finding.severity === "error"),
    ...forward,
    ...(reverse && { reverse: changesOf(before?.reverse, reverse, shipped?.reverse, true) }),
  };
}

function commandsAdded(before?: Contract, after?: Contract): string[] {
  if (!before || !after) return [];
  return newCommands(compare(before, after)).map((command) => spell(after, command));
}

function changesOf(
  before: Contract | undefined,
  after: Contract,
  shipped: Contract | undefined,
  isReverse?: true,
): DirectionReview {
  const isNew = (word: string): boolean => !before?.words.has(word);
  const isUnreleased = (word: string): boolean => !!shipped && !shipped.words.has(word);
  return {
    words: [...after.words.values()]
      .filter(({ name }) => isNew(name))
      .map((word) => summarise(after, word, isReverse)),
    commands: summariseCommands(before, after),
    edits: before ? editedWords(before, after) : [],
    removed: removedWords(before, after),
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
      needsNewWord: casesOf(is).some(({ words }) => words.some(isUnreleased)),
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

/** The words that a build has moved from one of its lists to another. */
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
