import { type Build, headcount } from "../../fleet/roster.js";
import { shown, versionOf } from "../../fleet/versions.js";
import type { FleetViews, WordViews } from "../../fleet/views.js";
import type { Project } from "../../model/project.js";
import { derived, groupBy } from "../../support/collections.js";
import { listed } from "../../support/phrases.js";
import type { Draft, Rule } from "../rule.js";
import { agentsOn } from "./agents-on.js";

export const inconsistent: Rule<FleetViews> = {
  id: "inconsistent",
  severity: "note",
  title: "A version does not predict what its agents announce",
  explanation: `Either agents of one version announce different lists of words, or an agent contradicts a word's \`since\`: it is older and has the word, or it is that version or newer and lacks it.

The gate goes by words and never by versions, so no command is misjudged. But a refusal quotes \`since\` as a hint, which may then mislead. Correct \`since\`, or find out how those agents were built.`,

  example: {
    story: "The registry says that lxc came in 1.4.0, and an older agent announces it.",
    edits: {
      "fleet.csv": `
 id,version,words
+attic,1.3.0,lxc`,
    },
    finds: "lxc is since 1.4.0, but is announced by 1 agent on 1.3.0.",
  },

  find: ({ words, builds }, project) => [
    ...words.flatMap((word) => againstSince(word, builds, project)),
    ...mixedVersions(builds),
  ],
};

const parsedVersion = derived((build: Build) => [versionOf(build.version)] as const);

function againstSince(
  { name: word, registry }: WordViews,
  builds: Build[],
  { sources }: Project,
): Draft[] {
  const since = registry?.retired === undefined ? versionOf(registry?.since ?? "") : undefined;
  if (!since) return [];
  const odd = groupBy(builds, (build) => {
    const version = parsedVersion(build)[0];
    // A prerelease of that very version may or may not have the word yet.
    if (!version || (version.compareMain(since) === 0 && version.compare(since) < 0))
      return undefined;
    const has = build.words.has(word);
    return has === version.compare(since) >= 0 ? undefined : has ? "announced" : "lacked";
  });
  return [...odd].flatMap(([verb, group]) =>
    verb === undefined
      ? []
      : {
          place: sources.registry("words", word, "since"),
          word,
          what: `${word} is since ${registry?.since}, but is ${verb} by ${agentsOn(group)}.`,
          advice: 'Correct "since", or find out how those agents were built.',
        },
  );
}

function mixedVersions(builds: Build[]): Draft[] {
  return [...groupBy(builds, ({ version }) => version)].flatMap(([version, group]) => {
    const rarest = group.toSorted((a, b) => headcount([a]) - headcount([b]))[0];
    if (!rarest || group.length < 2) return [];
    const counts = groupBy(
      group.flatMap(({ words }) => [...words]),
      String,
    );
    const differing = [...counts]
      .flatMap(([word, all]) => (all.length < group.length ? [shown(word)] : []))
      .sort();
    return {
      place: rarest.example,
      what: `Version ${shown(version)} announces ${group.length} different lists, which differ in ${listed(differing)}.`,
      advice: `Find out how its agents were built, starting with ${shown(rarest.example.id)}.`,
    };
  });
}
