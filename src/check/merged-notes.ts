// Tells this branch's notes from those of earlier pull requests, which stand until the next tag.

import { InputError } from "../base/problems.js";
import type { Contract } from "../contract/contract.js";
import type { FindingParts } from "../contract/findings.js";
import type { Project } from "../contract/project.js";
import type { History } from "../contract/releases.js";
import { findMergeBase } from "./git/released.js";
import { reverseProject } from "./history/timeline.js";
import { type Available, releasedContract } from "./open.js";
import { judgeAgainst } from "./plan.js";

/** Marks the notes that the merge base has against the same releases. In doubt, it marks none. */
export function markMerged(
  findings: FindingParts[],
  project: Project,
  released: Available,
): FindingParts[] {
  const { history } = released;
  if (!history || findings.every(({ severity }) => severity === "error")) return findings;
  const base = findMergeBase(project);
  const contract = base && releasedContract(base);
  if (!contract) return findings;
  try {
    // What was pushed with no pull request has been shown to nobody yet.
    if (base.isOnTarget()) return findings;
    const atBase = { ...released, history: withoutBranch(history, contract) };
    const had = new Set(judgeAgainst(withContract(project, contract), atBase).map(keyOf));
    // A note may stand for more than it did in the same words, as when a word with `tightens` grows.
    // So a note is shown again if anything is found about its subject against the merge base.
    const again = judgeAgainst(project, { status: "found", contract, label: base.label });
    const touched = new Set(again.flatMap(subjectsOf));
    const isUntouched = (note: FindingParts) => !subjectsOf(note).some((each) => touched.has(each));
    return findings.map((finding) =>
      finding.severity === "note" && had.has(keyOf(finding)) && isUntouched(finding)
        ? { ...finding, merged: true }
        : finding,
    );
  } catch (error) {
    if (error instanceof InputError) return findings;
    throw error;
  }
}

function keyOf({ rule, severity, use, what, consequence }: FindingParts): string {
  return JSON.stringify([rule, severity, use, what, consequence]);
}

/** Its word and its use. One that has neither is known by its sentence. */
function subjectsOf({ word, use, what }: FindingParts): string[] {
  const subjects = [word, use].filter((each) => each !== undefined);
  return subjects.length > 0 ? subjects : [what];
}

/** Leaves out what this branch brings to the history: its drafts, and its `gone` and `released`. */
function withoutBranch(history: History, base: Contract): History {
  return {
    ...history,
    gone: history.gone.filter(({ key }) => base.gone?.has(key)),
    droppedOut: undefined,
    rebased: undefined,
    originOf: () => undefined,
  };
}

/** That contract is not in the working tree's files, so its findings all get one place. */
function withContract(project: Project, contract: Contract): Project {
  const place = () => project.sources.registry();
  const sources = { registry: place, entry: place, entryPath: () => [], declaration: place };
  const reverse = contract.reverse && {
    ...reverseProject(project),
    contract: contract.reverse,
    sources,
  };
  return { ...project, contract, sources, reverse };
}
