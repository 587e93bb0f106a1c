// A repository whose protos are in a submodule.
import { expect, test } from "vitest";
import { parse } from "yaml";
import { folder } from "../support/folder.js";

const LOCAL = ["-c", "protocol.file.allow=always"];

test("the CI jobs check it out, and a clone that has not is told to", () => {
  const spec = folder({ "proto/a.proto": 'syntax = "proto3"; message Cmd {}' }).init();
  spec.commit();
  const registry = "format: 1\nprotocol: { include: [spec/proto], sends: [Cmd] }\nwords: {}\n";
  const repo = folder({ "capabilities.yaml": registry }).init();
  repo.git(...LOCAL, "submodule", "add", spec.path, "spec");
  repo.generate("--against", "none");
  for (const service of ["github", "gitlab"]) repo.capword("init", `--ci=${service}`);
  repo.commit();
  const [checkout] = parse(repo.read(".github/workflows/capword.yml")).jobs.capword.steps;
  expect(checkout.with).toEqual({ "fetch-depth": 0, submodules: "recursive" });
  expect(parse(repo.read(".gitlab/capword.yml")).capword.variables).toEqual({
    GIT_DEPTH: "0",
    GIT_SUBMODULE_STRATEGY: "recursive",
  });

  const clone = folder();
  clone.git("clone", repo.path, ".");
  expect(clone.capword("check").err).toContain(
    ".gitmodules:2: The submodule spec is not checked out. If it has the protos, run `git submodule update --init --recursive`.",
  );
  clone.git(...LOCAL, "submodule", "update", "--init", "--recursive");
  expect(clone.capword("check")).toMatchObject({ code: 0, err: "" });
  clone.edit("spec/proto/a.proto", "{}", "{ bool force = 1; }");
  expect(clone.capword("check").code).toBe(1);
});

test("init names a submodule that is not checked out", () => {
  const repo = folder({ ".gitmodules": '[submodule "spec"]\n\tpath = spec\n' }).init();
  const advice =
    ".gitmodules:2: The submodule spec is not checked out. If it has the protos, run `git submodule update --init --recursive`.";
  for (const flag of ["--proto=spec/proto", "--sends=Cmd"])
    expect(repo.capword("init", flag).err).toContain(advice);
  expect(repo.capword("init").out).toContain(
    `${advice}\n  Then delete capabilities.yaml, and run init again.`,
  );
});
