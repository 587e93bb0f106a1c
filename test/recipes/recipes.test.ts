// Compiles the code of docs/gate.md and docs/recipes, and runs it against real libraries on loopback.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { PassThrough } from "node:stream";
import { promisify } from "node:util";
import { create, toBinary } from "@bufbuild/protobuf";
import { BinaryWriter } from "@bufbuild/protobuf/wire";
import { Code, createClient } from "@connectrpc/connect";
import { createConnectTransport, createGrpcTransport } from "@connectrpc/connect-node";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { cargo, TARGET } from "../support/cargo.js";
import { page } from "../support/docs.js";
import { ROOT, tool } from "../support/folder.js";
import { hasProgram } from "../support/needs.js";
import { recipe, recipeProject, typescriptFiles } from "./project.js";
import { connectServer, grpcAgent, grpcClient, grpcDefinition } from "./servers.js";

const HELLO = { version: "1.5.0", capabilities: ["proxmox.lxc", "proxmox.lxc.reinstall"] };
const REFUSAL = /Agent 1\.5\.0 lacks proxmox\.lxc\.hardware/;
const OLD_HELLO = { version: "1.4.0", capabilities: ["proxmox.lxc"] };
const OLD_REFUSAL = /Agent 1\.4\.0 lacks proxmox\.lxc\.reinstall/;
const TEMPLATE = "debian";

const project = recipeProject();
const load = (name) => import(join(project.path, name));
const pb = await load("gen/fleet/v1/agent_pb.ts");
const gate = await load("generated/gate.ts");
const peer = gate.createPeer({ version: HELLO.version, words: HELLO.capabilities });

function command(id, action) {
  const value = { vmid: 200, kind: pb.ResourceKind.CONTAINER, action };
  return create(pb.PlatformCommandSchema, {
    requestId: BigInt(id),
    command: { case: "proxmox", value },
  });
}
const allowed = (id) => command(id, { case: "reinstall", value: { template: TEMPLATE } });
const refused = (id) => command(id, { case: "getHardware", value: {} });
const encoded = (message) => toBinary(pb.PlatformCommandSchema, message);

/** Each binary encoding of an allowed command writes its template once, whoever makes it. */
const strings = vi.spyOn(BinaryWriter.prototype, "string");
const encodings = () => strings.mock.calls.filter(([text]) => text === TEMPLATE).length;
beforeEach(() => void strings.mockClear());

test("the recipes compile, and what goes round the gate does not", () => {
  const files = { ...typescriptFiles(), "usage.ts": page("test/recipes/usage.ts") };
  const flags = "--strict --noEmit --skipLibCheck --module nodenext --types node --lib es2023";
  const result = project
    .write(files)
    .run(tool("tsc"), [...flags.split(" "), ...Object.keys(files)]);
  expect(result).toMatchObject({ code: 0, out: "" });
});

describe("without a transport", () => {
  test("a stream is written what is allowed, and nothing else", async () => {
    const written = [];
    const send = (await load("stream.ts")).gated(HELLO, (bytes) => written.push(bytes));
    expect(() => send(encoded(refused(1)))).toThrow(REFUSAL);
    send(encoded(allowed(2)));
    expect(written).toEqual([encoded(allowed(2))]);
  });

  test("a button is greyed out for an agent that supports only part of its command", async () => {
    const { can, showsHardware } = await load("can.ts");
    expect(peer.supports("proxmox.lxc")).toBe(true);
    expect(showsHardware(peer, pb.ResourceKind.CONTAINER)).toBe(false);
    expect(showsHardware(peer, pb.ResourceKind.VM)).toBe(true);
    expect(can(peer, allowed(1))).toBe(true);
  });

  test("advice tells an old or broken release from a host that cannot", async () => {
    const { advice } = await load("advice.ts");
    const adviceTo = (version, bytes) =>
      advice(gate.createPeer({ version, words: HELLO.capabilities }), bytes);
    expect(adviceTo("1.5.0", encoded(allowed(1)))).toBeUndefined();
    expect(adviceTo("1.5.1", encoded(allowed(2)))).toMatch(/^Update.*It keeps the old disk/);
    expect(adviceTo("1.5.0", encoded(refused(3)))).toMatch(/^Update this agent/);
    expect(adviceTo("1.6.0", encoded(refused(4)))).toMatch(/^This host cannot.*Only as root/);
    expect(adviceTo("1.6.0", Uint8Array.of(0x78, 1))).toMatch(/^This is our fault/);
  });

  test("a job goes to an agent that has its words, and a queued one is stamped", async () => {
    const { pick, stamped } = await load("jobs.ts");
    const { simulator } = await load("simulator.ts");
    expect(pick([simulator, peer], encoded(allowed(1)))).toBe(peer);
    expect(pick([peer, simulator], encoded(refused(2)))).toBe(simulator);
    expect(pick([peer], encoded(refused(3)))).toBeUndefined();
    expect(stamped(encoded(refused(4))).needs).toEqual(["proxmox.lxc.hardware"]);
    expect(() => stamped(Uint8Array.of(0x78, 1))).toThrow(gate.RefusalError);
  });
});

