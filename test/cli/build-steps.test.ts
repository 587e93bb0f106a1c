import { mkdirSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { blocks } from "../support/docs.js";
import { EXAMPLE_PROTO, example, ROOT, releasedExample } from "../support/folder.js";
import { hasProgram } from "../support/needs.js";

const PAGE = "docs/build-steps.md";
const [TS, RS, MD] = ["capabilities.ts", "capabilities.rs", "CAPABILITIES.md"].map(
  (name) => `generated/${name}`,
);

test("the npm step writes the outputs, and fails rather than change the lock", () => {
  const [, ...args] = JSON.parse(blocks(PAGE, "json")[0]).scripts.prebuild.split(" ");
  const repo = releasedExample();
  const [constants, lock] = [repo.read(TS), repo.read("capabilities.lock")];
  repo.write({ [TS]: `${constants}// edited\n` });
  expect(repo.capword(...args).code).toBe(0);
  expect(repo.read(TS)).toBe(constants);

  const word = "  w: { means: It does., why: It did not., covers: [] }\n";
  repo.write({
    "capabilities.yaml": repo
      .read("capabilities.yaml")
      .replace("words:\n", `$&${word}`)
      .replaceAll("announces: [", "$&w, "),
  });
  const { code, out } = repo.capword(...args);
  expect([code, out.match(/error\[.*?:/g)]).toEqual([1, ["error[stale] capabilities.lock:"]]);
  expect([repo.read(TS), repo.read("capabilities.lock")]).toEqual([constants, lock]);
});

test.skipIf(!hasProgram("cargo"))(
  "build.rs writes the constants, and warns where it cannot",
  () => {
    const repo = releasedExample();
    const constants = repo.read(RS);
    const agent = repo.sub("agent").write({
      "Cargo.toml": '[package]\nname = "agent"\nversion = "0.1.0"\nedition = "2021"\n',
      "build.rs": blocks(PAGE, "rust")[0],
      "src/lib.rs": `include!("../../${RS}");\n`,
    });
    const warnings = () =>
      agent.must("sh", ["-c", "cargo check 2>&1"]).match(/Using the committed words: .*/g);
    expect(warnings()).toEqual(["Using the committed words: capword is not installed"]);

    mkdirSync(`${repo.path}/node_modules`);
    symlinkSync(ROOT, `${repo.path}/node_modules/capword`);
    repo.write({ [RS]: `${constants}broken`, "capabilities.lock": repo.read("capabilities.lock") });
    expect([warnings(), repo.read(RS)]).toEqual([null, constants]);

    repo.edit(EXAMPLE_PROTO, "reinstall = 13;", "reinstall = 13; string trial = 14;");
    expect(warnings()).toEqual(["Using the committed words: `npx capword check` has findings"]);
  },
);

test("a header starts each file as a comment, and a long one does not hide the mark", () => {
  const header = JSON.stringify(`// SPDX: MIT\n\nA --> b\u2028c\n${"x\n".repeat(900)}`);
  const repo = example().edit(
    "capabilities.yaml",
    /outputs:\n( .*\n)+/,
    `outputs:\n  typescript: { path: ${TS}, header: ${header} }\n  markdown: { path: ${MD}, header: ${header} }\n`,
  );
  repo.generate();
  expect(repo.read(TS)).toMatch(
    /^\/\/ SPDX: MIT\n\/\/\n\/\/ A --> b.*c\n(\/\/ x\n){900}\n\/\/ @gen/,
  );
  expect(repo.read(MD)).toMatch(/^<!--\n.*\n\nA --&gt; b.*c\n(x\n){900}-->\n\n/);
  repo.write({ [TS]: `${repo.read(TS)}edited`, [MD]: `${repo.read(MD)}edited` });
  expect(repo.generate()).toContain(`Wrote ${TS} and ${MD}.`);
});

test.each([
  [`{ path: a.ts, header: ${"x".repeat(2001)} }`, "at most 2000 characters"],
  ["{ path: a.ts, header: MIT, template: t.hbs }", "Put the header in the template."],
])("a header that cannot be written is refused: %#", (output, message) => {
  const { code, err } = example()
    .write({ "t.hbs": "@generated" })
    .edit("capabilities.yaml", / {2}typescript: .*/, `  typescript: ${output}`)
    .capword("generate");
  expect([code, err]).toEqual([2, expect.stringContaining(message)]);
});

test("stale tells a formatter's rewrite from an edit", () => {
  const repo = releasedExample();
  for (const file of [TS, "generated/gate.ts"]) {
    // Biome leaves the file alone while it has this line, and other formatters do not.
    const ignore = /^\/\/ biome-ignore-all format.*\n/m;
    const [line] = repo.read(file).match(ignore);
    repo.edit(file, line, "");
    const options = ["--javascript-formatter-quote-style=single", "--semicolons=as-needed"];
    repo.must(`${ROOT}/node_modules/.bin/biome`, ["format", "--write", ...options, file]);
    repo.edit(file, "Do not edit.\n", `Do not edit.\n${line}`);
  }
  expect(repo.capword("check").out.match(/a formatter may have rewritten it/g)).toHaveLength(2);
  repo.edit(TS, "'proxmox.lxc'", "'proxmox.vm'");
  expect(repo.capword("check").out).toContain(`${TS} is out of date.`);
});
