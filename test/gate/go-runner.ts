// Puts requests to the Go gates of many contracts, which are the packages of one program.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { ROOT } from "../support/folder.js";
import { go, goModule, MODULE } from "../support/go.js";
import { gateSource } from "./typescript-gate.js";

/** Only a gate with `announced` takes earlier words. */
const entryOf = (source, at) => `{checkOf(gate${at}.NewPeer), gate${at}.Needs,
  func(root string, bytes []byte, previous []string) ([]string, error) {
    return gate${at}.WordsOf(root, bytes, ${source.includes("previous ...string") ? "previous..." : ""})
  }},`;

const caveats = (key, all) =>
  all?.length > 0 && { [key]: all.map(({ Word, Why }) => ({ word: Word, why: Why })) };

/** The driver's answer, in the form of a conformance case's `expect`. */
function stated({ words, ask }, { Words, Error: refusal, Message }) {
  if (!words && ask !== "needs") return refusal ? { error: Message } : { words: Words ?? [] };
  if (!refusal) return words ? null : { needs: Words ?? [] };
  if (refusal.Message !== Message) expect(refusal.Message).toBe(Message);
  return {
    reason: refusal.Reason,
    missing: refusal.Missing ?? [],
    uses: refusal.Uses ?? [],
    message: Message,
    ...caveats("broken", refusal.Broken),
    ...caveats("conditional", refusal.Conditional),
  };
}

/** A request names its `protocol` by position. */
export function goGates(contracts) {
  const sources = contracts.map((contract) => gateSource(contract, "go-gate"));
  const where = goModule({
    ...Object.fromEntries(sources.map((text, at) => [`gate${at}/gate.go`, text])),
    "gates.go": `package main
      ${sources.map((_, at) => `import gate${at} "${MODULE}/gate${at}"`).join("\n")}
      var gates = []gate{${sources.map(entryOf).join("\n")}}`,
    "main.go": readFileSync(join(ROOT, "test/gate/go-driver.go")),
  });
  go(where, ["build", "-o", "driver", "."]);
  return (requests) => {
    const input = JSON.stringify(requests.map((request) => ({ version: "1", ...request })));
    const answers = JSON.parse(where.must(join(where.path, "driver"), [], { input }));
    return requests.map((request, at) => stated(request, answers[at]));
  };
}
