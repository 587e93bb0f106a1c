import { cpSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { releasesOf } from "../support/corpus.js";
import { blocks } from "../support/docs.js";
import { folder } from "../support/folder.js";
import { rendered } from "../support/markdown.js";
import { hasCorpus } from "../support/needs.js";
import { filesOf, only } from "../support/projects.js";

const audited = (repo, ...args) =>
  JSON.parse(repo.capword("audit", "--format", "json", ...args).out);
const brief = ({ releases }) =>
  releases.map(({ tag, findings }) => [
    tag,
    ...findings.map(({ rule, word, use, file, line }) =>
      [rule, word, use, `${file}:${line}`].filter(Boolean).join(" "),
    ),
  ]);

test("it follows moves and renames, passes over what it cannot read, and touches nothing", () => {
  const repo = folder().init();
  const release = (tag, files) => {
    repo.run("git", ["rm", "-rq", "."]);
    repo.git("tag", tag, repo.write(files).commit());
  };
  const proto = (
    pack,
    root,
    env,
    arms = "",
  ) => `syntax = "proto3"; package ${pack}; import "gone.proto";
    message ${root} { Env env = 1; bool f = 2; oneof o { int32 a = 3;
      ${arms} } }
    message Env { string http = 1; ${env} }
    service Api { rpc Get(Nil) returns (Nil); ${arms && "rpc Put(Nil) returns (Nil);"} } message Nil {}`;
  release("v0.1.0", { "README.md": "" });
  release("v0.9.0", { "old/x.proto": proto("old", "Order", "") });
  release("v0.10.0", { "old/x.proto": "message Broken {" });
  release("v1.0.0", {
    "api/y.proto": proto("mid", "Cmd", "string all = 2; string named = 3; string hint = 4;"),
  });
  const today = proto(
    "t",
    "Cmd",
    "string all = 2; string named = 3; string hint = 4; string late = 5;",
    "int32 b = 4;",
  );
  release("v1.1.0", { "t.proto": today });
  const words = { env: ["Cmd.env"], named: ["Env.named"], f: [only("Cmd.f", "b")] };
  repo.write({
    ...filesOf({
      proto: today,
      protocol: { sends: ["Cmd"], calls: ["Api"] },
      words,
      harmless: ["Env.hint"],
    }),
    "gone.proto": "",
  });
  const status = repo.git("status", "--porcelain");

  const result = audited(repo);
  expect(brief(result)).toEqual([
    ["v0.9.0"],
    ["v1.0.0", "widened env mid.Env.all api/y.proto:4"],
    [
      "v1.1.0",
      "widened env t.Env.late t.proto:4",
      "undeclared t.Cmd.b t.proto:3",
      "undeclared t.Api.Put t.proto:5",
    ],
  ]);
  expect(result.skipped.map(({ tag }) => tag)).toEqual(["v0.1.0", "v0.10.0"]);
  expect(repo.capword("audit")).toMatchObject({
    code: 0,
    out: expect.stringContaining("Skipped v0.1.0: It has no .proto file."),
  });
  expect(rendered(repo.capword("audit", "--format", "markdown").out).rows[1]).toEqual([
    "v1.0.0",
    "silent",
    "widened env",
    "mid.Env.all",
    "api/y.proto:4",
  ]);
  expect(repo.capword("audit", "--tags=-x*")).toMatchObject({
    code: 2,
    err: expect.stringContaining("No tag matches -x*"),
  });
  expect(repo.git("status", "--porcelain")).toBe(status);
});

test("it follows protos into a submodule, lists a change of type, and fails if it compares nothing", () => {
  const repo = folder().init();
  const api = repo.sub("api");
  const pin = (tag, id) => {
    repo.git("update-index", "--add", "--cacheinfo", `160000,${id},api`);
    repo.git("commit", "-qm", tag);
    repo.git("tag", tag);
  };
  const commit = (fields) => {
    api.write({ "t.proto": `syntax = "proto3"; package t; message Cmd { ${fields} }` });
    return api.commit();
  };
  repo.write({ "api/t.proto": "" });
  api.init();
  pin("v1.0.0", commit("int32 a = 1;"));
  pin("v1.1.0", commit("string a = 1; int32 b = 2;"));
  pin("v2.0.0", "1".repeat(40));
  const protocol = { include: ["api"], sends: ["Cmd"] };
  repo.write({ "capabilities.yaml": JSON.stringify({ format: 1, protocol, words: {} }) });

  const result = audited(repo, "--tags", "v*");
  expect(brief(result).flat().sort()).toEqual([
    "undeclared t.Cmd.b api/t.proto:1",
    "v1.0.0",
    "v1.1.0",
    "wire-changed t.Cmd.a api/t.proto:1",
  ]);
  expect(result.skipped).toEqual([
    { tag: "v2.0.0", reason: expect.stringContaining("lacks its commit of the submodule api") },
  ]);
  expect(repo.capword("audit", "--tags", "v2*").code).toBe(2);
  expect(repo.capword("audit", "--tags", "v*.0.0").code).toBe(2);
});

describe.skipIf(!hasCorpus())("real histories", () => {
  function history(name) {
    const repo = folder().init();
    for (const { tag, protocol } of releasesOf(name)) {
      rmSync(`${repo.path}/solver`, { recursive: true, force: true });
      cpSync(protocol.include[0], repo.path, { recursive: true });
      repo.must("chmod", ["-R", "u+w", "."]);
      repo.git("tag", tag, repo.commit());
    }
    return repo;
  }

  test("BuildKit's is as the guide shows", () => {
    const repo = history("buildkit");
    expect(brief(audited(repo)).find(([tag]) => tag === "v0.9.0")).toContain(
      "undeclared pb.ProxyEnv.all_proxy solver/pb/ops.proto:227",
    );
    const words = {
      "exec.meta.proxyenv": {
        means: "It sets proxy variables.",
        why: "It would not.",
        covers: ["Meta.proxy_env"],
      },
    };
    repo.write({
      "capabilities.yaml": JSON.stringify({ format: 1, protocol: { sends: ["Op"] }, words }),
    });
    expect(repo.capword("audit").out).toContain(
      blocks("docs/adopting.md", "console")[0].split("…\n")[1],
    );
  });

  test.each([
    [
      "opamp",
      ["--sends", "ServerToAgent"],
      [
        [
          "v0.8.0",
          "opamp.proto.ServerToAgent.capabilities & ServerCapabilities_AcceptsConnectionSettingsRequest",
        ],
        [
          "v0.11.0",
          "opamp.proto.ServerToAgent.flags & ServerToAgentFlags_ReportAvailableComponents",
        ],
      ],
    ],
    ["csi", ["--calls", "Identity,Controller,Node,GroupController,SnapshotMetadata"], []],
  ])("%s's has each release's additions, across its new packages", (name, args, bits) => {
    const { releases, skipped } = audited(history(name), ...args);
    expect(skipped).toEqual([]);
    // CSI v0.2.0 renumbered nearly every field, so its additions are not comparable.
    const isClear = ({ tag }) => name !== "csi" || tag !== "v0.2.0";
    // The corpus lists no bits.
    const isBit = ({ use }) => use.includes(" & ");
    expect(
      releases.flatMap(({ tag, findings }) => findings.filter(isBit).map(({ use }) => [tag, use])),
    ).toEqual(bits);
    const truth = releasesOf(name)
      .filter(isClear)
      .map(({ tag, added, addedRoots }) => [
        tag,
        [...added, ...addedRoots].map(({ line }) => line).sort(),
      ]);
    expect(
      releases
        .filter(isClear)
        .map(({ tag, findings }) => [
          tag,
          findings
            .flatMap((each) => (isBit(each) || each.rule === "wire-changed" ? [] : each.line))
            .sort(),
        ]),
    ).toEqual(truth);
  });
});
