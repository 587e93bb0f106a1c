// A contract's TypeScript gate, generated and loaded as a platform would have it.
import { transformSync } from "esbuild";
import { render } from "../../src/api/index.js";

export function gateSource(contract, name = "gate") {
  const outputs = [{ name, package: "caps" }];
  const project = { contract, cite: "capabilities.yaml", paths: {}, outputs };
  return render(project)[0].text;
}

/** Its exports: `createPeer`, `needs`, `wordsOf` and the rest. */
export function gateOf(contract) {
  const { code } = transformSync(gateSource(contract), { loader: "ts", format: "cjs" });
  const module = { exports: {} };
  new Function("module", code)(module);
  return module.exports;
}

const stated = ({ agentVersion: _, ...refusal }) => refusal;

/** Answers a request that has the keys of a conformance case. */
export function typescriptGate(contract) {
  const { createPeer, needs, wordsOf } = gateOf(contract);
  return ({ root, version = "1", words, hex, ask }) => {
    const bytes = Buffer.from(hex, "hex");
    if (words) {
      const refusal = createPeer({ version, words }).refusal(root, bytes);
      return refusal ? stated(refusal) : null;
    }
    try {
      return ask === "needs" ? { needs: needs(root, bytes) } : { words: wordsOf(root, bytes) };
    } catch (error) {
      return error.refusal ? stated(error.refusal) : { error: error.message };
    }
  };
}
