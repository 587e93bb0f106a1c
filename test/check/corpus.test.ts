import { describe, expect, test } from "vitest";
import { loadRelease, PROTOCOLS, releasesOf } from "../support/corpus.js";
import { hasCorpus } from "../support/needs.js";
import { findingsBetween } from "../support/projects.js";

const DIFFERENT_BY_DESIGN = ["buildkit v0.5.0", "csi v0.2.0", "csi v1.0.0"];

function step(name, tag, registry) {
  const releases = releasesOf(name);
  const index = releases.findIndex((release) => release.tag === tag);
  return findingsBetween(
    loadRelease(releases[index - 1], registry),
    loadRelease(releases[index], registry),
  );
}

describe.skipIf(!hasCorpus())("real protocols", () => {
  test.each(PROTOCOLS)("every release of %s has exactly its additions undeclared", (name) => {
    for (const { tag, added, addedRoots, changed, renamed } of releasesOf(name).slice(1)) {
      if (DIFFERENT_BY_DESIGN.includes(`${name} ${tag}`)) continue;
      const findings = step(name, tag);
      const of = (rule) => findings.filter((finding) => finding.rule === rule);
      // The truth names an enum value by its enum, and a finding by its field.
      const found = of("undeclared").map(({ use, file, line }) =>
        [use.split(" = ").at(-1), file.split("/").at(-1), line].join(),
      );
      const truth = [...added, ...addedRoots].map(({ element, kind, file, line }) =>
        [
          kind === "enum-value" ? element.split(".").at(-1) : element,
          file.split("/").at(-1),
          line,
        ].join(),
      );
      expect(found.sort(), tag).toEqual(truth.sort());
      expect(
        of("wire-changed")
          .map(({ use }) => use)
          .sort(),
        tag,
      ).toEqual(changed.map(({ element }) => element).sort());
      expect(of("exception"), tag).toHaveLength(renamed.length);
      expect(findings, tag).toHaveLength(truth.length + changed.length + renamed.length);
    }
  });

  test("BuildKit v0.5.0 gave a released number another type", () => {
    const errors = step("buildkit", "v0.5.0").filter(({ severity }) => severity === "error");
    expect(errors.map(({ rule, use }) => `${rule} ${use}`).sort()).toEqual([
      "undeclared pb.ExecOp.security",
      "wire-changed pb.FileOp.actions",
      "wire-changed undefined",
    ]);
  });

  test.each([
    ["v0.2.0", "csi.v0"],
    ["v1.0.0", "csi.v1"],
  ])("CSI %s moved its services, which drops three roots and adds three", (tag, to) => {
    const findings = step("csi", tag);
    expect(findings.map(({ rule, use }) => use ?? rule)).toEqual([
      `${to}.Identity`,
      `${to}.Controller`,
      `${to}.Node`,
      "exception",
      "exception",
      "exception",
    ]);
  });

  test("BuildKit v0.9.0 widened exec.meta.proxyenv", () => {
    const words = {
      "exec.meta.proxyenv": {
        means: "It sets proxy variables.",
        why: "It would not.",
        covers: ["Meta.proxy_env"],
      },
    };
    expect(
      step("buildkit", "v0.9.0", { words }).filter(({ rule }) => rule === "widened"),
    ).toMatchObject([{ word: "exec.meta.proxyenv", use: "pb.ProxyEnv.all_proxy", line: 227 }]);
  });
});
