// The other direction is a second contract, with a history of its own in the same locks.
import { type Contract, emptyContract } from "../model/contract.js";
import type { Project } from "../model/project.js";
import type { History, Release } from "../model/releases.js";
import { derived } from "../support/collections.js";

const NOTHING = emptyContract();

/** A registry that has lost its `reverse` still answers to the releases that had one. */
export function reverseProject(project: Project): Project {
  const { sources } = project;
  return (
    project.reverse ?? {
      ...project,
      contract: NOTHING,
      isReverse: true,
      sources: { ...sources, registry: () => sources.registry() },
    }
  );
}

/** Until a line's first lock with a `reverse`, that direction has no release. */
function reverseHistory(history: History): History {
  const started = new Set<Release>();
  for (const release of history.releases) {
    const isStarted = release.parents.some((parent) => started.has(parent));
    if (isStarted || (release.goneBy.length === 0 && release.hasReverse())) started.add(release);
  }
  const turned = derived((release: Release): Release => {
    const contract = (): Contract | undefined => {
      const whole = release.contract();
      return whole && (whole.reverse ?? (started.has(release) ? NOTHING : undefined));
    };
    const { parents, shippedAs } = release;
    return {
      ...release,
      contract,
      get parents() {
        return parents.map(turned);
      },
      shippedAs: shippedAs && turned(shippedAs),
    };
  });
  return {
    ...history,
    releases: history.releases.map(turned),
    nearest: history.nearest.map(turned),
    atHead: history.atHead.map(turned),
    drafts: () => history.drafts().map(turned),
    everyLock: () => history.everyLock().flatMap(({ reverse }) => reverse ?? []),
    tip() {
      const tip = history.tip();
      const contract = tip?.contract.reverse;
      return contract && { ...tip, contract, inherited: tip.inherited?.reverse };
    },
    originOf: (release, isAtFault, place) =>
      history.originOf(release, ({ reverse = NOTHING }) => isAtFault(reverse), place),
  };
}

/**
 * Judges each direction that the project or a release has. The forward one goes first, as it reads
 * the locks that tell whether there is another.
 */
export function inEachDirection<T>(
  project: Project,
  history: History,
  judge: (project: Project, history: History) => T,
): T[] {
  const forward = judge(project, history);
  const hasReverse =
    project.reverse ??
    history.releases.some((each) => each.goneBy.length === 0 && each.hasReverse());
  return hasReverse
    ? [forward, judge(reverseProject(project), reverseHistory(history))]
    : [forward];
}
