import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { folder } from "../support/folder.js";
import { filesOf } from "../support/projects.js";
import { story, TAGS } from "../support/story.js";
import { verified } from "../verify/builds.js";
import { both, proto, REPORTS } from "./protocol.js";

const outputs = { typescript: "c.ts", rust: "c.rs", gate: "gate.ts", markdown: "C.md" };

test("constants are twins in the same files, and the gate and the reference have both", async () => {
  const user = folder(filesOf(both({}, { outputs })));
  user.generate("--against", "none");
  const imported = (name) => import(pathToFileURL(user.sub(name).path).href);
  expect(await imported("c.ts")).toMatchObject({
    WORDS: ["stop"],
    REVERSE_WORDS: ["reports"],
    CLOUD_WORDS: ["reports"],
  });
  expect(user.read("c.rs")).toMatch(
    /Since platform 2\.1\.0.*TypeScript twin: `REPORTS`.*pub const REVERSE_WORDS/s,
  );
  expect(user.read("C.md")).toMatch(/## Reverse words.*### `reports`.*## Platforms/s);
  const { createPeer } = await imported("gate.ts");
  const verdict = (words) =>
    createPeer({ version: "2.0.0", words }).refusal("t.Event", Uint8Array.of(0x22, 0));
  expect(verdict(["reports"])).toBeUndefined();
  expect(verdict([]).message).toMatch(/^Platform 2\.0\.0 lacks reports \(since 2\.1\.0\)/);
});

test("needs and explain find the direction", () => {
  const user = folder(filesOf(both()));
  const needs = (...args) => user.capwordWith({ input: '{"report": {}}' }, "needs", ...args);
  expect(needs("--agent", "cloud")).toMatchObject({ code: 0, out: "Needs reports.\nAllowed.\n" });
  const refused = needs("--root", "Event", "--words", "stop");
  expect(refused).toMatchObject({ code: 1, out: expect.stringContaining("Platform with those") });
  expect(user.capword("explain", "REVERSE_WORDS").out).toMatch(/^reports\n.*Direction +reverse/);
  expect(user.capword("explain", "Event.partial").out).toMatch(/report +reports.*under reverse/s);
});

test("add --reverse takes what agents newly send, and diff and audit show it", async () => {
  const tale = story(TAGS);
  await tale.release("v1", both());
  const user = tale.write(both({}, { proto: proto("bool full = 2;") }));
  user.commit();
  user.git("tag", "x2");
  const audit = JSON.parse(user.capword("audit", "--tags", "[vx]*", "--format", "json").out);
  const uses = ({ releases }) => releases.flatMap(({ findings }) => findings.map(({ use }) => use));
  expect([uses(audit), uses(audit.reverse)]).toEqual([[], ["t.Report.full"]]);

  const prose = ["--means", "It reads the flag.", "--why", "It would drop the flag."];
  const added = user.capword("add", "full", "--reverse", ...prose, "--announce", "cloud");
  expect(added).toMatchObject({ code: 0, err: "" });
  expect(JSON.parse(user.read("capabilities.yaml")).reverse).toMatchObject({
    words: { full: { covers: ["Report.full"] } },
    platforms: { cloud: { announces: ["full", "reports"] } },
  });
  expect(user.capword("diff").out).toMatch(
    /New words for what agents send:\n\nfull.*every released platform/s,
  );
  expect(user.capword("add", "full", ...prose).err).toContain("full is already a word");
});

test("verify holds a platform to its words", async () => {
  const reports = { ...REPORTS, examples: [{ send: { report: {} }, expect: { text: "ok" } }] };
  const repo = folder(filesOf(both({ receives: ["Note"], words: { reports } })));
  const rulesOf = async (answer) => {
    const run = `echo capword hello 2.1.0 reports; read line; echo capword ${answer}`;
    const { findings } = await verified({ repo, run, agent: "cloud" });
    return findings.filter(({ severity }) => severity === "error").map(({ rule }) => rule);
  };
  expect(await rulesOf("reply 0a026f6b")).toEqual([]);
  expect(await rulesOf("error unknown event")).toEqual(["unkept"]);
});

test("verify calls the list of every reverse word by its own name", async () => {
  const reports = { ...REPORTS, examples: [{ send: { report: {} } }] };
  const words = { reports, spare: { ...REPORTS, covers: [] } };
  const platforms = { cloud: { announces: ["reports"], declines: { spare: "No store." } } };
  const repo = folder(filesOf(both({ receives: ["Note"], words, platforms })));
  const run = "echo capword hello 2.1.0 reports spare; read line; echo capword reply 0a026f6b";
  const { findings } = await verified({ repo, run, agent: "cloud" });
  expect(findings.find(({ rule }) => rule === "misannounced").fix).toBe(
    "That is every word, as in REVERSE_WORDS. Announce CLOUD_WORDS instead.",
  );
});

test("init offers it for a stream", () => {
  const service = "service Fleet { rpc Connect(stream Event) returns (stream Cmd); }";
  const user = folder({ "proto/t.proto": filesOf({ proto: proto() + service })["t.proto"] });
  expect(user.capword("init").code).toBe(0);
  user.edit(
    "capabilities.yaml",
    "# reverse:\n#   sends:\n#     - Event",
    "reverse:\n  sends: [Event]",
  );
  expect(user.capword("generate", "--against", "none").code).toBe(0);
  expect(JSON.parse(user.read("capabilities.lock")).reverse.sends).toEqual(["t.Event"]);
});
