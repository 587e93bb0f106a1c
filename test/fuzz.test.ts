// Damaged input may be read or refused, but may not make capword itself fail.
import { Readable } from "node:stream";
import fc from "fast-check";
import { expect, test } from "vitest";
import { diff, InputError, judge, load, render } from "../src/api/index.js";
import { verdictChanges } from "../src/check/compare/verdict-changes.js";
import { parseLock } from "../src/contract/lock/reader.js";
import { readExports } from "../src/drift/read/exports.js";
import { parseProto } from "../src/load/proto/parse.js";
import { page } from "./support/docs.js";
import { EXAMPLE_PROTO, ROOT } from "./support/folder.js";
import { filesOf, loadFiles, project } from "./support/projects.js";

const SETTINGS = {
  seed: Number(process.env.CAPWORD_SEED ?? 1),
  numRuns: Number(process.env.CAPWORD_RUNS ?? 1200),
};
const NOISE = [
  '"',
  "'",
  "{",
  "}",
  "[",
  "]",
  "\\",
  "*",
  ",",
  ";",
  ":",
  "=",
  ".",
  "/*",
  "//",
  "\n",
  " ",
  "-",
  "0",
  "7",
  "99999999999",
  "\0",
  "\ud800",
  "é",
  "null",
  "__proto__",
];

/** The text with a few of its tokens deleted, or replaced by noise or by others of its own. */
function damaged(text) {
  const tokens = text.match(/\w+|\s+|[^\w\s]/g);
  const words = tokens.filter((token) => /\w/.test(token));
  const edit = fc.tuple(
    fc.noBias(fc.nat(tokens.length - 1)),
    fc.oneof(
      fc.constant(""),
      fc.constantFrom(...NOISE),
      fc.constantFrom(...words),
      fc.constantFrom(...words),
    ),
    fc.boolean(),
  );
  return fc.array(edit, { minLength: 1, maxLength: 2 }).map((edits) => {
    const result = [...tokens];
    for (const [at, token, wantsWord] of edits)
      result[
        wantsWord
          ? Math.max(
              0,
              tokens.findIndex((each, i) => i >= at && /\w/.test(each)),
            )
          : at
      ] = token;
    return result.join("");
  });
}

async function fuzz(inputs, read) {
  const seen = { read: 0, refused: 0 };
  await fc.assert(
    fc.asyncProperty(inputs, async (input) => {
      try {
        await read(input);
        seen.read++;
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        expect(error.problems.filter(({ file }) => file === undefined)).toEqual([]);
        seen.refused++;
      }
    }),
    SETTINGS,
  );
  expect(Math.min(seen.read, seen.refused)).toBeGreaterThan(10);
}

const PROTO = `syntax = "proto2"; package t; enum Kind { VM = 1; CT = 2; reserved 5 to 7; }
  message Op { required int64 n = 1 [default = -3, (a) = { b: "}" }]; }
  message Cmd { optional Kind kind = 1; repeated string urls = 2; map<string, Op> attrs = 3; optional bytes def = 4;
    optional group Item = 5 { optional bool x = 6; } oneof action { Op start = 10; Op stop = 11; } }
  service Api { rpc Get(Op) returns (stream Op) { option (h) = "x"; } rpc Put(stream Cmd) returns (Op); }`;
const protocol = { sends: ["Cmd"], calls: ["Api"] };

test("uses and their lists", () => {
  const uses = [
    "Cmd.kind = CT|start",
    'Cmd.urls = "oci://\\u002a*"|Cmd.kind = VM',
    'Cmd.attrs["git"]|Api.Put',
    "Api.Put|stop",
    "t.Cmd|start",
  ];
  return fuzz(fc.oneof(...uses.map(damaged)), (text) => {
    const [use, ...commands] = text.split("|");
    render(
      project({
        proto: PROTO,
        protocol,
        words: { w: [{ use, with: commands }] },
        outputs: { gate: "g", markdown: "m" },
      }),
    );
  });
});

/** The lines on which a message, a group or a field of this name is declared, by a plain search. */
function linesDeclaring(text, name) {
  const code = text.replace(
    /\/\/.*|\/\*[\s\S]*?\*\/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/g,
    (skipped) => skipped.replace(/./g, " "),
  );
  const declaration =
    /(?:\b(?:optional|required|repeated)\s+)?\b(?:message|group)\s+(\w+)|(\w+)\s*=/g;
  return [...code.matchAll(declaration)]
    .filter(([, type, field]) => (type ?? field) === name.split(".").at(-1))
    .map(({ index }) => code.slice(0, index).split("\n").length);
}

test("protos, and the pass that finds their lines", () =>
  fuzz(fc.oneof(damaged(PROTO), damaged(page(EXAMPLE_PROTO))), (text) => {
    const file = parseProto(text, "t.proto", "t.proto");
    for (const { name } of file.messages)
      expect(linesDeclaring(text, name), name).toContain(file.locate(name).line);
    if (text.includes("Api"))
      render(loadFiles(filesOf({ proto: text, protocol, outputs: { gate: "g" } })));
  }));

test("the registry", () =>
  fuzz(damaged(page("capabilities.yaml")), (text) =>
    render(load("capabilities.yaml", { cwd: ROOT, text })),
  ));

test("the lock, through the whole check", async () => {
  const files = filesOf({ proto: PROTO, protocol, words: { a: ["Cmd.def"], b: [], c: [] } });
  const next = loadFiles(files);
  // The same project further down its files, where each finding must move by just as much.
  const blankLines = { "capabilities.yaml": 100, "t.proto": 200 };
  const moved = loadFiles(
    Object.fromEntries(
      Object.entries(files).map(([file, text]) => [file, "\n".repeat(blankLines[file]) + text]),
    ),
  );
  const same = load("capabilities.yaml", { cwd: ROOT });
  const locks = fc.oneof(
    damaged(page("test/lock/format-1.lock")).map((text) => [text, next]),
    damaged(page("capabilities.lock")).map((text) => [text, same]),
  );
  const placed = new Set();
  await fuzz(locks, ([text, now]) => {
    const released = parseLock(text, "a.lock");
    const findings = judge(diff(released, now.contract), now);
    verdictChanges(released, now.contract);
    if (now !== next) return;
    expect(judge(diff(released, moved.contract), moved)).toEqual(
      findings.map((finding) => ({
        ...finding,
        line: finding.line + blankLines[finding.file],
        endLine: finding.endLine + blankLines[finding.file],
      })),
    );
    for (const { file } of findings) placed.add(file);
  });
  expect([...placed].sort()).toEqual(Object.keys(blankLines));
});

test("fleet records", () => {
  const record = '{"id":"a","version":"1.4.0","words":["x","y"],"seen":"2026-03-14T08:00:00.000Z"}';
  const exports = [
    `${record}\n${record}`,
    `[${record},\n${record}]`,
    'id,version,words,seen\na,1,"{x,""y""}",14/03/2026 8:00 PM\nb,2,x y,1773520200',
  ];
  return fuzz(fc.oneof(...exports.map(damaged)), async (text) => {
    const fleet = (
      await readExports(["-"], ".", { stdin: Readable.from([Buffer.from(text)]) })
    ).close(0);
    expect([...fleet.agents()].length).toBeGreaterThan(0);
  });
});
