// Puts requests to the Rust gates of many contracts, which are the modules of one program.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { folder, ROOT } from "../support/folder.js";
import { gateSource } from "./typescript-gate.js";

/** The stack that docs/gate.md says is enough without optimisation. */
const STACK = 128 * 1024;

/** The build is not optimised, so an overflow panics. A request names its `protocol` by position. */
export function rustGates(contracts) {
  const sources = contracts.map((contract) => gateSource(contract, "rust-gate"));
  const answers = sources.map((text, at) => `answer_of!(gate${at}, ${text.includes("Keys::new")})`);
  const where = folder({
    ...Object.fromEntries(sources.map((text, at) => [`gate${at}.rs`, text])),
    "gates.rs": `${sources.map((_, at) => `mod gate${at};`).join(" ")}
      static GATES: &[Answer] = &[${answers}];`,
    "main.rs": readFileSync(join(ROOT, "test/gate/rust-driver.rs")),
  });
  where.must("rustc", ["--edition=2024", "-Dwarnings", "main.rs"]);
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
