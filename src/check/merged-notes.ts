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
    const atBase = { ...released, history: withoutBranch(history, contract) };
    const had = new Set(judgeAgainst(withContract(project, contract), atBase).map(keyOf));
    // A second change to one field may read just as the first did: "Cmd.size changed its type."
    const again = judgeAgainst(project, { status: "found", contract, label: base.label });
    for (const finding of again) had.delete(keyOf(finding));
    return findings.map((finding) =>
      finding.severity === "note" && had.has(keyOf(finding))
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