describe.each([
  ["Connect", createConnectTransport, { useBinaryFormat: true }],
  ["gRPC", createGrpcTransport, {}],
])("Connect, speaking %s", (_, createTransport, format) => {
  const clientOf = (service, baseUrl, interceptors) =>
    createClient(service, createTransport({ baseUrl, httpVersion: "2", interceptors, ...format }));

  async function gatedClient() {
    const arrived = [];
    function run(received) {
      arrived.push(received);
      return { requestId: received.requestId };
    }
    async function* session(commands) {
      for await (const received of commands) yield run(received);
    }
    const url = await connectServer((router) => router.service(pb.Agent, { run, session }));
    const interceptor = (await load("connect-client.ts")).gate(peer);
    return { arrived, client: clientOf(pb.Agent, url, [interceptor]) };
  }

  const failure = () => ({
    code: Code.FailedPrecondition,
    cause: expect.objectContaining({ name: "RefusalError", missing: ["proxmox.lxc.hardware"] }),
  });

  test("a client's call is refused or sent", async () => {
    const { arrived, client } = await gatedClient();
    await expect(client.run(refused(1))).rejects.toMatchObject(failure());
    expect((await client.run(allowed(2))).requestId).toBe(2n);
    expect(arrived).toEqual([allowed(2)]);
    expect(encodings()).toBe(1);
  });

  test("a client's stream ends at a refusal", async () => {
    const { arrived, client } = await gatedClient();
    const commands = new PassThrough({ objectMode: true });
    const replies = client.session(commands)[Symbol.asyncIterator]();
    commands.write(allowed(1));
    expect((await replies.next()).value.requestId).toBe(1n);
    commands.write(refused(2));
    await expect(replies.next()).rejects.toMatchObject(failure());
    expect(arrived).toEqual([allowed(1)]);
    expect(encodings()).toBe(1);
  });

  async function dialled(serve, options) {
    const { dial } = await load("connect-server.ts");
    const url = await connectServer((router) => router.rpc(pb.Gateway.method.dial, dial(serve)));
    const replies = new PassThrough({ objectMode: true });
    return { replies, commands: clientOf(pb.Gateway, url).dial(replies, options) };
  }
  const hello = { reply: { case: "hello", value: HELLO } };

  test("a server refuses a command, and the agent's stream goes on", async () => {
    const answered = [];
    const { replies, commands } = await dialled(async (_peer, send, answers) => {
      for (const id of [1, 2]) {
        expect(() => send(refused(9))).toThrow(REFUSAL);
        send(allowed(id));
        answered.push((await answers.next()).value.requestId);
      }
    });
    const arrived = [];
    replies.write(hello);
    for await (const received of commands) {
      arrived.push(received);
      replies.write({ requestId: received.requestId });
    }
    expect(arrived).toEqual([allowed(1), allowed(2)]);
    expect(answered).toEqual([1n, 2n]);
    expect(encodings()).toBe(2);
  });

  test("a server learns that its agent has gone", async () => {
    const left = vi.fn();
    const hangUp = new AbortController();
    async function serve(_peer, send, answers) {
      send(allowed(1));
      await answers.next().finally(left);
    }
    const { replies, commands } = await dialled(serve, { signal: hangUp.signal });
    replies.write(hello);
    await commands[Symbol.asyncIterator]().next();
    expect(left).not.toHaveBeenCalled();
    hangUp.abort();
    await vi.waitFor(() => expect(left).toHaveBeenCalled(), 30_000);
  });

  test("a server turns away an agent that does not say Hello", async () => {
    const serve = vi.fn();
    const { replies, commands } = await dialled(serve);
    replies.end({ requestId: 1n });
    await expect(commands[Symbol.asyncIterator]().next()).rejects.toThrow("Say Hello first.");
    expect(serve).not.toHaveBeenCalled();
  });
});

test("the Connect recipes refuse JSON", async () => {
  const [run, serve] = [vi.fn(), vi.fn()];
  const { dial } = await load("connect-server.ts");
  const baseUrl = await connectServer((router) =>
    router.service(pb.Agent, { run }).rpc(pb.Gateway.method.dial, dial(serve)),
  );
  const clientOf = (service, interceptors) =>
    createClient(
      service,
      createConnectTransport({ baseUrl, httpVersion: "2", useBinaryFormat: false, interceptors }),
    );
  const failure = { code: Code.Unimplemented, rawMessage: "Use binary protobuf, not JSON." };
  const agent = clientOf(pb.Agent, [(await load("connect-client.ts")).gate(peer)]);
  await expect(agent.run(allowed(1))).rejects.toMatchObject(failure);
  const replies = new PassThrough({ objectMode: true }).end({
    reply: { case: "hello", value: HELLO },
  });
  const commands = clientOf(pb.Gateway).dial(replies)[Symbol.asyncIterator]();
  await expect(commands.next()).rejects.toMatchObject(failure);
  expect([run.mock.calls, serve.mock.calls]).toEqual([[], []]);
});

