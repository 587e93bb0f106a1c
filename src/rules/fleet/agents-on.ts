import { type Build, headcount } from "../../fleet/roster.js";
import { shown, sortVersions } from "../../fleet/versions.js";
import { counted, listed } from "../../support/phrases.js";

/** "3 agents (1 silent) on 1.4.0 and 1.5.0". */
export function agentsOn(builds: Build[]): string {
  const silent = headcount(builds, "silent");
  const versions = listed(sortVersions(builds.map(({ version }) => version)).map(shown));
  return `${counted(headcount(builds), "agent")}${silent > 0 ? ` (${silent} silent)` : ""} on ${versions}`;
}
