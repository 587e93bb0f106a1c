// From the bytes of an agent's announcement to a refusal, and the gate in the other direction.
import protobuf from "protobufjs";
import { expect, test } from "vitest";
import { folder } from "../support/folder.js";
import { filesOf, project } from "../support/projects.js";
import { gateOf } from "./typescript-gate.js";

/** The generated gate, and an encoder for its protos. */
async function generated(spec) {
  const files = filesOf({ ...spec, outputs: { gate: "gate.ts" } });
  const where = folder(files);
  where.generate();
  const { root } = protobuf.parse(files["t.proto"]);
  const encode = (name, message) => {
    const type = root.lookupType(name);
    return type.encode(type.fromObject(message)).finish();
  };
  return { ...(await import(`${where.path}/gate.ts`)), encode };
}

test("an entry that a decoder would drop announces nothing", () => {
  const { contract } = project({
    proto: "message Cmd {} message Up { map<string, string> m = 1; }",
    protocol: { sends: ["Cmd"], receives: ["Up"] },
    words: { w: { covers: [], announced: 'Up.m["k"] = "y"' } },
  });
  const entry = (value) => Buffer.from(`\n\x06\n\x01k\x12\x01${value}`);
  const { wordsOf } = gateOf(contract);
  expect(wordsOf("t.Up", entry("y"))).toEqual(["w"]);
  expect(() => wordsOf("t.Up", Buffer.concat([entry("y"), entry("n")]))).toThrow("repeats a key");
});

test("in the style of OpAMP, bits of one number announce the words", async () => {
  const { createPeer, wordsOf, encode } = await generated({
    proto: `enum Can { NONE = 0; REPORTS = 1; CONFIG = 2; RESTART = 1024; }
      enum Flag { NO_FLAG = 0; FULL_STATE = 1; COMPONENTS = 2; }
      message Up { bytes id = 1; uint64 sequence = 2; uint64 capabilities = 4; }
      message Down { bytes config = 3; uint64 flags = 6; bool restart = 9; }`,
    protocol: {
      sends: ["Down"],
      receives: ["Up"],
      bits: { "Up.capabilities": "Can", "Down.flags": "Flag" },
    },
    words: {
      restart: { announced: "Up.capabilities & RESTART", covers: ["Down.restart"] },
      config: { announced: "Up.capabilities & 0x2", covers: ["Down.config"] },
      components: { announced: "Up.sequence >= 7", covers: ["Down.flags & COMPONENTS"] },
    },
  });
  // The agent is newer than the gate, and sets a bit that the gate does not know.
  const hello = encode("Up", { id: "AQID", sequence: 1, capabilities: 2 ** 40 + 3 });
  expect(wordsOf("t.Up", hello)).toEqual(["config"]);
  expect(wordsOf(".t.Up", encode("Up", { sequence: 7, capabilities: 1026 }))).toEqual([
    "components",
    "config",
    "restart",
  ]);
  expect(wordsOf("t.Down", hello)).toEqual([]);
  expect(() => wordsOf("t.Up", Buffer.concat([hello, Buffer.of(10, 5)]))).toThrow(
    "The announcement is malformed: in t.Up, it ends in the middle of a field.",
  );
  expect(() => wordsOf("t.Up", Buffer.concat([hello, Buffer.of(32, 0)]))).toThrow("twice");

  const peer = createPeer({ version: "0.9.0", words: wordsOf("t.Up", hello) });
  const refusal = (message) => peer.refusal("t.Down", encode("Down", message))?.message;
  expect(refusal({ config: "AQ==", flags: 1 })).toBeUndefined();
  expect(refusal({ flags: 3, restart: true })).toBe(
    "Agent 0.9.0 lacks components, needed for flags & COMPONENTS; and restart, needed for restart.",
  );
  expect(refusal({ flags: 4 })).toContain("does not cover the unknown t.Down.flags & 0x4.");
});

