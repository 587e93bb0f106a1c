// What a history asks of git only when a comparison needs it.

import { uniqueBy } from "../../base/collections.js";
import type { Contract } from "../../contract/contract.js";
import type { History, Tip } from "../../contract/releases.js";
import type { Lineage } from "./former-paths.js";
import type { Locks } from "./locks.js";
import { originFinder } from "./origin.js";
import { type Commit, describeCommit, mergeBase } from "./repository.js";

export function lookups(
  locks: Locks,
  { paths }: Lineage,
  target: Commit | undefined,
): Pick<History, "tip" | "everyLock" | "originOf"> {
  const { repository } = locks;
  const { heads } = repository;
  const base = (): string | undefined => (target ? mergeBase(repository, target.id) : heads[0]);
  let everyLock: Contract[] | undefined;
  return {
    originOf: originFinder(locks, paths, base),
    tip: () => target && tipOf(locks, target, base()),
    everyLock() {
      if (everyLock) return everyLock;
      const all = heads.length > 0 ? locks.versions(["--full-history", ...heads], paths) : [];
      locks.fetch(all);
      everyLock = uniqueBy(all, ({ blob }) => blob).flatMap((file) => locks.read(file) ?? []);
      return everyLock;
    },
  };
}

function tipOf(locks: Locks, tip: Commit, base: string | undefined): Tip | undefined {
  if (base === undefined || base === tip.id) return undefined;
  const [[theirs] = [], [shared] = []] = locks.find(
    [tip, { id: base, name: base.slice(0, 7) }],
    [locks.path],
  );
  const contract = theirs && theirs.blob !== shared?.blob ? locks.read(theirs) : undefined;
  return (
    contract && { label: describeCommit(tip), contract, inherited: shared && locks.read(shared) }
  );
}
