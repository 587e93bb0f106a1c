// Sets a fleet beside the registry and the releases, in the direction whose words it announces.
import { diff } from "../check/compare/diff.js";
import { ledgerOf } from "../check/history/ledger.js";
import { owedChanges } from "../check/history/owed-changes.js";
import { reverseProject, timelinesOf } from "../check/history/timeline.js";
import { type Available, releasedContract } from "../check/open.js";
import type { Contract } from "../contract/contract.js";
import type { Project } from "../contract/project.js";
import type { Fleet } from "./fleet/roster.js";
import { type WordViews, wordViews } from "./fleet/views.js";

export interface FleetSide {
  /** The project or, for a fleet of platforms, its reverse. */
  side: Project;
  words: WordViews[];
  /** The words of the other direction that the fleet announces. */
  strays: WordViews[];
}

/** `asked` are words of one direction, and settle which it is. */
export function viewFleet(
  project: Project,
  released: Available,
  fleet: Fleet,
  asked: string[],
): FleetSide {
  const forward = locksOf(released);
  const reverse = forward.flatMap((lock) => lock.reverse ?? []);
  const { contract } = project;
  const agents = namesIn([contract, ...forward]);
  const platforms = namesIn([contract.reverse, ...reverse]);
  const announcesAny = (names: Set<string>): boolean =>
    names.size > 0 && fleet.builds.some(({ words }) => words.some((word) => names.has(word)));
  const isReverse =
    asked.length > 0
      ? !asked.some((word) => contract.words.has(word))
      : announcesAny(platforms) && !announcesAny(agents);

  const side = isReverse ? reverseProject(project) : project;
  const { history } = released;
  const nearest = releasedContract(released);
  const timeline = history && timelinesOf(project, history)[isReverse ? 1 : 0];
  const changes = timeline
    ? owedChanges(ledgerOf(timeline)).flatMap((owed) => owed.changes)
    : diff(isReverse ? nearest?.reverse : nearest, side.contract);
  const views = wordViews(side.contract, isReverse ? reverse : forward, changes, fleet);
  const isStray = ({ name, behind }: WordViews): boolean =>
    behind === "both" && (isReverse ? agents : platforms).has(name);
  return { side, words: views.filter((view) => !isStray(view)), strays: views.filter(isStray) };
}

function namesIn(contracts: (Contract | undefined)[]): Set<string> {
  const names = new Set<string>();
  for (const contract of contracts)
    for (const name of contract?.words.keys() ?? []) names.add(name);
  return names;
}

/** Newest first. */
function locksOf(released: Available): Contract[] {
  const { history } = released;
  // A word that only a gone release has was released all the same. Its agents are `not-gone`.
  const releases = [...(history?.releases ?? []), ...(history?.atHead ?? [])]
    .filter(({ draftOf }) => !draftOf)
    .reverse()
    .sort((a, b) => a.goneBy.length - b.goneBy.length);
  const locks = history ? releases.map((each) => each.contract()) : [releasedContract(released)];
  return locks.filter((lock) => lock !== undefined);
}
