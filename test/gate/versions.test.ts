// `needs`, `drift` and `verify` read versions as the gates do, on the gates' vectors.
import { expect, test } from "vitest";
import { neededOldest } from "../../src/contract/needed-oldest.js";
import { lacksOf } from "../../src/drift/fleet/lacks.js";
import { needs } from "../../src/explain/needs.js";
import { formatNeeds } from "../../src/explain/needs-report.js";
import { brokenWords } from "../../src/verify/broken.js";
import { folder } from "../support/folder.js";
import { project } from "../support/projects.js";
import { VECTORS } from "./conformance-vectors.js";
import { gateOf, gateSource } from "./typescript-gate.js";

const vectors = (file) => VECTORS.find(({ name }) => name === file);
const { contract, registry, proto, cases } = vectors("versions.json");

test.each(["versions.json", "fleet.json"])("drift and verify agree with %s", (file) => {
  const { contract, cases } = vectors(file);
  for (const { name, root, version, words, hex, expect: wanted } of cases) {
    if (root !== "t.Cmd" || hex !== "0801" || !words || wanted?.reason === "outdated") continue;
    const inDrift = lacksOf(contract, "backup")({ version, words })?.cause === "broken";
    const inVerify = brokenWords(contract, { version, words }).some(
      ({ word }) => word === "backup",
    );
    const isBroken = wanted?.broken !== undefined;
    expect([inDrift, inVerify], name).toEqual([isBroken, isBroken]);
  }
});

test("needs --version gives the gates' verdict", async () => {
  const { path: cwd } = folder({
    "capabilities.yaml": JSON.stringify({
      ...registry,
      protocol: { ...registry.protocol, files: ["t.proto"] },
    }),
    "t.proto": proto.join("\n"),
  });
  for (const { name, root, version, words, hex, expect: wanted } of cases) {
    const options = { cwd, root, version, words, binary: true };
    const result = await needs(async () => Buffer.from(hex, "hex"), "-", options);
    const verdict = { outdated: "Refused as outdated.", missing: "Refused." }[wanted?.reason];
    expect(formatNeeds(result, options), name).toContain(`\n${verdict ?? "Allowed."}`);
    expect(Boolean(result.refusal), name).toBe(wanted !== null);
  }
});

test.each([
  ["1.4.0rc2", "is a pre-release, so it must be semver"],
  ["1234567", "Put a v before a build number"],
  ["nightly", "must be a version, such as 1.4.0"],
])("%s cannot be the oldest", (oldest, cause) => {
  expect(() => project({ proto: "message Cmd {}", words: {}, oldest })).toThrow(cause);
});

test("a since that may be any pre-release needs the release as oldest", () => {
  expect(neededOldest([{ since: "1.4.0rc2" }])).toEqual({ floor: "1.4.0" });
});

test("a peer says up front that it is outdated, and supports nothing", () => {
  const peer = gateOf(contract).createPeer({ version: "1.0.0", words: ["backup", "health"] });
  expect([peer.outdated.reason, peer.outdatedPlatform]).toEqual(["outdated", undefined]);
  expect([peer.supports("backup"), peer.supports("health")]).toEqual([false, true]);
});

test.each(["gate", "rust-gate", "go-gate"])("without oldest, the %s has nothing of it", (name) => {
  const plain = project({ proto: "message Cmd { bool a = 1; }", words: { a: ["Cmd.a"] } });
  expect(gateSource(plain.contract, name)).not.toMatch(/outdated|oldest|#end/i);
});
