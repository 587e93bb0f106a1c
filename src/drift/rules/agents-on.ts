import { grouped, listed } from "../../base/phrases.js";
import { type Cohort, headcount } from "../fleet/roster.js";
import { shown } from "../fleet/versions.js";

const MOST_VERSIONS = 8;

/** "3 agents (1 unseen) on 1.4.0 and 1.5.0". */
export function agentsOn(builds: Cohort[], receiver: string): string {
  const all = headcount(builds);
  const unseen = headcount(builds, "unseen");
  const versions = builds
    .toSorted((a, b) => a.rank - b.rank)
    .filter(({ rank }, index, sorted) => rank !== sorted[index - 1]?.rank)
    .map(({ version }, index) => (index < MOST_VERSIONS ? shown(version) : version));
  return `${grouped(all)} ${receiver}${all === 1 ? "" : "s"}${unseen > 0 ? ` (${grouped(unseen)} unseen)` : ""} on ${listed(versions, "and", MOST_VERSIONS)}`;
}
