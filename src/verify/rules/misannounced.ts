import { listed } from "../../base/phrases.js";
import type { Rule } from "../../check/rules/rule.js";
import { liveWords, mayAnnounce } from "../../contract/contract.js";
import { agentConstant, twinOutputs, wordsConstant } from "../../contract/twins.js";
import type { Verification } from "../results.js";

export const misannounced: Rule<Verification> = {
  id: "misannounced",
  severity: "error",
  title: "A build's hello differs from its entry under agents",
  explanation: `The registry says which words each agent announces, and the reviewer reads that. A build that announces more is sent commands that nobody has said it can handle. One that announces fewer is refused commands that it could.

The usual cause is \`WORDS\`, the list of every word, in place of the agent's own constant, such as \`AGENT_WORDS\`. A stale build does the same.

Announce the agent's constant, or correct its entry. A word that depends on the host or the build belongs under \`conditional\`, and may then be announced or not. In a registry with no \`agents\`, a build is held to every word that is not retired.`,

  example: {
    story: "The agent announces a word that the registry does not give it.",
    edits: {
      "agent.mjs": `
-const words = ["lxc"];
+const words = ["lxc", "gpu"];`,
    },
    finds: "agent 1.4.0 announces gpu, unlike its entry in the registry.",
  },

  find({ agent, hello }, { contract, sources, outputs, isReverse }) {
    const extra = hello.words.filter((word) => !mayAnnounce(agent, word));
    const missing = agent.announces.filter((word) => !hello.words.includes(word));
    if (extra.length + missing.length === 0) return [];
    const faults = [
      ...(extra.length > 0 ? [`announces ${listed(extra)}`] : []),
      ...(missing.length > 0 ? [`does not announce ${listed(missing, "or")}`] : []),
    ];
    const hasEntry = contract.agents.has(agent.name);
    const isEveryWord =
      hasEntry &&
      extra.some((word) => contract.words.has(word)) &&
      liveWords(contract).every(({ name }) => hello.words.includes(name));
    const twins = twinOutputs({ outputs });
    // TypeScript and Rust name their lists alike.
    const language = twins.size === 1 && twins.has("go") ? "go" : "typescript";
    const everyWord = wordsConstant(language, isReverse);
    const constant = hasEntry ? agentConstant(language, agent.name) : everyWord;
    return [
      {
        place: hasEntry ? sources.registry("agents", agent.name) : sources.registry("words"),
        word: [...extra, ...missing].find((word) => contract.words.has(word)),
        what: `${agent.name} ${hello.version} ${faults.join(", and ")}, unlike its entry in the registry.`,
        fails: extra.length > 0 ? "silent" : "loud",
        consequence:
          extra.length > 0
            ? "the gate would send it commands that nobody has said it can handle."
            : "the gate would refuse it commands that the registry says it can handle.",
        advice: isEveryWord
          ? `That is every word, as in ${everyWord}. Announce ${constant} instead.`
          : `Announce ${constant} and build again, or correct the registry.`,
      },
    ];
  },
};