describe("a connection", () => {
  const definition = grpcDefinition(pb.Agent);
  const announced = ({ reply: { value } }) => ({
    version: value.version,
    words: value.capabilities,
  });

  async function withConnect(address) {
    const { connectTo } = await load("connect-connection.ts");
    const greet = (ungated) => createClient(pb.Agent, ungated).run({}).then(announced);
    const { session, transport } = await connectTo(`http://${address}`, greet);
    onTestFinished(() => session.destroy());
    return createClient(pb.Agent, transport).run;
  }

  async function withGrpcJs(address) {
    const { connectTo } = await load("grpc-connection.ts");
    const { gatedService } = await load("grpc-service.ts");
    const runOf = (client) => promisify(client.run.bind(client));
    const greet = (ungated) => runOf(ungated)({}).then(announced);
    const { channel, peer } = await connectTo(grpcClient(definition, address), greet);
    return runOf(grpcClient(gatedService(definition, peer), address, { channelOverride: channel }));
  }

  test.each([
    ["Connect", withConnect, "The connection has ended."],
    ["grpc-js", withGrpcJs, "Channel has been shut down"],
  ])(
    "of %s does not carry its peer over to an agent that was rolled back",
    async (_, connect, ended) => {
      const agent = await grpcAgent(definition, HELLO);
      const run = await connect(agent.address);
      await run(allowed(1));
      const old = await agent.replace(OLD_HELLO);
      // The first call may only find the socket closed. A later one would reconnect.
      await expect(run(allowed(2))).rejects.toThrow();
      const runAgain = await connect(agent.address);
      await expect(run(allowed(3))).rejects.toThrow(ended);
      await expect(runAgain(allowed(4))).rejects.toThrow(OLD_REFUSAL);
      expect([agent.arrived, old.arrived]).toEqual([[allowed(1)], []]);
    },
  );
});

describe("grpc-js", () => {
  async function gatedClient() {
    const definition = grpcDefinition(pb.Agent);
    const { address, arrived } = await grpcAgent(definition);
    const { gatedService } = await load("grpc-service.ts");
    return { arrived, client: grpcClient(gatedService(definition, peer), address) };
  }

  test("a gated service's call is refused or sent", async () => {
    const { arrived, client } = await gatedClient();
    const run = promisify(client.run.bind(client));
    await expect(run(refused(1))).rejects.toThrow(new RegExp(`INTERNAL.*${REFUSAL.source}`));
    expect((await run(allowed(2))).requestId).toBe(2n);
    expect(arrived).toEqual([allowed(2)]);
    expect(encodings()).toBe(1);
  });

  test("a gated service's stream is cancelled by a refusal", async () => {
    const { arrived, client } = await gatedClient();
    const call = client.session();
    call.write(allowed(1));
    await once(call, "data");
    const failed = once(call, "error");
    call.write(refused(2));
    call.write(allowed(3));
    expect((await failed)[0].message).toMatch(REFUSAL);
    expect(arrived).toEqual([allowed(1)]);
  });

  test("a stream of checked bytes outlives a refusal", async () => {
    const definition = grpcDefinition(pb.Agent);
    const { address, arrived } = await grpcAgent(definition);
    const { open } = await load("grpc-stream.ts");
    const client = grpcClient(definition, address);
    const { call, send } = open(client, "/fleet.v1.Agent/Session", definition.session, peer);
    send(allowed(1));
    expect(() => send(refused(2))).toThrow(REFUSAL);
    send(allowed(3));
    call.end();
    expect((await call.toArray()).map(({ requestId }) => requestId)).toEqual([1n, 3n]);
    expect(arrived).toEqual([allowed(1), allowed(3)]);
    expect(encodings()).toBe(2);
  });
});

test.runIf(hasProgram("cargo"))(
  "tonic refuses a call, a stream outlives a refusal, and a peer does not outlive a rollback",
  async () => {
    const crate = project.sub("tonic");
    cpSync(join(ROOT, "test/recipes/tonic"), crate.path, { recursive: true });
    crate.sub("src").write({
      "client.rs": recipe("tonic-client.rs"),
      "connection.rs": recipe("tonic-connection.rs"),
    });
    cargo(crate, ["build", "--locked", "--quiet"]);
    const { address, arrived, replace } = await grpcAgent(grpcDefinition(pb.Agent), HELLO);
    const program = spawn(join(TARGET, "debug/tonic-recipe"), [address], {
      stdio: ["pipe", "pipe", "inherit"],
    });
    onTestFinished(() => void program.kill());
    const lines = [];
    const replacements = [];
    for await (const line of createInterface(program.stdout)) {
      lines.push(line);
      if (line !== "roll back") continue;
      replacements.push(await replace(OLD_HELLO));
      program.stdin.end();
    }
    expect(lines).toEqual([
      expect.stringMatching(REFUSAL),
      "answered 2",
      expect.stringMatching(REFUSAL),
      "answered 3",
      "answered 5",
      "roll back",
      "failed 6",
      "failed 7",
      "failed 8",
      expect.stringMatching(OLD_REFUSAL),
      "encoded [1, 2, 3, 4, 5, 6, 7, 8, 9]",
    ]);
    expect(replacements[0].arrived).toEqual([]);
    expect(arrived).toEqual([allowed(2), allowed(3), allowed(5)]);
  },
);
