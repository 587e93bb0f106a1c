// The agents that run a release which the registry calls gone.
import type { History } from "../../contract/releases.js";
import { type Version, versionOf } from "../../contract/versions.js";
import type { Cohort } from "./roster.js";

export interface GoneBuilds {
  key: string;
  builds: Cohort[];
}

/** `agent-v1.2.0` is version 1.2.0. */
function versionInTag(tag: string): Version | undefined {
  return versionOf(/\d+(\.\d+)+.*$|v?\d+$/.exec(tag)?.[0] ?? "");
}

export function goneBuilds({ gone, runningTags }: History, builds: Cohort[]): GoneBuilds[] {
  const running = new Set(runningTags.map((tag) => versionInTag(tag)?.version));
  return gone.flatMap(({ key, tags }) => {
    const name = key.replace(/^\.\./, "");
    const isId = /^[0-9a-f]{7,}$/.test(name) && !tags.includes(name);
    const named = isId ? tags : [name, ...tags];
    const versions = new Set(named.flatMap((tag) => versionInTag(tag)?.version ?? []));
    const last = name === key || isId ? undefined : versionInTag(name);
    const found = builds.filter(({ version: text, semver: version }) => {
      if (named.includes(text) || (isId && text.includes(name.slice(0, 7)))) return true;
      if (!version || running.has(version.version)) return false;
      // A version that has no tag in this clone goes by its number.
      return versions.has(version.version) || (last !== undefined && version.compare(last) < 0);
    });
    return found.length > 0 ? [{ key, builds: found }] : [];
  });
}
