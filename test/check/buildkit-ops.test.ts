// BuildKit's 90 words, and ops from its own client with the words that the client attached.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { gateOf } from "../gate/typescript-gate.js";
import { hasSamples, SAMPLES } from "../support/needs.js";
import { loadFiles } from "../support/projects.js";

const overHttp = (...keys) =>
  keys.map((key) => ({
    use: `SourceOp.attrs["${key}"]`,
    when: ['identifier = "http*"'],
  }));
const bind = (...conditions) => [{ use: "Mount.dest", when: ["mountType = BIND", ...conditions] }];

/** The words that the sample's registry can only approach, and these entries say exactly (model-labelled). */
const EXACT = {
  "source.image.resolvemode": ['SourceOp.attrs["image.resolvemode"] = "pull"'],
  "source.git.subdir": ['SourceOp.identifier ~ "git://*#*:*"'],
  "source.http.perm": overHttp("http.perm"),
  "soruce.http.uidgid": overHttp("http.uid", "http.gid"),
  "exec.mount.bind": bind("input != -1"),
  "exec.mount.bind.readwrite-nooutput": bind("output = -1", "not readonly"),
  "exporter.multiple": ["count(SolveRequest.Exporters) > 1"],
};

/** Still not exact: naming the default secret gives the same bytes as naming none. */
const CLOSER = {
  "source.git.httpauth": [
    'SourceOp.attrs["git.authtokensecret"] != "GIT_AUTH_TOKEN"',
    'SourceOp.attrs["git.authheadersecret"] != "GIT_AUTH_HEADER"',
  ],
};

/** An op, with `+` a word that only the gate asks for, and `-` one that only the client does. */
const CAUSES = {
  "the client leaves a word off": [
    "exec-bind-rw-nooutput#2 +exec.mount.bind.readwrite-nooutput",
    "exec-cgroup-parent#1 +exec.meta.cgroup.parent",
    "file-copy-exclude#2 +file.copy.includeexcludepatterns",
    "file-copy-include#2 +file.copy.includeexcludepatterns",
    "file-copy-include-then-mkdir#2 +file.copy.includeexcludepatterns",
    "file-copy-modestr#2 +file.copy.modestring",
    "file-copy-replace#2 +file.copy.alwaysreplaceexistingdestpaths",
    "file-copy-required#2 +file.copy.requiredpaths",
    "file-mkdir-then-symlink#1 +file.symlink.create",
    "file-rm-wildcard#1 +file.rm.wildcard",
    "file-symlink#1 +file.symlink.create",
    "file-symlink-then-mkdir#1 +file.symlink.create",
    "git-subdir#0 +source.git.subdir",
  ],
  "the same bytes come with and without the word": [
    "exec-with-daemon-caps#1 -exec.meta.setsdefaultpath",
    "git-auth-default-name#0 -source.git.httpauth",
    "local-differ-optional#0 +source.local.differ",
  ],
  "the use is in the definition's metadata": ["exec-memory#1 -exec.meta.linux.resources"],
};

describe.skipIf(!hasSamples())("BuildKit's ops", () => {
  const read = (name) => readFileSync(join(SAMPLES, "buildkit-ops", name), "utf8");

  test("at least 81 of the 90 words are exact", () => {
    const labels = [...read("capabilities.yaml").matchAll(/^ {2}(\S+): # ([\w-]+)/gm)];
    expect(labels).toHaveLength(90);
    const exact = labels.filter(([, word, label]) => label === "exact" || word in EXACT);
    expect(exact.length).toBeGreaterThanOrEqual(81);
  });

  test("the gate differs from the client only for the causes that the sample gives", () => {
    const registry = parse(read("capabilities.yaml"));
    registry.protocol.include = [join(SAMPLES, "buildkit-ops/proto")];
    registry.harmless = [];
    for (const [word, covers] of Object.entries({ ...EXACT, ...CLOSER }))
      registry.words[word].covers = covers;
    const { contract } = loadFiles({ "capabilities.yaml": JSON.stringify(registry) });
    const ops = read("ops.jsonl")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(ops).toHaveLength(76);

    const peer = gateOf(contract).createPeer({ version: "0", words: [] });
    const differences = ops.flatMap(({ name, bytes, caps }) => {
      const { missing: needs = [], reason = "missing" } =
        peer.refusal("pb.Op", Buffer.from(bytes, "base64")) ?? {};
      expect(reason).toBe("missing");
      const words = [
        ...needs.flatMap((word) => (caps.includes(word) ? [] : `+${word}`)),
        ...caps.flatMap((word) => (needs.includes(word) ? [] : `-${word}`)),
      ];
      return words.length > 0 ? `${name} ${words.join(" ")}` : [];
    });
    expect(differences.sort()).toEqual(Object.values(CAUSES).flat().sort());
  });
});
