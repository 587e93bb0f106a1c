import { groupBy } from "../../base/collections.js";
import { listed } from "../../base/phrases.js";
import type { Draft, Rule, RuleContext } from "../../check/rules/rule.js";
import { describe } from "../../contract/spelling.js";
import type { Lack } from "../fleet/lacks.js";
import type { Cohort } from "../fleet/roster.js";
import { shown } from "../fleet/versions.js";
import { type FleetViews, isBehind } from "../fleet/views.js";
import { agentsOn } from "./agents-on.js";

export const fleetBehind: Rule<FleetViews> = {
  id: "fleet-behind",
  severity: "note",
  title: "Some agents lack a released word",
  explanation: `Some running agents do not announce a released word yet. This is an ordinary rollout: until they update, the gate refuses to send them what the word covers.

An agent in one of the word's \`broken\` ranges, or whose version has no number, lacks it too, and the note gives the cause. One that lacks a \`conditional\` word is behind only if it is older than the word's \`since\`.

\`capword drift --retire WORD\` asks whether every agent has a word, so it reports this as an error for that word. With [\`--word\`](drift.md#rollouts), it is an error for each word that keeps a share below \`--min\`. It is also an error where the answer depends on whether agents [share an id](drift.md#rollouts).`,

  example: {
    story: "An agent from before the word is still running.",
    edits: {
      "fleet.csv": `
 id,version,words
+attic,1.3.0,`,
    },
    finds: "lxc is lacked by 1 agent on 1.3.0, such as attic.",
  },

  find: (views, context) => [...lackedWords(views, context), ...inDoubt(views, context)],
};

function inDoubt({ doubts, retiring, asked }: FleetViews, context: RuleContext): Draft[] {
  const words = retiring === undefined ? [...(asked?.keys() ?? [])] : [retiring];
  const [word] = words;
  if (word === undefined || doubts.length === 0) return [];
  const ids = [...new Set(doubts.map(({ id }) => shown(id)))];
  return [
    {
      severity: "error",
      place: context.sources.registry("words", word),
      word,
      what: `Whether enough ${context.receiver}s have ${listed(words)} depends on ids that have records under several values of --by: ${listed(ids, "and", 3)}.`,
      consequence: `Each may be one ${context.receiver} that moved, or several that share an id.`,
      advice:
        "Export only the latest record of each, under an id that is unique in the whole fleet.",
    },
  ];
}

function lackedWords(
  { words, builds, retiring, asked }: FleetViews,
  { contract, sources, receiver, sender }: RuleContext,
): Draft[] {
  return words.flatMap(({ name: word, registry, behind, lackOf }) => {
    const isAsked = word === retiring || asked?.has(word) === true;
    if (!isAsked && behind !== "fleet") return [];
    const lacking = builds.filter((build) => (isAsked ? lackOf(build) : isBehind(lackOf, build)));
    if (lacking.length === 0) return [];
    const causes = groupBy(lacking, (build) => lackOf(build) as Lack);
    const examples = lacking.slice(0, 3).map(({ example }) => shown(example.id));
    const suchAs = asked ? "" : `, such as ${listed(examples)}`;
    const refused = listed((registry?.covers ?? []).map((entry) => describe(contract, entry)));
    return {
      severity: word === retiring || asked?.get(word) ? "error" : "note",
      place: sources.registry("words", word),
      word,
      what: [...causes].reduce(
        (text, [lack, group]) =>
          `${text}${cause(lack, receiver, causes.size > 1 ? group : undefined)}`,
        `${word} is lacked by ${agentsOn(lacking, receiver)}${suchAs}.`,
      ),
      consequence: `They are refused ${refused || `whatever the ${sender} ties to the word`}.`,
      advice: remedy([...causes.keys()], word === retiring),
    };
  });
}

/** A line for a cause that an announcement does not show. `some` are its builds, unless all are. */
function cause(lack: Lack, receiver: string, some?: Cohort[]): string {
  if (lack.cause === "unannounced") return "";
  const who = some ? `For ${agentsOn(some, receiver)}, it` : "It";
  if (lack.cause === "outdated")
    return `\n${who} is announced, but the version is below "oldest", or has no number.`;
  return lack.cause === "broken"
    ? `\n${who} is announced, but broken in ${lack.range}: ${lack.why}`
    : `\n${who} is conditional: ${lack.why}`;
}

function remedy(lacks: Lack[], isRetiring: boolean): string {
  const conditional = lacks.filter(({ cause }) => cause === "conditional").length;
  if (conditional === 0) {
    return isRetiring
      ? "Keep the word until they have updated, or are gone for good."
      : "They can be sent that once they run a working build that announces it.";
  }
  const limit =
    conditional === lacks.length
      ? "No update helps where the condition is not met."
      : "An update helps only where the condition is met.";
  return isRetiring ? `Keep the word for as long as it is conditional. ${limit}` : limit;
}
