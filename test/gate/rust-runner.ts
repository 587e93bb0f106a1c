// Puts the same requests to both gates. The Rust runtime is compiled once, for all the protocols.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { rustGate } from "../../src/emit/rust/gate.js";
import { tablesOf } from "../../src/emit/rust/tables/index.js";
import { createWordsOf } from "../../src/gate/runtime/announcements.js";
import { readFacts } from "../../src/gate/runtime/facts.js";
import { createNeeds } from "../../src/gate/runtime/needs.js";
import { createGate } from "../../src/gate/runtime/peer.js";
import { folder, ROOT, replaced } from "../support/folder.js";

const stated = ({ agentVersion: _, ...refusal }) => refusal;

/** A request is for what it `ask`s. Otherwise one with `words` is for a peer, and others for `wordsOf`. */
export function typescriptGate(data) {
  const [createPeer, wordsOf, needs] = [createGate(data), createWordsOf(data), createNeeds(data)];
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

/** The stack that docs/rust-gate.md says is enough without optimisation. */
const STACK = 128 * 1024;

/** The build is not optimised, so an overflow panics. A request names its `protocol` by position. */
export function rustGates(everyData) {
  const tables = everyData.map((data) => tablesOf(readFacts(data)));
  const most = (key) => Math.max(1, ...tables.map((each) => each[key]));
  const empty = replaced(
    replaced(rustGate("", ""), "FLAG_SETS: usize = 0", `FLAG_SETS: usize = ${most("flagSets")}`),
    "ANSWERS: usize = 0",
    `ANSWERS: usize = ${most("answers")}`,
  );
  const where = folder({
    "driver.rs": readFileSync(join(ROOT, "test/gate/rust-driver.rs")),
    "main.rs": `${empty}
      ${tables.map(({ text }, at) => `mod p${at} { use super::{*, Slot::*}; ${text} }`).join("\n")}
      static PROTOCOLS: &[&Protocol] = &[${tables.map((_, at) => `&p${at}::PROTOCOL`)}];
      mod driver;
      fn main() { driver::main() }`,
  });
  where.must("rustc", ["--edition=2024", "-Awarnings", "main.rs"]);
  const hexOf = (text) => Buffer.from(text).toString("hex");
  return (requests) => {
    const lines = requests.map(({ protocol, root, version = "1", words, hex, ask }) => {
      const question = words?.join(" ") ?? (ask === "needs" ? "!" : "?");
      return [protocol, hexOf(root), hexOf(version), question, hex].join("\t");
    });
    const out = where.must(join(where.path, "main"), [String(STACK)], { input: lines.join("\n") });
    return JSON.parse(`[${out.trim().replaceAll("\n", ",")}]`);
  };
}
