import { conditionOf, parsedVersion } from "../../fleet/lacks.js";
import { type Build, headcount } from "../../fleet/roster.js";
import { shown, versionOf } from "../../fleet/versions.js";
import type { FleetViews, WordViews } from "../../fleet/views.js";
import { hasWord } from "../../fleet/word-list.js";
import { brokenIn } from "../../model/contract.js";
import type { Project } from "../../model/project.js";
import { groupBy } from "../../support/collections.js";
import { listed } from "../../support/phrases.js";
import type { Draft, Rule } from "../rule.js";
import { type Sentence, sided } from "../sided.js";
import { agentsOn } from "./agents-on.js";

export const inconsistent: Rule<FleetViews> = {
  id: "inconsistent",
  severity: "note",
  title: "A version does not predict what its agents announce",
  explanation: `Either agents of one version announce different lists of words, or an agent contradicts a word's \`since\`: it is older and has the word, or it is that version or newer and lacks it. An agent is free to lack a \`conditional\` word, or one that is \`broken\` in its version.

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

  find({ words, builds, strays, isBrief }, project) {
    const drafts: Draft[] = [];
    /** The words that a note on `since` is about, each with the versions in that note. */
    const said = new Map<string, Set<string>>();
    for (const word of words) {
      const odd = againstSince(word, builds, project);
      const clauses = [...odd].map(([verb, group]) => sided`${verb} by ${agentsOn(group)}`);
      const [first, second] = clauses;
      const merged = isBrief && second ? [sided`${first}, and ${second}`] : clauses;
      drafts.push(...merged.map((clause) => sinceNote(word, clause, project)));
      if (isBrief && odd.size > 0)
        said.set(word.name, new Set([...odd.values()].flat().map(({ version }) => version)));
    }
    // An error, or the note on the other side's words, already names who announces these.
    const reported = new Set(
      [...strays, ...words.filter(({ behind }) => isBrief && behind === "both")].map(
        ({ name }) => name,
      ),
    );
    const isNews = (word: string, version: string): boolean =>
      !reported.has(word) && !said.get(word)?.has(version) && !mayVary(word, version, project);
    return [...drafts, ...mixedVersions(builds, isNews)];
  },
};

/** Whether an agent of this version is right both to announce the word and not to. */
function mayVary(name: string, version: string, { contract }: Project): boolean {
  const word = contract.words.get(name);
  return (
    word !== undefined && (conditionOf(contract, name) ?? brokenIn(word, version)) !== undefined
  );
}

/** The builds that have a word before its `since`, and those that lack it after. */
function againstSince(
  { name: word, registry }: WordViews,
  builds: Build[],
  project: Project,
): Map<string | undefined, Build[]> {
  const since = registry?.retired === undefined ? versionOf(registry?.since ?? "") : undefined;
  if (!since) return new Map();
  const odd = groupBy(builds, (build) => {
    const version = parsedVersion(build)[0];
    // A prerelease of that very version may or may not have the word yet.
    if (!version || (version.compareMain(since) === 0 && version.compare(since) < 0))
      return undefined;
    const has = hasWord(build.words, word);
    if (has === version.compare(since) >= 0) return undefined;
    return has ? "announced" : mayVary(word, build.version, project) ? undefined : "lacked";
  });
  odd.delete(undefined);
  return odd;
}

function sinceNote({ name, registry }: WordViews, clause: Sentence, { sources }: Project): Draft {
  return {
    place: sources.registry("words", name, "since"),
    word: name,
    what: sided`${name} is since ${registry?.since}, but is ${clause}.`,
    advice: sided`Correct "since", or find out how those agents were built.`,
  };
}

function mixedVersions(
  builds: Build[],
  isNews: (word: string, version: string) => boolean,
): Draft[] {
  return [...groupBy(builds, ({ version }) => version)].flatMap(([version, group]) => {
    if (group.length < 2) return [];
    const counts = new Map<string, number>();
    for (const { words } of group)
      for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
    const differing = [...counts]
      .flatMap(([word, count]) => (count < group.length && isNews(word, version) ? word : []))
      .sort();
    if (differing.length === 0) return [];
    const { example } = group.reduce((a, b) => (headcount([b]) < headcount([a]) ? b : a));
    return {
      place: example,
      what: `Version ${shown(version)} announces ${group.length} different lists, which differ in ${listed(differing.map(shown))}.`,
      advice: sided`Find out how its agents were built, starting with ${shown(example.id)}.`,
    };
  });
}
