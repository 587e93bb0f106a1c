// The CI recipes of docs/ci.md, run as their services would run them.
import { expect, test } from "vitest";
import { parse } from "yaml";
import { codeQuality } from "../../src/report/gitlab.js";
import { blocks } from "../support/docs.js";
import { BIN, releasedExample } from "../support/folder.js";

const [github, gitlab] = blocks("docs/ci.md", "yaml").map((text) => parse(text));
const ZEROS = "0".repeat(40);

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
  expect([job, ...job.steps].filter((part) => "if" in part)).toEqual([]);
  const { project } = widened();
  const script = job.steps.at(-1).run;
  const failed = { code: 1, out: expect.stringContaining("title=capword widened") };
  expect(run(project, script)).toMatchObject(failed);
  project.git("branch", "-M", "main");
  expect(run(project, script)).toMatchObject(failed);
});

test("with a plain branch, a push is compared with the previous tip", () => {
  const [script] = blocks("docs/ci.md", "sh");
  const { project, base } = widened(".", false);
  for (const BEFORE of ["", ZEROS]) expect(run(project, script, { BEFORE }).code).toBe(1);
  project.git("branch", "-M", "main");
  expect(run(project, script, { BEFORE: base }).out).toContain("error[widened]");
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
      description: `${finding.message}\n${finding.fix}`,
      check_name: "capword/widened",
      fingerprint: expect.stringMatching(/^[0-9a-f]{64}$/),
      severity: "major",
      location: { path: "services/agent/capabilities.yaml", lines: { begin: finding.line } },
    },
  ]);
  project.edit("capabilities.yaml", /^/, "# Moves every line.\n");
  expect(job().report).toMatchObject([
    { fingerprint: report[0].fingerprint, location: { lines: { begin: finding.line + 1 } } },
  ]);
  project.git("reset", "-q", "--hard", base);
  expect(job()).toMatchObject({ code: 0, report: [] });
});

test("findings that are alike have fingerprints of their own, whatever else is found", () => {
  const note = { rule: "r", severity: "note", file: "a", line: 1, message: "M.", fix: "F." };
  const report = (...findings) => JSON.parse(codeQuality(findings, String, String));
  const all = report({ ...note, word: "w" }, { ...note, file: "b" }, note, note);
  expect(new Set(all.map(({ fingerprint }) => fingerprint)).size).toBe(4);
  expect(report(note, note)).toEqual(all.slice(2));
  expect(all[0].severity).toBe("info");
});
