import type { Finding } from "../model/findings.js";
import type { Project } from "../model/project.js";
import { describe } from "../model/spelling.js";
import { inOrder, toFinding } from "../rules/judge.js";
import type { Draft, Rule } from "../rules/rule.js";
import { derived, groupBy } from "../support/collections.js";
import { counted, listed, nearest } from "../support/phrases.js";
import { type Build, type Fleet, headcount } from "./roster.js";
import { DRIFT_RULES } from "./rules.js";
import { shown, sortVersions, versionOf } from "./versions.js";
import { behind, type WordViews } from "./views.js";

type Judged = [Rule, Draft];

/** `retiring` is a word that every agent must have. */
export function judgeFleet(
  project: Project,
  views: WordViews[],
  fleet: Fleet,
  retiring?: string,
): Finding[] {
  const recorded = views.flatMap(({ name, registry, released }) =>
    (registry ?? released) ? [name] : [],
  );
  const judged = [
    ...views.flatMap((view) => [
      ...mismatch(project, view, fleet, recorded),
      ...rollout(project, view, fleet, retiring),
      ...againstSince(project, view, fleet),
    ]),
    ...mixedVersions(fleet),
  ];
  return inOrder(judged.map(([rule, draft]) => toFinding(rule, draft, project)));
}

/** "3 agents (1 silent) on 1.4.0 and 1.5.0". */
function agentsOn(builds: Build[]): string {
  const silent = headcount(builds, "silent");
  const versions = listed(sortVersions(builds.map(({ version }) => version)).map(shown));
  return `${counted(headcount(builds), "agent")}${silent > 0 ? ` (${silent} silent)` : ""} on ${versions}`;
}

function mismatch(
  { sources }: Project,
  view: WordViews,
  fleet: Fleet,
  recorded: string[],
): Judged[] {
  const { name: word, holders, changed } = view;
  const example = holders[0]?.example;
  if (!example) return [];
  const place = sources.registry("words", word, changed ?? "");
  switch (behind(view, fleet)) {
    case "release":
      return [
        [
          DRIFT_RULES.releaseBehind,
          {
            place,
            word,
            what: `${word} is not released, and is announced by ${agentsOn(holders)}.`,
            consequence: "Silent: the promise is live, and nothing protects it from being widened.",
            fix: "Release the word exactly as those agents were built, and do not edit it until then.",
          },
        ],
      ];
    case "registry":
      return [
        [
          DRIFT_RULES.registryBehind,
          {
            place,
            word,
            what: `${word} is released, and the registry ${changed ? `changed its "${changed}"` : "lacks it"}, while the old promise is held by ${agentsOn(holders)}.`,
            consequence: "Silent: they would be judged by a promise that they never made.",
            fix: "Restore the word as it was released, and give any new ability a new word.",
          },
        ],
      ];
    case "both": {
      const near = word.length > 200 ? undefined : nearest(word, recorded);
      return [
        [
          DRIFT_RULES.unrecorded,
          {
            place: example,
            word,
            what: `${shown(word)} is in neither the registry nor the release, and is announced by ${agentsOn(holders)}, such as ${shown(example.id)}.`,
            consequence:
              "Silent: this is a hand-made build, and it would be trusted with any future word of that name.",
            fix: `${near ? `Did it mean ${near}? ` : ""}Replace those agents, or record the name as a retired word.`,
          },
        ],
      ];
    }
    default:
      return [];
  }
}

function rollout(
  { contract, sources }: Project,
  view: WordViews,
  fleet: Fleet,
  retiring?: string,
): Judged[] {
  const { name: word, registry } = view;
  const lacking =
    word === retiring || behind(view, fleet) === "fleet"
      ? fleet.builds.filter(({ words }) => !words.has(word))
      : [];
  if (lacking.length === 0) return [];
  const refused = listed((registry?.covers ?? []).map((entry) => describe(contract, entry)));

  return [
    [
      DRIFT_RULES.fleetBehind,
      {
        severity: word === retiring ? "error" : "note",
        place: sources.registry("words", word),
        word,
        what: `${word} is lacked by ${agentsOn(lacking)}, such as ${listed(lacking.slice(0, 3).map(({ example }) => shown(example.id)))}.`,
        consequence: `They are refused ${refused || "whatever the platform ties to the word"}.`,
        fix:
          word === retiring
            ? "Keep the word until they have updated, or are gone for good."
            : "They can be sent that once they run a build that announces it.",
      },
    ],
  ];
}

function againstSince(
  { sources }: Project,
  { name: word, registry }: WordViews,
  { builds }: Fleet,
): Judged[] {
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
  return [...odd].flatMap(([verb, group]): Judged[] =>
    verb === undefined
      ? []
      : [
          [
            DRIFT_RULES.inconsistent,
            {
              place: sources.registry("words", word, "since"),
              word,
              what: `${word} is since ${registry?.since}, but is ${verb} by ${agentsOn(group)}.`,
              fix: 'Correct "since", or find out how those agents were built.',
            },
          ],
        ],
  );
}

const parsedVersion = derived((build: Build) => [versionOf(build.version)] as const);

function mixedVersions({ builds }: Fleet): Judged[] {
  return [...groupBy(builds, ({ version }) => version)].flatMap(([version, group]): Judged[] => {
    const rarest = group.toSorted((a, b) => headcount([a]) - headcount([b]))[0];
    if (!rarest || group.length < 2) return [];
    const counts = groupBy(
      group.flatMap(({ words }) => [...words]),
      String,
    );
    const differing = [...counts]
      .flatMap(([word, all]) => (all.length < group.length ? [shown(word)] : []))
      .sort();
    return [
      [
        DRIFT_RULES.inconsistent,
        {
          place: rarest.example,
          what: `Version ${shown(version)} announces ${group.length} different lists, which differ in ${listed(differing)}.`,
          fix: `Find out how its agents were built, starting with ${shown(rarest.example.id)}.`,
        },
      ],
    ];
  });
}