test("in the style of CSI, a response's list of enums announces the words", async () => {
  const spec = {
    proto: `message Ask {} message Answer { repeated Capability capabilities = 1; string note = 2; Ask other = 3; }
      message Capability { oneof type { RPC rpc = 1; Ask plain = 2; } }
      message RPC { enum Type { UNKNOWN = 0; CREATE = 1; CLONE = 7; } Type type = 1; }
      message Create { string name = 1; string source = 2; }
      service Controller { rpc Capabilities(Ask) returns (Answer); rpc CreateVolume(Create) returns (Ask); }`,
    protocol: { calls: ["Controller"], receives: ["Controller"] },
    words: {
      create: { announced: "RPC.type = CREATE", covers: ["Controller.CreateVolume"] },
      clone: { announced: "RPC.type = CLONE", covers: ["Create.source"] },
    },
  };
  const { createPeer, wordsOf, encode } = await generated(spec);
  const answer = encode("Answer", {
    capabilities: [{ rpc: { type: 1 } }, { rpc: { type: 40 } }, { plain: {} }],
    note: "x",
  });
  const words = wordsOf("/t.Controller/Capabilities", answer);
  expect([words, wordsOf("t.Answer", answer)]).toEqual([["create"], ["create"]]);
  const peer = createPeer({ version: "1.2", words });
  const refusal = (message) =>
    peer.refusal("/t.Controller/CreateVolume", encode("Create", message));
  expect(refusal({ name: "a" })).toBeUndefined();
  expect(refusal({ name: "a", source: "b" }).message).toBe(
    "Agent 1.2 lacks clone, needed for source.",
  );
});

test("under `reverse`, the sides change places, and a shared type is judged on its own", () => {
  const proto =
    "message Cmd { Both both = 1; int32 level = 2; } message Event { Both both = 1; } message Both { bool a = 1; bool b = 2; }";
  const forward = project({ proto, words: { down: ["Both.a"] } });
  const reverse = project({
    proto,
    protocol: { sends: ["Event"], receives: ["Cmd"] },
    words: { up: { since: "2.2", announced: "Cmd.level > 1", covers: ["Both.b"] } },
  });
  const { createPeer, wordsOf } = gateOf({ ...forward.contract, reverse: reverse.contract });
  const peerWith = (words) => createPeer({ version: "2.1.0", words });
  const both = Uint8Array.of(10, 4, 8, 1, 16, 1);
  const said = (root, bytes) => peerWith([]).refusal(root, bytes).message;
  expect(said("t.Cmd", both)).toBe("Agent 2.1.0 lacks down, needed for a.");
  expect(said(".t.Event", both)).toBe("Platform 2.1.0 lacks up (since 2.2), needed for b.");
  expect(said("t.Event", Uint8Array.of(72, 1))).toBe(
    "Not sent to platform 2.1.0: the registry does not cover the unknown t.Event.#9. The fault is the agent's, and no platform update will help.",
  );
  expect(said("t.Event", Uint8Array.of(10))).toMatch(
    /^Not sent to platform 2.1.0: the message is malformed/,
  );
  expect(said("t.Both", both)).toMatch(/^Not sent to agent /);
  const peer = peerWith(wordsOf("t.Cmd", Uint8Array.of(16, 2)));
  expect([peer.supports("up"), peer.supports("down"), peer.refusal("t.Event", both)]).toEqual([
    true,
    false,
    undefined,
  ]);
});

test("a root that both directions receive announces the words of both", () => {
  const { contract } = project({
    proto: "message Frame { bool a = 1; bool b = 2; } message Cmd {} message Event {}",
    protocol: { sends: ["Cmd"], receives: ["Frame"] },
    words: { down: { announced: "Frame.a", covers: [] } },
    reverse: {
      sends: ["Event"],
      receives: ["Frame"],
      words: { up: { means: "It is.", why: "It was not.", announced: "Frame.b", covers: [] } },
    },
  });
  expect(gateOf(contract).wordsOf("t.Frame", Uint8Array.of(8, 1, 16, 1))).toEqual(["down", "up"]);
});
