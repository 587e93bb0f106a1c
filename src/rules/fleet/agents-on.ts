import { type Build, headcount } from "../../fleet/roster.js";
import { shown, sortVersions } from "../../fleet/versions.js";
import { grouped, listed } from "../../support/phrases.js";
import { type Sided, sided } from "../sided.js";

/** "3 agents (1 silent) on 1.4.0 and 1.5.0". */
export function agentsOn(builds: Build[]): Sided {
  const all = headcount(builds);
  const silent = headcount(builds, "silent");
  const versions = listed(sortVersions(builds.map(({ version }) => version)).map(shown));
  return sided`${grouped(all)} agent${all === 1 ? "" : "s"}${silent > 0 ? ` (${grouped(silent)} silent)` : ""} on ${versions}`;
}
