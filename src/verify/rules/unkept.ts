import { groupBy } from "../../base/collections.js";
import { counted } from "../../base/phrases.js";
import type { Draft, Rule, RuleContext } from "../../check/rules/rule.js";
import type { Attempt, BrokenWord, Verification } from "../results.js";
import { evidence } from "./evidence.js";

export const unkept: Rule<Verification> = {
  id: "unkept",
  severity: "error",
  title: "A build announces a word, and fails one of its examples",
  explanation: `The gate trusts a hello. If a build announces a word before it has the handler, the platform sends it commands that it cannot carry out.

A build fails an example if neither its reply nor a report has the values of \`expect\`, if one of the \`effects\` is not printed, or if it answers with an error, crashes or hangs. An example is run only where the build has every word that it needs. One under \`verify.examples\` needs none, so every build must pass it.

Fix the handler, or move the word to the agent's \`declines\` until it works.

It is only a note, unless \`--strict\` is given, where the example needs a word whose \`broken\` has the build's version.`,

  example: {
    story: "The agent loses the handler that stops containers.",
    edits: {
      "agent.mjs": `
-  if (container && (start || stop)) return "container";
+  if (container && start) return "container";`,
    },
    finds: "agent 1.4.0 announces lxc, and fails its example { container: true, stop: {} }.",
  },

  find(verification, project) {
    const { attempts, broken, isStrict } = verification;
    const excuseFor = ({ needs }: Attempt): BrokenWord | undefined =>
      broken.find(({ word }) => needs.includes(word));
    const failures = attempts.filter(({ passes }) => !passes);
    return [...groupBy(failures, excuseFor)].flatMap(([excuse, some]) =>
      draftsOf(some, verification, project).map((draft) =>
        excuse
          ? {
              ...draft,
              severity: isStrict ? "error" : "note",
              advice: `The registry calls ${excuse.word} broken in "${excuse.range}", so the gate does not send it this. Fix the build before its version leaves that range.`,
            }
          : draft,
      ),
    );
  },
};

function draftsOf(
  failures: Attempt[],
  { agent, hello }: Verification,
  { sources, receiver }: RuleContext,
): Draft[] {
  // An example that also needs a word which fails on its own says nothing new.
  const isExplained = ({ word, needs }: Attempt): boolean =>
    failures.some(
      (other) =>
        other.word !== undefined &&
        word !== undefined &&
        needs.includes(other.word) &&
        !other.needs.includes(word),
    );
  const own = failures.filter((each) => !isExplained(each));
  const groups = groupBy(
    own.length > 0 ? own : failures,
    ({ word, answer }) => word ?? ` ${answer}`,
  );
  return [...groups.values()].flatMap((group) => {
    const [first, ...rest] = group.sort((a, b) => a.sent.length - b.sent.length);
    if (!first) return [];
    const { word, sent, answer, differences, hint, logs } = first;
    const build = `${agent.name} ${hello.version}`;
    const more = rest.length > 0 ? `, and ${counted(rest.length, "other")}` : "";
    const remedy = word
      ? `Fix the build or, until it does what ${word} means, stop announcing the word.`
      : `Fix the build: every ${receiver} is sent this.`;
    return {
      place: sources.example?.(first.example) ?? sources.registry("words"),
      word,
      what: word
        ? `${build} announces ${word}, and fails its example ${sent}${more}.`
        : `${build} fails the example ${sent}${more}, which needs no word.`,
      fails: first.failure === "wrong" ? "silent" : "loud",
      consequence: [`it ${answer}.`, ...evidence(differences, logs)].join("\n"),
      advice: hint ? `${hint}\nIf the adapter is not at fault: ${remedy}` : remedy,
    };
  });
}
