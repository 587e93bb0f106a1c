// The same project, as editors and shells save it, must give the same result.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { decodeExactly, encodeLike } from "../../src/base/text.js";
import { page } from "../support/docs.js";
import { EXAMPLE_PROTO, example, folder, ROOT, replaced } from "../support/folder.js";
import { errorOf, filesOf } from "../support/projects.js";
import { tsc } from "../support/tsc.js";

const REGISTRY = "capabilities.yaml";
const registry = page(REGISTRY);

function generated(project = example()) {
  project.generate();
  return project;
}

test.each([
  ["a byte-order mark", (text) => `\ufeff${text}`],
  [
    "PowerShell's UTF-16",
    (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le"),
  ],
  ["big-endian UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16()],
  ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ["trailing spaces", (text) => text.replaceAll("\n", "  \n")],
  ["no last line end", (text) => text.trimEnd()],
])("a registry, proto and lock with %s, in git", (_, save) => {
  const repo = generated(example(folder().sub("dossier été/my project")).init());
  for (const name of [REGISTRY, EXAMPLE_PROTO, "capabilities.lock"])
    repo.write({ [name]: save(repo.read(name)) });
  repo.commit();
  expect(repo.capword("check")).toMatchObject({
    code: 0,
    out: expect.stringMatching(/^No errors. Compared with main/),
  });
  repo.write({ [REGISTRY]: save(replaced(registry, "[start, stop]", "any")) });
  expect(repo.capword("check").out).toMatch(
    /^error\[widened\] capabilities.yaml:23\n {2}23 \| - use/,
  );
});

test.each([REGISTRY, EXAMPLE_PROTO, "capabilities.lock"])(
  "%s in UTF-16 with no mark is refused",
  (name) => {
    const project = generated();
    project.write({ [name]: Buffer.from(project.read(name), "utf16le") });
    expect(project.capword("check")).toMatchObject({
      code: 2,
      err: expect.stringContaining(`${name}:1: This file has a zero byte at its start, as UTF-16`),
    });
  },
);

test.each([
  ["UTF-8", (text) => Buffer.from(text)],
  ["UTF-8 with a mark", (text) => Buffer.from(`\ufeff${text}`)],
  ["UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
  ["big-endian UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16()],
])("an edit of %s changes no other byte", (_, save) => {
  const original = save("é 😀\r\n");
  expect(encodeLike(original, `${decodeExactly(original)}ü`)).toEqual(save("é 😀\r\nü"));
});

describe.skipIf(process.platform === "win32")("a pipe", () => {
  test.each(["proto/x.proto", "capabilities.lock"])("named %s is refused", (name) => {
    const project = example();
    project.must("rm", ["-f", name]);
    project.must("mkfifo", [name]);
    expect(project.capword("check")).toMatchObject({
      code: 2,
      err: expect.stringContaining(`${name}: This is a pipe or a device, not a file.`),
    });
  });

  test.each([
    ["needs", "{}", "Needs no word."],
    ["drift", "id,version,words\na,1,proxmox.lxc", "1 of 1"],
  ])("is read by %s", (command, input, expected) => {
    const project = generated().write({ input });
    const script = `cat input | "$0" "$1" ${command} /dev/stdin`;
    const bin = join(ROOT, "dist/capword.cjs");
    expect(project.run("sh", ["-c", script, process.execPath, bin]).out).toContain(expected);
  });
});

test.each([
  ["document marks", `%YAML 1.1\n---\n${registry}...\n`],
  ["flow style", JSON.stringify(parse(registry))],
  ["block style", stringify(parse(registry), { defaultStringType: "QUOTE_SINGLE", lineWidth: 30 })],
  [
    "backslashes",
    replaced(
      replaced(registry, /generated\//g, "generated\\"),
      "[proto]",
      "[.\\proto\\]\n  files: [fleet\\v1\\agent.proto]",
    ),
  ],
  [
    "anchors and merge keys",
    replaced(
      replaced(registry, "- use: Prox", "- &container\n        use: Prox"),
      /- use: ProxmoxCommand.kind = RESOURCE_KIND_CONTAINER/g,
      "- <<: *container",
    ),
  ],
])("a registry with %s", (_, text) => {
  expect(
    generated()
      .write({ [REGISTRY]: text })
      .capword("check"),
  ).toMatchObject({ code: 0, err: "" });
});

test("names that JavaScript or YAML know for something else work in every output", () => {
  const names = ["constructor", "toString", "on", "null", "true"];
  const project = folder({
    "t.proto": `syntax = "proto3"; message constructor { ${["__proto__", ...names].map((name, i) => `int32 ${name} = ${i + 1};`).join(" ")} }`,
    [REGISTRY]: `format: 1\nprotocol: { sends: [constructor] }\noutputs: { typescript: a.ts, gate: gate.ts, markdown: a.md }\nwords:\n${names
      .map(
        (name) =>
          `  ${name}: { means: It does., why: It did not., covers: [constructor.${name}, constructor.__proto__] }\n`,
      )
      .join(
        "",
      )}agents:\n  constructor: { announces: [on, null, true], declines: { constructor: It cannot., toString: It cannot. } }`,
  });
  expect(generated(project).capword("check").code).toBe(0);
  expect(tsc(project, "--strict", "--noEmit", "a.ts", "gate.ts")).toBe("");
  const { out } = project.capwordWith(
    { input: '{"__proto__": 1}' },
    "needs",
    "--agent",
    "constructor",
    "--format",
    "json",
  );
  expect(JSON.parse(out)).toEqual({
    needs: names.toSorted(),
    missing: ["constructor", "toString"],
    uncovered: [],
  });
});

test.each([
  ["[PlatformCommand]", "[“PlatformCommand”]", /:5:\d+: This is in curly quotes/],
  ["generated/gate.ts", "‘generated/gate.ts’", /:11:\d+: This is in curly quotes/],
  ["  proxmox.lxc:", "  “proxmox.lxc”:", /:16:\d+: This is in curly quotes/],
  ["means: The agent starts", "means: “The agent: starts”", /:18:\d+: .*Curly quotes do not quote/],
  ["    since: 1.4.0", "\tsince: 1.4.0", /:17:\d+: This line is indented with a tab/],
  [
    "    since: 1.4.0",
    "<<<<<<< HEAD\n    since: 1.4.0",
    /:17: This is a merge conflict marker.* registry by hand, and run `capword generate`/,
  ],
])("%j as %j gets its cause", (from, to, expected) => {
  expect(errorOf({ [REGISTRY]: replaced(registry, from, to) })).toMatch(expected);
});

describe("past a limit, the refusal is clear, in a 512 MB heap", () => {
  const words = (count) => Array.from({ length: count }, (_, i) => `  w${i}: {}\n`).join("");
  const yaml = (text) => ({ [REGISTRY]: `format: 1\n${text}` });
  const proto = (text) => filesOf({ proto: text });

  // biome-ignore format: one case a row
  test.each([
    ["a large registry", () => yaml(`# ${"x".repeat(5e6)}`), "over the limit of 4 MB"],
    ["many items", () => yaml(`sources: [${"a,".repeat(1.9e6)}]`), "250,000 lines, keys and items"],
    ["deep flow nesting", () => yaml(`sources: ${"[".repeat(1e5)}${"]".repeat(1e5)}`), /nested/],
    ["deep block nesting", () => yaml(`sources:\n${"- ".repeat(1e5)}a`), /nested/],
    ["many words", () => yaml(`words:\n${words(10_001)}`), "limit of 10,000"],
    ["many problems", () => yaml(`words:\n${words(5000)}`), "stopped after 200 problems"],
    ["a large proto", () => proto(" ".repeat(17e6)), "over the limit of 16 MB"],
    ["a deep proto", () => proto("message Cmd {\n".repeat(1e5)), "t.proto:33: This is nested more than 32 levels"],
    ["a deep option", () => proto(`option (a) = ${"{ a: ".repeat(1e5)}`), "nested more than 32 levels"],
    ["a deep name in a lock", () => ({ ...yaml(""), "capabilities.lock": `{"format": 1, "sends": [{"name": ${"[".repeat(1e5)}${"]".repeat(1e5)}}]}` }), "capabilities.lock:1: The lock is damaged at sends.0"],
    ["a deep lock", () => ({ ...yaml(""), "capabilities.lock": `{"format": 1, "words": ${"[".repeat(1e6)}` }), "capabilities.lock:1: The lock is not valid JSON"],
  ])("%s", (_, files, expected) => {
    const { code, err } = folder(files()).capwordWith({ env: { NODE_OPTIONS: "--max-old-space-size=512" } }, "check");
    expect(err).toMatch(expected);
    expect(code).toBe(2);
  });
});
