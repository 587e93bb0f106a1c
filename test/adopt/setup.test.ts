import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { version } from "../../package.json";
import { blocks } from "../support/docs.js";
import { BIN, folder, releasedExample } from "../support/folder.js";
import { hasProgram } from "../support/needs.js";
import { hasTerminal, onTerminal } from "../support/terminal.js";

const WORKFLOW = ".github/workflows/capword.yml";
const PACKAGE = '{ "devDependencies": { "capword": "1" } }';
const REGISTRY = "format: 1\noutputs:\n  typescript: my gen/caps.ts\nwords: {}\n";
const project = (files) => folder({ "capabilities.yaml": REGISTRY, ...files }).init();

const monorepo = (files) =>
  folder({
    "web/package.json": PACKAGE,
    "wire/capabilities.yaml": REGISTRY.replace("my gen", "../web/src"),
    ...files,
  }).init();

test("--setup only appends, and does nothing the second time", () => {
  const manifest = (more) =>
    `{\r\n\t"a": { "scripts": {} },\r\n\t"scripts": {\r\n\t\t"build": "echo }"${more}\r\n\t},\r\n\t"devDependencies": { "capword": "1", "prettier": "3" }\r\n}`;
  const repo = project({ "package.json": manifest(""), ".gitattributes": "* text" });
  expect(repo.capword("init", "--setup").out).toBe(`Prepared the repository:
  package.json: add capword:generate, capword:check and prebuild to the scripts
  .gitattributes: mark the outputs as generated
  .prettierignore: list the outputs
`);
  expect(repo.capword("init", "--setup").out).toBe("Added nothing to the repository.\n");
  expect(repo.read("package.json")).toBe(
    manifest(
      ',\r\n\t\t"capword:generate": "capword generate",\r\n\t\t"capword:check": "capword check",\r\n\t\t"prebuild": "capword generate --locked"',
    ),
  );
  expect(repo.read(".prettierignore")).toBe("/my gen/caps.ts\n");
  expect(repo.git("check-attr", "-a", "my gen/caps.ts")).toBe(
    "my gen/caps.ts: text: set\nmy gen/caps.ts: linguist-generated: set",
  );
});

test("a team's own prebuild and workflow are left alone, and a bad package.json stops it", () => {
  const scripts = { prebuild: "a", build: "b", "capword:check": "c", "capword:generate": "d" };
  const repo = project({ "package.json": JSON.stringify({ scripts }), [WORKFLOW]: "ours" });
  expect(repo.capword("init", "--setup", "--ci=github").out).toBe(`Prepared the repository:
  .gitattributes: mark the outputs as generated
In package.json, start the build script with \`capword generate --locked &&\`.
${WORKFLOW} holds another job, and was left as it is.
Scripts and CI need capword in package.json. Commit capword's tarball beside it, and run \`npm install --save-dev ./capword-${version}.tgz\` there.
`);
  expect(repo.read(WORKFLOW)).toBe("ours");
  expect(repo.write({ "package.json": "{" }).capword("init", "--setup")).toMatchObject({
    code: 2,
    err: expect.stringMatching(/package\.json: This is not a valid package\.json/),
  });
});

test("the CI files are the recipes of the manual", () => {
  const repo = folder({ "package.json": PACKAGE }).init();
  expect(repo.capword("init", "--ci=github").out).toContain("Wrote capabilities.yaml.");
  expect(repo.capword("init", "--ci=gitlab").out).toContain("- local: .gitlab/capword.yml");
  expect([WORKFLOW, ".gitlab/capword.yml"].map(repo.read)).toEqual(
    blocks("docs/ci.md", "yaml").slice(0, 2),
  );
});

test.each([
  [{ "pnpm-lock.yaml": "" }, "pnpm install --frozen-lockfile", "pnpm exec"],
  [{ "yarn.lock": "" }, "yarn install --frozen-lockfile", "yarn -s"],
  [{ "package.json": '{"packageManager":"yarn@4.1.0"}' }, "yarn install --immutable", "yarn"],
  [{ "bun.lock": "" }, "bun install --frozen-lockfile", "bunx"],
])("a monorepo with %o installs at its root, and runs in the package", (files, install, exec) => {
  const repo = monorepo(files);
  repo.capword("init", "--setup", "--ci=github", "--registry=wire");
  repo.sub("wire").capword("init", "--ci=gitlab");
  const flag = "--registry ../wire/capabilities.yaml";
  expect(JSON.parse(repo.read("web/package.json")).scripts).toEqual({
    "capword:generate": `capword generate ${flag}`,
    "capword:check": `capword check ${flag}`,
  });
  expect(repo.read(".gitattributes")).toBe("/web/src/caps.ts linguist-generated\n");
  const { defaults, steps } = parse(repo.read(WORKFLOW)).jobs.capword;
  expect(defaults.run["working-directory"]).toBe("web");
  expect(steps.slice(-3, -1)).toEqual([
    { run: install, "working-directory": "." },
    { run: `${exec} capword check --format github ${flag}` },
  ]);
  expect(parse(repo.read(".gitlab/capword.yml")).capword.script.join("\n")).toContain(
    `${install}\ncd web\n`,
  );
});

