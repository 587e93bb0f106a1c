// A service that agents call, and the platform serves.
import { expect, test } from "vitest";
import { parse } from "yaml";
import { proposeProtocol } from "../../src/adopt/init/propose.js";
import { folder } from "../support/folder.js";
import { errorOf, filesOf, findingsBetween, project } from "../support/projects.js";

const proto = (policy = "", methods = "") => `message Poll { string id = 1; string zone = 2; }
  message Policy { int32 every = 1; ${policy} }
  service Hub { rpc Get(Poll) returns (Policy); ${methods} }`;
const SERVES = { serves: ["Hub"] };
const CALLS = { calls: ["Hub"], receives: ["Hub"] };
const SENDS = { sends: ["Policy"], receives: ["Poll"] };
const at = (protocol, rest = {}) => project({ proto: proto(), protocol, ...rest });
const brief = (before, after) =>
  findingsBetween(before, after).map(({ rule, use }) => [rule, use].join(" ").trim());
const LIMIT = { proto: proto("optional int32 limit = 2;") };
const WORDS = { words: { zone: ["Poll.zone"], every: ["Policy.every"] } };

test.each([
  ["an optional field of a response", at(SERVES), at(SERVES, LIMIT), ["undeclared t.Policy.limit"]],
  [
    "a new method",
    at(SERVES),
    at(SERVES, { proto: proto("", "rpc Put(Poll) returns (Policy);") }),
    [],
  ],
  ["a move from calls", at(CALLS, WORDS), at(SERVES, WORDS), ["exception"]],
  ["a move back", at(SERVES, WORDS), at(CALLS, WORDS), ["exception"]],
  [
    "a move from calls alone",
    at({ calls: ["Hub"] }, { words: { zone: ["Poll.zone"] } }),
    at(SERVES, { words: { zone: ["Poll.zone"] } }),
    ["exception"],
  ],
  [
    "a move with a new field",
    at(CALLS),
    at(SERVES, LIMIT),
    ["undeclared t.Policy.limit", "exception"],
  ],
  [
    "a move that widens",
    at(CALLS, { words: { zone: ["Poll.zone"] } }),
    at(SERVES, { words: { zone: ["Poll.zone", "Policy.every"] } }),
    ["widened t.Policy.every", "exception"],
  ],
  ["a move from sends", at(SENDS), at(SERVES), ["undeclared t.Hub", "exception", "exception"]],
])("%s", (_, before, after, findings) => {
  expect(brief(before, after).sort()).toEqual(findings.sort());
});

test.each(["calls", "receives"])("a served service cannot be under %s too", (key) => {
  expect(errorOf(filesOf({ proto: proto(), protocol: { ...SERVES, [key]: ["Hub"] } }))).toContain(
    `Take it out of "${key}".`,
  );
});

test("from a wrong guess by init to a gate that reads responses", () => {
  const file = (policy) => ({ "t.proto": `syntax = "proto3"; package t; ${proto(policy)}` });
  const repo = folder(file()).init();
  expect(repo.capword("init").out).toContain("name it with --serves.");
  const named = folder(file()).init();
  named.capword("init", "--serves", "Hub");
  expect(parse(named.read("capabilities.yaml")).protocol).toEqual({ include: ["."], ...SERVES });

  const registry = (protocol, words) => ({
    "capabilities.yaml": JSON.stringify({ format: 1, released: "v*", protocol, words }),
  });
  const word = (use, example) => ({
    means: "It does.",
    why: "It would not.",
    covers: [use],
    examples: example && [example],
  });
  repo.write(registry(CALLS, { zone: word("Poll.zone", { send: { zone: "a" } }) })).generate();
  repo.git("tag", "v1.0.0", repo.commit());
  repo.write(file("int32 limit = 2;"));
  expect(repo.capword("check").out.replace(/\s+/g, " ")).toContain(
    "first move the service to protocol.serves.",
  );

  const limit = word("Policy.limit", { send: { limit: 1 }, expect: { id: "a" } });
  repo.write(registry(SERVES, { zone: word("Poll.zone"), limit })).generate();
  const { code, out } = repo.capword("check");
  expect([code, out.replace(/\s+/g, " ")]).toEqual([
    0,
    expect.stringContaining("It no longer enforces all that zone covered."),
  ]);
  repo.git("tag", "v1.1.0", repo.commit());
  expect(repo.capword("check").code).toBe(0);
  repo.write({ "m.json": '{"limit":1}' });
  expect(repo.capword("needs", "m.json").out).toContain("limit");
});

test("init asks who calls the services that the platform does not", async () => {
  const { path } = folder({ "t.proto": `syntax = "proto3"; package t; ${proto()}` });
  const answers = ["none", ""];
  const ask = async () => answers.shift();
  expect(await proposeProtocol(`${path}/capabilities.yaml`, path, { ask })).toMatchObject({
    calls: [],
    receives: [],
    ...SERVES,
  });
});
