// Which fields the baseline's release has. A hello names no lock, so this is worked out from git.

import { InputError } from "../base/problems.js";
import { pairTypes } from "../check/compare/pairs.js";
import { findReleased } from "../check/git/released.js";
import { listTags, openRepository } from "../check/git/repository.js";
import { GitError } from "../check/git/run.js";
import type { Contract } from "../contract/contract.js";
import type { Project, Released } from "../contract/project.js";
import { rootName } from "../contract/reach.js";
import { type FieldUse, isPossible } from "../contract/uses.js";
import type { Hello } from "./results.js";

export interface OldRelease {
  /** Where its own lock was found. */
  label?: string;
  /** Whether a lock shows that it has this field. False is "not known". */
  has(field: { type: string; field: number }): boolean;
  /** Whether a lock shows that it lacks this field, enum value, bit or type in an `Any`, or this root. */
  lacks(use: FieldUse | string): boolean;
}

export function oldRelease(project: Project, hello: Hello, against?: string): OldRelease {
  const { contract } = project;
  const words = hello.words.filter((word) => contract.words.has(word));
  const fits = (lock: Contract): boolean => words.every((word) => lock.words.has(word));
  const own = against === undefined ? tagged(project, hello, fits) : named(project, against);
  const released = own.length > 0 || against !== undefined ? undefined : tryReleased(project);

  // A build that announces a word is no older than that word, unless the word is older than the locks.
  const locks = released?.history?.everyLock() ?? [];
  const isDated = words.some(
    (word) =>
      contract.words.get(word)?.tightens === undefined &&
      locks.some((lock) => !lock.words.has(word)),
  );
  const floors = (
    own.length > 0 ? own.map((each) => each.contract) : isDated ? locks.filter(fits) : []
  ).map((lock) => viewOf(lock, contract));
  const ceilings =
    own.length > 0
      ? floors
      : released && fits(released.contract)
        ? [viewOf(released.contract, contract)]
        : [];
  return {
    label: own[0]?.label,
    has: (field) => floors.length > 0 && floors.every((has) => has({ kind: "field", ...field })),
    lacks: (use) => ceilings.length > 0 && !ceilings.some((has) => has(use)),
  };
}

type Found = Extract<Released, { status: "found" }>;

/** What was released of this direction. */
function releasedOf(project: Project, ref?: string): Released {
  const released = findReleased(project, ref);
  if (!project.isReverse || released.status !== "found") return released;
  const { contract, history, label } = released;
  const everyLock = (): Contract[] =>
    history?.everyLock().flatMap(({ reverse }) => reverse ?? []) ?? [];
  // A lock from before `reverse` says nothing of what that platform could read.
  if (!contract.reverse) return { status: "none", label };
  return { ...released, contract: contract.reverse, history: history && { ...history, everyLock } };
}

function named(project: Project, against: string): Found[] {
  const released = releasedOf(project, against);
  if (released.status === "unavailable") throw new InputError(released.reason);
  if (released.status === "none" && against !== "none")
    throw new InputError(`--against ${against}: there is no lock there. Leave --against out.`);
  return released.status === "found" ? [released] : [];
}

/** The locks at the tags that end in the baseline's version. */
function tagged(project: Project, { version }: Hello, fits: (lock: Contract) => boolean): Found[] {
  const { repository: root } = project.paths;
  const { released } = project;
  const bare = version.replace(/^v(?=\d)/, "").replace(/\+.*/, "");
  if (root === undefined || bare === "") return [];
  try {
    return listTags(openRepository(root), "tags" in released ? released.tags : ["*"])
      .filter(({ name }) => name.endsWith(bare) && !/[\d.]$/.test(name.slice(0, -bare.length)))
      .flatMap(({ name }) => {
        const found = tryReleased(project, `refs/tags/${name}`);
        return found && fits(found.contract) ? [{ ...found, label: name }] : [];
      });
  } catch (error) {
    if (error instanceof GitError) return [];
    throw error;
  }
}

/** `verify` can do without a lock, and its report says when it did. */
function tryReleased(project: Project, ref?: string): Found | undefined {
  try {
    const released = releasedOf(project, ref);
    return released.status === "found" ? released : undefined;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** Whether the lock has what the working tree calls this. Types pair by number, as in `check`. */
function viewOf(lock: Contract, contract: Contract): (use: FieldUse | string) => boolean {
  const { of, roots } = pairTypes(lock, contract);
  return (use) => {
    if (typeof use === "string") return roots.some(({ after }) => rootName(after) === use);
    return (of.after.get(use.type) ?? []).some(({ before }) => {
      const field = before.fields.get(use.field);
      if (use.kind === "bit" || use.kind === "held")
        return isPossible(lock, { ...use, type: before.name });
      if (!field || use.kind !== "value") return field !== undefined;
      return lock.enums.get(field.type)?.values.has(use.value) === true;
    });
  };
}