test.skipIf(!hasTerminal())("on a terminal, init offers each part", () => {
  const repo = folder({ "package.json": PACKAGE, ".github/CODEOWNERS": "", "a.ts": "" }).init();
  repo.commit();
  expect(onTerminal(repo, ["init"], ["n", "", "y"]).code).toBe(0);
  expect(repo.read("package.json")).toBe(PACKAGE);
  expect([".gitattributes", WORKFLOW].map(repo.has)).toEqual([true, true]);
});

test.skipIf(!hasProgram("actionlint"))("the workflow passes actionlint", () => {
  for (const repo of [project({}), monorepo({ "pnpm-lock.yaml": "" }).sub("wire")]) {
    repo.capword("init", "--ci=github");
    expect(repo.run("actionlint", [])).toEqual({ code: 0, out: "", err: "" });
  }
});

/** Keeps the pull request's comments in a file. Like a fork's token, it may be read-only. */
const GH = `gh() {
  case "$2 $3 $4" in
    "repos/a/b/issues/7/comments --paginate --jq") jq "$5" "$COMMENTS"; return ;;
    "repos/a/b/issues/7/comments -X POST") edit='. + [{ id: 2, user: { type: "Bot" }, body: $body }]' ;;
    "repos/a/b/issues/comments/2 -X PATCH") edit='.[1].body = $body' ;;
    *) return 1 ;;
  esac
  [ -z "$READ_ONLY" ] && edited=$(jq --arg body "$(cat)" "$edit" "$COMMENTS") && printf %s "$edited" > "$COMMENTS"
}`;

test.skipIf(!hasProgram("jq"))("the workflow keeps one comment up to date", () => {
  const step = parse(blocks("docs/ci.md", "yaml")[0]).jobs.capword.steps.at(-1);
  const quote = { id: 1, user: { type: "User" }, body: `${step.env.MARK} A person's.` };
  const github = folder({ comments: JSON.stringify([quote]) });
  const repo = releasedExample();
  repo.git("switch", "-qc", "feature");
  const run = (READ_ONLY = "") => {
    github.write({ summary: "" });
    const npx = `npx() { shift; "${process.execPath}" "${BIN}" "$@"; }`;
    const env = {
      ...step.env,
      READ_ONLY,
      NUMBER: "7",
      GITHUB_REPOSITORY: "a/b",
      GITHUB_STEP_SUMMARY: `${github.path}/summary`,
      COMMENTS: `${github.path}/comments`,
    };
    repo.must("bash", ["-ec", [npx, GH, step.run].join("\n")], { env });
    return JSON.parse(github.read("comments")).map(({ body }) => body);
  };
  const diff = () => repo.capword("diff", "--format=markdown").out;
  const comments = () => [quote.body, `${step.env.MARK}\n${diff().trimEnd()}`];

  expect(run()).toEqual([quote.body]);
  repo.edit("capabilities.yaml", "[start, stop]", "[start, stop, get_hardware]");
  expect(run("fork")).toEqual([quote.body]);
  expect(github.read("summary")).toBe(diff());
  expect(run()).toEqual(comments());
  repo.git("checkout", ".");
  expect(run()).toEqual(comments());
});

test("bytes that are not UTF-8 are kept", () => {
  const repo = project({});
  const path = join(repo.path, ".gitattributes");
  writeFileSync(path, "# caf\xe9\n", "latin1");
  repo.capword("init", "--setup");
  expect(readFileSync(path, "latin1")).toBe(
    "# caf\xe9\n/my[[:space:]]gen/caps.ts linguist-generated\n",
  );
  writeFileSync(join(repo.path, "package.json"), '{ "name": "caf\xe9" }', "latin1");
  expect(repo.capword("init", "--setup").err).toContain("package.json: This is not valid UTF-8");
});

test("if only the setup fails, init still says what it wrote", () => {
  const repo = folder({ ".gitattributes/a": "", "package.json": PACKAGE }).init();
  expect(repo.capword("init", "--setup")).toMatchObject({
    code: 2,
    out: expect.stringContaining("Wrote capabilities.yaml."),
    err: expect.stringMatching(/^\.gitattributes: .*\nThe registry is written\./),
  });
});
