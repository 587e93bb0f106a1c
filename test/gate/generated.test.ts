// The generated file, as a platform uses it.
import { runInNewContext } from "node:vm";
import { buildSync } from "esbuild";
import { describe, expect, test } from "vitest";
import { createPeer, RefusalError } from "../../generated/gate.js";
import { hasBrowser, inBrowser } from "../support/browser.js";
import { example, folder } from "../support/folder.js";
import { filesOf, only } from "../support/projects.js";

const ROOT = "fleet.v1.PlatformCommand";
const hex = (text) => Buffer.from(text.replaceAll(" ", ""), "hex");
const proxmox = (text) => Buffer.concat([Buffer.of(0x1a, hex(text).length), hex(text)]);
const [CONTAINER, START, HARDWARE, REINSTALL] = ["1002", "5200", "6200", "6a00"];
const old = createPeer({
  version: "1.5.2",
  words: ["proxmox.lxc", "proxmox.lxc.reinstall", "from.the.future"],
});

function generated(spec) {
  const project = folder(filesOf({ ...spec, outputs: { gate: "gate.ts", typescript: "caps.ts" } }));
  project.generate();
  return project;
}

test("a refusal names the word, the version, since and the use", () => {
  const refusal = {
    reason: "missing",
    missing: ["proxmox.lxc.hardware"],
    uses: ["fleet.v1.ProxmoxCommand.kind = RESOURCE_KIND_CONTAINER"],
    agentVersion: "1.5.2",
    message:
      "Agent 1.5.2 lacks proxmox.lxc.hardware (since 1.6.0), needed for kind = RESOURCE_KIND_CONTAINER with get_hardware.",
  };
  expect(old.refusal(ROOT, proxmox(CONTAINER + HARDWARE))).toEqual(refusal);
  expect(() => old.assert(ROOT, proxmox(HARDWARE + CONTAINER))).toThrow(new RefusalError(refusal));
  expect(old.assert(ROOT, proxmox(CONTAINER + REINSTALL))).toBeUndefined();
  expect(["proxmox.lxc", "proxmox.lxc.hardware", "from.the.future"].map(old.supports)).toEqual([
    true,
    false,
    false,
  ]);
});

test("a malformed refusal says where, and an empty announcement is one of no words", () => {
  const blank = createPeer({ version: undefined, words: null });
  expect(blank.refusal(`.${ROOT}`, proxmox(CONTAINER + START)).message).toMatch(
    /^Agent \(no version\) lacks proxmox.lxc /,
  );
  expect(blank.refusal(ROOT, proxmox(START + HARDWARE)).message).toContain(
    "in fleet.v1.ProxmoxCommand, it sets a oneof",
  );
  expect(blank.refusal(ROOT, hex("08")).message).toContain(`in ${ROOT}, it ends`);
});

test("an uncovered refusal blames the platform", () => {
  expect(old.refusal(ROOT, proxmox(CONTAINER)).message).toMatch(
    /fault is the platform's, and no agent update will help/,
  );
  expect(old.refusal("fleet.v1.AgentReply", hex(""))).toMatchObject({
    reason: "uncovered",
    uses: ["fleet.v1.AgentReply"],
  });
});

// biome-ignore format: one case a row
test.each([
  ["an unknown field beside a missing word", proxmox(`${CONTAINER}${HARDWARE}7801`), "uncovered"],
  ["an unknown value", proxmox(`1009${START}`), "uncovered"],
  ["a value with high bits, which agents cut off", proxmox(`108280808010${HARDWARE}`), "missing"],
  ["a padded tag and length", proxmox(`900002 e2008000`), "missing"],
  ["a cut after an unknown field", hex("7801 1a05"), "malformed"],
  ["two arms", proxmox(CONTAINER + START + HARDWARE), "malformed"],
  ["a command that a second copy merges into", Buffer.concat([proxmox(CONTAINER + START), proxmox(HARDWARE)]), "malformed"],
  ["a flag twice", proxmox(`1001${CONTAINER}${HARDWARE}`), "missing"],
  ["a flag sent as a packed list", proxmox(`120102${HARDWARE}`), "malformed"],
  ["field 0", hex("0000"), "malformed"],
  ["a stray group end", hex("7c"), "malformed"],
  ["an 11-byte varint", hex(`08${"80".repeat(10)}00`), "malformed"],
  ["a length of 2^32", hex("1a8080808010"), "malformed"],
  ["groups without end", Buffer.alloc(1e6, 0x7b), "malformed"],
  ["an ArrayBuffer", new ArrayBuffer(4), "malformed"],
  ["signed bytes", Int8Array.of(0x1a, -2), "malformed"],
  ["bytes from another realm", runInNewContext("Uint8Array.of(8, 1)"), undefined],
  ["nothing", undefined, "malformed"],
  ["no bytes", hex(""), undefined],
])("%s", (_, bytes, reason) => {
  expect(old.refusal(ROOT, bytes)?.reason).toBe(reason);
});

test("300 words, a batch whose elements each have their own command, and 100 levels", async () => {
  const numbers = Array.from({ length: 300 }, (_, i) => i + 16);
  const project = generated({
    proto: `message Cmd { bool f = 1; repeated Cmd batch = 2; oneof o { ${numbers.map((n) => `int32 a${n} = ${n};`).join(" ")} } }`,
    words: Object.fromEntries(numbers.map((n) => [`w${n}`, [only("Cmd.f", `a${n}`)]])),
  });
  const gate = await import(`${project.path}/gate.ts`);
  const varint = (n) => (n < 128 ? [n] : [(n & 127) | 128, n >> 7]);
  const command = (n) => [8, 1, ...varint(n * 8), 0];
  const element = (bytes) => [0x12, ...varint(bytes.length), ...bytes];
  const verdict = (words, bytes) =>
    gate.createPeer({ version: "1", words }).refusal("t.Cmd", Uint8Array.from(bytes));
  for (const n of numbers) {
    const others = numbers.filter((other) => other !== n).map((other) => `w${other}`);
    expect(
      verdict(
        others,
        numbers.flatMap((each) => element(command(each))),
      ).missing,
    ).toEqual([`w${n}`]);
  }
  expect(verdict(["w16"], [...element([8, 1]), ...command(16)]).reason).toBe("uncovered");
  const nested = (levels) => (levels === 0 ? command(16) : element(nested(levels - 1)));
  expect([100, 101].map((levels) => verdict([], nested(levels)).reason)).toEqual([
    "missing",
    "malformed",
  ]);
});

describe.skipIf(!hasBrowser())("in a browser", () => {
  test("it refuses the same", async () => {
    const project = example().write({ "index.html": '<script src="gate.js"></script>' });
    project.generate();
    buildSync({
      entryPoints: [`${project.path}/generated/gate.ts`],
      outfile: `${project.path}/gate.js`,
      format: "iife",
      globalName: "gate",
    });
    const script = `gate.createPeer({ version: "1.3.0", words: [] }).refusal("${ROOT}", Uint8Array.of(${[...proxmox(CONTAINER + START)]})).missing`;
    expect(await inBrowser(`${project.path}/index.html`, (page) => page.evaluate(script))).toEqual([
      "proxmox.lxc",
    ]);
  });
});
