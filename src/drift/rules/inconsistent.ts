import { ensure, groupBy } from "../../base/collections.js";
import { listed } from "../../base/phrases.js";
import type { Draft, Rule, RuleContext } from "../../check/rules/rule.js";
import { brokenIn } from "../../contract/contract.js";
import { sinceOf } from "../../contract/versions.js";
import { type Cohort, headcount } from "../fleet/roster.js";
import { shown } from "../fleet/versions.js";
import type { FleetViews, WordViews } from "../fleet/views.js";
import { hasWord } from "../fleet/word-list.js";
import { agentsOn } from "./agents-on.js";

export const inconsistent: Rule<FleetViews> = {
  id: "inconsistent",
  severity: "note",
  title: "A version does not predict what its agents announce",
  explanation: `Either agents of one version announce different lists of words, or an agent contradicts a word's \`since\`: it is older and has the word, or it is that version or newer and lacks it. An agent is free to lack a \`conditional\` word, or one that is \`broken\` in its version.

The gate does not judge by \`since\`, so no command is misjudged. But a refusal quotes it as a hint, which may then mislead. Correct \`since\`, or find out how those agents were built.`,

  example: {
    story: "The registry says that lxc came in 1.4.0, and an older agent announces it.",
    edits: {
      "fleet.csv": `
 id,version,words
+attic,1.3.0,lxc`,
    },
    finds: "lxc is since 1.4.0, but is announced by 1 agent on 1.3.0.",
  },

  find({ words, builds, isBrief }, project) {
    const { receiver } = project;
    const byName = new Map(words.map((word) => [word.name, word]));
    /** Whether it is worth a note that one version's builds differ in this word. */
    const isNews = (name: string, version: string, group: Cohort[]): boolean => {
      const word = byName.get(name);
      if (!word || mayVary(word, version)) return false;
      // `unrecorded`, or the note on `since`, has already named the builds that are out of line.
      const isSaid = word.behind === "both" || againstSince(word, group).size > 0;
      return !(isBrief && isSaid);
    };
    const sinceNotes = words.flatMap((word) => {
      const clauses = [...againstSince(word, builds)].map(
        ([verb, group]) => `${verb} by ${agentsOn(group, receiver)}`,
      );
      const [first, second] = clauses;
      const merged = isBrief && second ? [`${first}, and ${second}`] : clauses;
      return merged.map((clause) => sinceNote(word, clause, project));
    });
    return [...sinceNotes, ...mixedVersions(builds, isNews, receiver)];
  },
};

/** Whether an agent of this version is right both to announce the word and not to. */
function mayVary({ registry, isConditional }: WordViews, version: string): boolean {
  return isConditional || (registry !== undefined && brokenIn(registry, version) !== undefined);
}

/** The builds that have a word before its `since`, and those that lack it after. */
function againstSince(word: WordViews, builds: Cohort[]): Map<"announced" | "lacked", Cohort[]> {
  const { name, registry } = word;
  const odd = new Map<"announced" | "lacked", Cohort[]>();
  const since = registry?.since && registry.retired === undefined && sinceOf(registry.since);
  if (!since) return odd;
  for (const build of builds) {
    const { semver, version } = build;
    if (!semver) continue;
    const isOlder = semver.compare(since) < 0;
    // A prerelease of that very version may or may not have the word yet.
    if (isOlder && semver.compareMain(since) === 0) continue;
    const has = hasWord(build.words, name);
    if (has ? isOlder : !isOlder && !mayVary(word, version))
      ensure(odd, has ? "announced" : "lacked", () => []).push(build);
  }
  return odd;
}

function sinceNote(
  { name, registry }: WordViews,
  clause: string,
  { sources, receiver }: RuleContext,
): Draft {
  return {
    place: sources.registry("words", name, "since"),
    word: name,
    what: `${name} is since ${registry?.since}, but is ${clause}.`,
    advice: `Correct "since", or find out how those ${receiver}s were built.`,
  };
}

function mixedVersions(
  builds: Cohort[],
  isNews: (word: string, version: string, group: Cohort[]) => boolean,
  receiver: string,
): Draft[] {
  return [...groupBy(builds, ({ version }) => version)].flatMap(([version, group]) => {
    if (group.length < 2) return [];
    const counts = new Map<string, number>();
    for (const { words } of group)
      for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
    const differing = [...counts]
      .flatMap(([word, count]) =>
        count < group.length && isNews(word, version, group) ? word : [],
      )
      .sort();
    if (differing.length === 0) return [];
    const { example } = group.reduce((a, b) => (headcount([b]) < headcount([a]) ? b : a));
    return {
      place: example,
      what: `Version ${shown(version)} announces ${group.length} different lists, which differ in ${listed(differing.map(shown))}.`,
      advice: `Find out how its ${receiver}s were built, starting with ${shown(example.id)}.`,
    };
  });
}
