import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { page } from "../support/docs.js";
import { EXAMPLE_PROTO, folder, releasedExample, replaced } from "../support/folder.js";
import { hasTerminal, onTerminal } from "../support/terminal.js";

const REGISTRY = "capabilities.yaml";
const MEANS = "It does: this, # and\n[that].";
const PROSE = ["--means", MEANS, "--why", "It did not."];
const AGENTS = ["--announce", "agent", "--decline", "simulator=No disk, x=y."];
const plain = page(REGISTRY);

const withFlag = () =>
  releasedExample().edit(EXAMPLE_PROTO, "vmid = 1;", "vmid = 1; bool force = 3; int32 delay = 4;");

function isSubsequence(part, whole) {
  let at = 0;
  for (const byte of whole) if (byte === part[at]) at++;
  return at === part.length;
}

test.each([
  ["the example", plain],
  ["CRLF, a mark and no last line end", `\ufeff${plain.trimEnd().replaceAll("\n", "\r\n")}`],
  ["only CR", plain.replaceAll("\n", "\r")],
  ["UTF-16", Buffer.from(`\ufeff${plain}`, "utf16le")],
  ["four spaces and block lists", stringify(parse(plain), { indent: 4 })],
  ["lists that are not indented", stringify(parse(plain), { indentSeq: false })],
  ["JSON", JSON.stringify(parse(plain), null, 2)],
  [
    "comments and trailing commas",
    replaced(
      replaced(plain, "[get_hardware]", "[get_hardware] # last\n    # more"),
      /hardware\]\n {2}sim/,
      "hardware,\n    ]\n  sim",
    ),
  ],
  [
    "a block text last",
    replaced(plain, "[get_hardware]", "[get_hardware]\n    tightens: |\n      It did.\n"),
  ],
])("with %s, it only inserts", (_, text) => {
  const repo = withFlag().write({ [REGISTRY]: text });
  expect(
    repo.capword("add", "on", ...PROSE, "--since", "1.10", "--with", "stop", ...AGENTS),
  ).toMatchObject({ code: 0, err: "" });
  const bytes = readFileSync(`${repo.path}/${REGISTRY}`);
  expect(isSubsequence(Buffer.from(text), bytes)).toBe(true);
  const result = bytes.toString(Buffer.isBuffer(text) ? "utf16le" : "utf8");
  if (text.includes("\r\n")) expect(result).not.toMatch(/[^\r]\n/);
  const { words, agents } = result.startsWith("{")
    ? JSON.parse(result)
    : parse(result.replace(/\r(?!\n)/g, "\n"));
  expect(words.on).toEqual({
    since: "1.10",
    means: MEANS,
    why: "It did not.",
    covers: [
      { use: "ProxmoxCommand.force", with: ["stop"] },
      { use: "ProxmoxCommand.delay", with: ["stop"] },
    ],
  });
  expect([agents.agent.announces[0], agents.simulator.declines.on]).toEqual([
    "on",
    "No disk, x=y.",
  ]);
  expect(repo.capword("check").code).toBe(0);
});

test.each([
  "format: 1",
  "format: 1\nwords: # none yet\nagents:\n  a:\n",
  "format: 1\nwords: {}\nagents: { a: { announces: [] } }\n",
  "format: 1\nagents:\n  z: { announces: &all [] }\n  a: { announces: *all }\n",
])("it makes what %j lacks", (text) => {
  const project = folder({ [REGISTRY]: text });
  const agents = Object.keys(parse(text).agents ?? {}).sort();
  expect(
    project.capword(
      "add",
      "w",
      ...PROSE,
      "--covers",
      "[]",
      ...agents.flatMap((name) => ["--announce", name]),
    ).err,
  ).toBe("");
  const { words, agents: after = {} } = parse(project.read(REGISTRY));
  expect([words.w.covers, ...Object.values(after)]).toEqual([
    [],
    ...agents.map(() => ({ announces: ["w"] })),
  ]);
});

// biome-ignore format: one case a row
test.each([
  [["w", "--why", "It did not."], 2, "--means"],
  [["w", "--means", "It does.", "--why", "TODO"], 2, "--why is a placeholder"],
  [["w", ...PROSE, ...AGENTS], 2, "with --with"],
  [["w", ...PROSE, "--with", "stop", "--announce", "agent"], 2, "--announce simulator"],
  [["w", ...PROSE, "--with", "stop", "--announce", "agnet"], 2, "Did you mean agent?"],
  [["w", ...PROSE, "--with", "stpo", ...AGENTS], 2, "Did you mean stop?"],
  [["w", ...PROSE, "--covers", "ProxmoxCommand.nope", ...AGENTS], 2, "--covers: ProxmoxCommand has no field"],
  [["proxmox.lxc", ...PROSE], 2, "already a word"],
  [["proxmox-lxc", ...PROSE, "--with", "stop", ...AGENTS], 2, "would be the constant of both"],
  [["w", ...PROSE, "--covers", "ProxmoxCommand.stop", ...AGENTS], 1, "error[tightened]"],
])("%j changes nothing", (args, code, expected) => {
  const repo = withFlag();
  const result = repo.capword("add", ...args);
  expect(result.out + result.err).toContain(expected);
  expect(result.code).toBe(code);
  expect(repo.git("status", "--porcelain")).toBe(`M ${EXAMPLE_PROTO}`);
});

test.skipIf(!hasTerminal())("on a terminal, it asks for what is missing, and has colour", () => {
  const repo = withFlag();
  const { code, out } = onTerminal(
    repo,
    ["add", "w"],
    ["TODO", "It does.", "It did not.", "strat", "start, stop", "any", "y", "n", "No disk."],
  );
  expect(code, out).toBe(0);
  const { words, agents } = parse(repo.read(REGISTRY));
  expect([words.w.means, words.w.covers[0].with, agents.simulator.declines.w]).toEqual([
    "It does.",
    ["start", "stop"],
    "No disk.",
  ]);
  expect(onTerminal(repo.edit(REGISTRY, "[reinstall]", "any"), ["check"], []).out).toContain(
    "\u001b[1;31merror[widened]",
  );
});

test("with no terminal, one error names all that is missing", () => {
  const { code, err } = withFlag().capword("add", "on", "--covers", "ProxmoxCommand.force");
  expect(code).toBe(2);
  expect(err.trimEnd().split("\n")).toEqual(
    ["Give --means.", "Give --why.", "--with any", "--announce agent", "--announce simulator"].map(
      (part) => expect.stringContaining(part),
    ),
  );
});
