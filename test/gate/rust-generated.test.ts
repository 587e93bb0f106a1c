// The `rust-gate` output as a user gets it.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { variantsOf } from "../../src/emit/rust/variants.js";
import { folder, ROOT } from "../support/folder.js";
import { hasProgram } from "../support/needs.js";
import { filesOf } from "../support/projects.js";
import { PROSE } from "../support/prose.js";
import { VECTORS } from "./conformance-vectors.js";
import { randomGate } from "./random-gates.js";
import { gateSource } from "./typescript-gate.js";

const ODD_WORDS = [
  "self",
  "a.l.l",
  "err",
  "a.b",
  "a-b",
  "a_b",
  "aB",
  "GPU.x",
  "v1.2",
  "v12",
  "type",
];

function generated(files) {
  const where = folder(files);
  where.generate();
  return where;
}

const STRICT = ["-Dunreachable_pub", "-Dclippy::allow_attributes"];

const outputs = { "rust-gate": "gate.rs" };

test("a variant is its word in camel case, unless that is taken", () => {
  expect(variantsOf(["proxmox.lxc", ...ODD_WORDS]).map(({ variant }) => variant)).toEqual(
    "ProxmoxLxc self_ a_dot_l_dot_l_ Err a_dot_b_ a_dash_b_ a_line_b_ aB_ GpuX v1_dot_2_ v12_ Type".split(
      " ",
    ),
  );
});

test("a new word only adds lines", () => {
  const spec = {
    proto: "message Cmd { bool force = 1; string url = 2; }",
    outputs,
  };
  const words = { pull: [{ use: 'Cmd.url = "oci://*"', with: "any" }] };
  const before = generated(filesOf({ ...spec, words }));
  const after = generated(filesOf({ ...spec, words: { first: [], ...words } })).read("gate.rs");
  const kept = new Set(after.split("\n"));
  expect(
    before
      .read("gate.rs")
      .split("\n")
      .filter((line) => !kept.has(line)),
  ).toEqual([]);
});

describe.skipIf(!hasProgram("cargo", "clippy", "--version"))("with Rust's tools", () => {
  const odd = Object.fromEntries(
    [...ODD_WORDS, ...PROSE.map((_, at) => `word.${"long-".repeat(at)}${at}`)].map((word, at) => {
      const text = PROSE[at % PROSE.length];
      const use = `Cmd.text = ${JSON.stringify(text.slice(0, 400)).replaceAll("*", "\\u002a")}`;
      const broken = { [`<${at + 1}`]: text };
      return [word, { since: text, broken, constant: `C${at}`, covers: [{ use, with: "any" }] }];
    }),
  );
  const gateOf = (files) => generated(files).read("gate.rs");
  const ofVectors = (name) => {
    const { proto, registry } = VECTORS.find((each) => each.name === `${name}.json`);
    const text = JSON.stringify({ ...registry, outputs });
    return gateOf({ "t.proto": proto.join("\n"), "capabilities.yaml": text });
  };

  test("the reader's own source is clean", () => {
    const [where, reader] = [folder({}), join(ROOT, "src/emit/rust/reader")];
    const files = readdirSync(reader)
      .filter((name) => name.endsWith(".rs"))
      .map((name) => join(reader, name));
    const lints = ["-Dwarnings", "-Dclippy::pedantic", "-Dclippy::indexing_slicing"];
    const crate = ["--crate-type=lib", "--emit=metadata", join(reader, "lib.rs")];
    where.write({ "clippy.toml": 'msrv = "1.82"' });
    where.must("clippy-driver", ["--edition=2021", ...lints, ...crate]);
    where.must("rustfmt", ["--check", "--edition=2024", ...files]);
  });

  test("the line that the docs give quiets the constants in a private module", () => {
    const words = { force: ["Cmd.force"] };
    const proto = "message Cmd { bool force = 1; }";
    const where = generated(filesOf({ proto, words, outputs: { rust: "capabilities.rs" } }));
    where.write({
      "lib.rs": `#[allow(unreachable_pub, clippy::allow_attributes)] mod capabilities;
        pub const WORD: &str = capabilities::FORCE;`,
    });
    const lints = ["-Dwarnings", ...STRICT];
    where.must("clippy-driver", [...lints, "--crate-type=lib", "--emit=metadata", "lib.rs"]);
  });

  test("it is clean, public or private, with no words or many, and serves a program", () => {
    const proto = "message Cmd { string text = 1; }";
    const random = [0, 3].map((seed) => gateSource(randomGate(seed).contract, "rust-gate"));
    const where = folder({
      "rows.rs": random[0],
      "more.rs": random[1],
      "none.rs": gateOf(filesOf({ proto, outputs })),
      "odd.rs": gateOf(filesOf({ proto, outputs, words: odd })),
      "fleet.rs": ofVectors("fleet"),
      "both.rs": ofVectors("directions"),
      "2021.rs":
        "//! Gates.\n#![no_std]\n#![forbid(unsafe_code)]\n/// A gate.\npub mod both;\nmod fleet;\nmod none;\nmod odd;\nmod rows;\n",
      "2024.rs":
        "//! Gates.\n#![no_std]\nmod both;\nmod more;\n/// A gate.\npub mod none;\n/// A gate.\npub mod odd;\n",
      "main.rs": `mod gate { include!("both.rs"); }
        mod fleet;
        use gate::{Peer, Reason, ReverseWord, Word};
        fn shared(_: &(impl Send + Sync)) {}
        fn main() -> Result<(), Box<dyn std::error::Error>> {
          let peer = Peer::new("1.5.2", &vec![String::from("restart"), String::from("newer")]);
          shared(&peer);
          assert!(peer.supports("restart") && peer.supports(Word::Restart) && !peer.supports("newer"));
          assert_eq!(Word::ALL.iter().map(|word| word.as_str()).collect::<Vec<_>>(), ["config", "restart"]);
          assert_eq!(Word::REVERSE, [ReverseWord::Health]);
          assert!("health".parse::<Word>().is_err());
          match "config".parse()? { Word::Config => {} Word::Restart => unreachable!() }
          let backs_up = |version| fleet::Peer::new(version, ["backup"]).supports(fleet::Word::Backup);
          assert_eq!(["1.5.0", "1.6.0"].map(backs_up), [false, true]);
          peer.check("t.Down", &[16, 1])?;
          let refusal = Peer::new("2.1.0", gate::words_of("t.Down", &[])?).check("t.Up", &[16, 1]).unwrap_err();
          assert_eq!((refusal.reason, &*refusal.agent_version), (Reason::Missing, "2.1.0"));
          assert_eq!(refusal.missing, ["health"]);
          assert_eq!(refusal.uses, ["t.Up.healthy"]);
          println!("{}", Box::<dyn std::error::Error>::from(refusal));
          Ok(())
        }`,
    });
    for (const edition of ["2021", "2024"]) {
      const lints = ["-Dwarnings", "-Dmissing_docs", "-Dclippy::pedantic", ...STRICT];
      const crate = ["--crate-type=lib", "--crate-name=gates", "--emit=metadata", `${edition}.rs`];
      where.must("clippy-driver", [`--edition=${edition}`, ...lints, ...crate]);
      where.must("rustfmt", ["--check", `--edition=${edition}`, `${edition}.rs`]);
    }
    where.must("rustc", ["--edition=2021", "-Dwarnings", "main.rs"]);
    expect(where.must(join(where.path, "main"), [])).toBe(
      "Platform 2.1.0 lacks health, needed for healthy.\n",
    );
  });
});
