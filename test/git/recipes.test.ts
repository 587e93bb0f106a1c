// The CI recipes of docs/ci.md, run as their services would run them.
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { codeQuality } from "../../src/check/report/gitlab.js";
import { blocks } from "../support/docs.js";
import { BIN, folder, releasedExample } from "../support/folder.js";

const [github, gitlab] = blocks("docs/ci.md", "yaml").map((text) => parse(text));

/** A branch that widens a word, and has a lock to match. */
function widened(subfolder = ".", withHistory = true) {
  const repo = releasedExample(subfolder);
  const history = "format: 1\nreleased: { branch: main, history: true }";
  if (withHistory) repo.sub(subfolder).edit("capabilities.yaml", "format: 1", history);
  const base = repo.commit();
  repo.git("switch", "-qc", "feature");
  const project = repo
    .sub(subfolder)
    .edit("capabilities.yaml", "[start, stop]", "[start, stop, get_hardware]");
  project.generate("--against", "none");
  repo.commit();
  return { project, base };
}

function run(project, script, env) {
  const npx = `npx() { shift; "${process.execPath}" "${BIN}" "$@"; }`;
  return project.run("sh", ["-ec", `${npx}\n${script}`], { env });
}

test("on GitHub, every trigger runs the check", () => {
  const job = github.jobs.capword;
  expect(Object.keys(github.on)).toContain("merge_group");
  const steps = job.steps.slice(0, -1);
  expect([job, ...steps].filter((part) => "if" in part || "continue-on-error" in part)).toEqual([]);
  const { project } = widened();
  const script = steps.at(-1).run;
  const failed = { code: 1, out: expect.stringContaining("title=capword widened") };
  expect(run(project, script)).toMatchObject(failed);
  project.git("branch", "-M", "main");
  expect(run(project, script)).toMatchObject(failed);
});

test("on GitLab, the job fails, and leaves a report and a log", () => {
  const { script, artifacts } = gitlab.capword;
  const { project, base } = widened("services/agent");
  const job = () => {
    const { code, err } = run(project, script.at(-1));
    return { code, err, report: JSON.parse(project.read(artifacts.reports.codequality)) };
  };
  const { code, err, report } = job();
  const [finding] = JSON.parse(project.capword("check", "--format=json").out).findings;
  expect(code).toBe(1);
  expect(err).toMatch(/error\[widened\].*Compared with main/s);
  expect(report).toEqual([
    {
      description: `${finding.message}\n${finding.fix}\n\nThis adds the word, and asks for the rest:\n\n  ${finding.command}`,
      check_name: "capword/widened",
      fingerprint: expect.stringMatching(/^[0-9a-f]{64}$/),
      severity: "major",
      location: {
        path: "services/agent/capabilities.yaml",
        positions: {
          begin: { line: finding.line, column: finding.column },
          end: { line: finding.endLine, column: finding.endColumn },
        },
      },
    },
  ]);
  project.edit("capabilities.yaml", /^/, "# Moves every line.\n");
  expect(job().report).toMatchObject([
    {
      fingerprint: report[0].fingerprint,
      location: { positions: { begin: { line: finding.line + 1 } } },
    },
  ]);
  project.git("reset", "-q", "--hard", base);
  expect(job()).toMatchObject({ code: 0, report: [] });
});

test("on GitLab, a fork's merge request is compared with the target project's releases", () => {
  const host = folder();
  const target = releasedExample().edit(
    "capabilities.yaml",
    "format: 1",
    "format: 1\nreleased: v*",
  );
  const addWord = (repo, means) => {
    repo
      .edit(
        "capabilities.yaml",
        "words:\n",
        `words:\n  late: { means: ${means}, why: New., covers: [] }\n`,
      )
      .edit("capabilities.yaml", /announces: \[/g, "announces: [late, ")
      .generate();
    return repo.commit();
  };
  target.git("tag", "v1.0", target.commit());
  host.git("clone", "-q", target.path, "me/fleet.git");
  const fork = host.sub("me/fleet.git");
  const head = addWord(fork, "It is ours.");
  fork.git("tag", "v9.0");
  target.git("switch", "-qc", "hotfix");
  target.git("tag", "v1.0.1", addWord(target, "It is theirs."));
  target.git("switch", "-q", "main");
  host.git("clone", "-q", "--bare", target.path, "team/fleet.git");

  const url = `${pathToFileURL(host.path).href}/me/fleet.git`;
  const runner = folder().init();
  runner.git("remote", "add", "origin", url);
  runner.git("fetch", "-q", "--tags", "origin");
  runner.git("checkout", "-q", head);
  const script = gitlab.capword.script.filter((line) => line !== "npm ci").join("\n");
  const env = { CI: "true", CI_REPOSITORY_URL: url, CI_PROJECT_PATH: "me/fleet" };
  expect(run(runner, script, env).code).toBe(0);
  const request = {
    CI_MERGE_REQUEST_PROJECT_PATH: "team/fleet",
    CI_MERGE_REQUEST_TARGET_BRANCH_NAME: "main",
  };
  expect(run(runner, script, { ...env, ...request })).toMatchObject({
    code: 1,
    err: expect.stringMatching(/error\[collision\].*v1\.0\.1/s),
  });
  expect(runner.git("tag")).toBe("v1.0\nv1.0.1");
  expect(runner.git("rev-parse", "origin/main")).toBe(target.git("rev-parse", "main"));
});

test("findings that are alike have fingerprints of their own, whatever else is found", () => {
  const note = {
    rule: "r",
    severity: "note",
    file: "a",
    line: 1,
    what: "M.",
    advice: "",
    fixes: [],
  };
  const report = (...findings) => JSON.parse(codeQuality(findings, String, String));
  const all = report({ ...note, word: "w" }, { ...note, file: "b" }, note, note);
  expect(new Set(all.map(({ fingerprint }) => fingerprint)).size).toBe(4);
  expect(report(note, note)).toEqual(all.slice(2));
  expect(all[0].severity).toBe("info");
});
