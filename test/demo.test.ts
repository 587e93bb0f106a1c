import { symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { Readable } from "node:stream";
import { buildSync } from "esbuild";
import { beforeAll, describe, expect, test } from "vitest";
import { buildAgents } from "../examples/demo/agents.js";
import { run } from "../examples/demo/run.js";
import { frame, readFrames } from "../examples/wire/frames.js";
import { AGENT_WORDS, SIMULATOR_WORDS } from "../generated/capabilities.js";
import { blocks } from "./support/docs.js";
import { buildFaultyAgents } from "./support/faulty-agents.js";
import { at, example, folder, ROOT, tool } from "./support/folder.js";
import { hasProgram } from "./support/needs.js";

const root = at(ROOT);
const demo = (args, options) =>
  root.run(process.execPath, ["--import", "tsx", "examples/demo.ts", ...args], options);

const shell = (...words) => words.map((word) => `"${word}"`).join(" ");

/** The exit code, and the errors. */
function verify(project, agent, ...args) {
  const { code, out, err } = project.capword(
    "verify",
    "--format",
    "json",
    "--agent",
    agent,
    ...args,
  );
  expect(code, err).toBeLessThan(2);
  return { code, errors: JSON.parse(out).findings.filter(({ severity }) => severity === "error") };
}

describe.skipIf(!hasProgram("cargo"))("real agents behind the gateway", () => {
  const ok = (text) => ({ status: "ok", text });
  const failed = (text) => ({ status: "failed", text });
  const vmCard = ok("model virtio, MAC BC:24:11:2E:C5:01");
  const stopped = ok("stopped container 200");
  const reinstalled = ok("reinstalled container 200");
  const containerCard = ok("model veth, MAC BC:24:11:7A:10:02");
  const wrongCard = { status: "wrong", text: "model name, MAC ETH0" };

  let agents = [];
  let off = {};
  let on = {};

  beforeAll(async () => {
    agents = buildAgents();
    const outcomesByVersion = async (gate) => {
      const runs = await Promise.all(agents.map((agent) => run(agent, { gate })));
      return Object.fromEntries(runs.map((each) => [each.announcement.version, each.outcomes]));
    };
    off = await outcomesByVersion(false);
    on = await outcomesByVersion(true);
  });

  test("with the gate off, old agents fail loudly and silently", () => {
    expect(off).toEqual({
      "1.3.0": [vmCard, failed("no such VM"), failed("empty command"), wrongCard],
      "1.4.0": [vmCard, stopped, failed("empty command"), wrongCard],
      "1.5.0": [vmCard, stopped, reinstalled, wrongCard],
      "1.6.0": [vmCard, stopped, reinstalled, containerCard],
      "1.6.0-sim": [vmCard, stopped, failed("no disk"), containerCard],
    });
  });

  test("with the gate on, exactly what failed is refused, and the rest answers as before", () => {
    const words = [undefined, "proxmox.lxc", "proxmox.lxc.reinstall", "proxmox.lxc.hardware"];
    for (const [version, outcomes] of Object.entries(off)) {
      const refused = (word) => ({
        status: "refused",
        text: expect.stringContaining(`Agent ${version} lacks ${word} (since `),
      });
      expect(on[version]).toEqual(
        outcomes.map((outcome, i) => (outcome.status === "ok" ? outcome : refused(words[i]))),
      );
    }
  });

  test("the simulator answers the hardware request and is refused the reinstall", () => {
    const [, , reinstall, hardware] = on["1.6.0-sim"];
    expect(hardware).toEqual(containerCard);
    expect(reinstall.status).toBe("refused");
  });

  test("the wrong card is whatever the VM parser makes of the container's config", async () => {
    const cluster = folder({
      "qemu-server/100.conf": "",
      "lxc/200.conf": "net0: bridge=vmbr7,name=eth0,hwaddr=BC:24:11:7A:10:02\n",
    });
    const agent = { file: agents[2].file, args: ["edited", cluster.path] };
    const { outcomes } = await run(agent, { gate: false });
    expect(outcomes.at(-1)).toEqual({ status: "wrong", text: "model bridge, MAC VMBR7" });
  });

  test("the demo prints its tables and a refusal, and exports the announcements", () => {
    const scratch = folder();
    const started = Date.now();
    const { code, out, err } = demo(["--export", join(scratch.path, "fleet.jsonl")]);
    expect(code, err).toBe(0);

    const rows = out.replace(/ +/g, " ").split("\n");
    expect(rows.filter((row) => row.startsWith("| 1.4.0 "))).toEqual([
      "| 1.4.0 | ok | ok | error: empty command | wrong: model name, MAC ETH0 |",
      "| 1.4.0 | ok | ok | refused | refused |",
      "| 1.4.0 | start, stop |",
    ]);
    expect(out).toContain("Agent 1.5.0 lacks proxmox.lxc.hardware (since 1.6.0)");
    expect(rows.filter((row) => row.startsWith("| 2."))).toEqual([
      "| 2.0.0 | shows 5 GiB | shows 40 GiB, growth held back |",
      "| 2.1.0 | shows 45 GiB | shows 45 GiB |",
    ]);
    expect(out).toContain("Platform 2.0.0 lacks usage.growth (since 2.1.0)");
    expect(rows.filter((row) => row.includes("| reinstalled "))).toEqual([
      "| 1.6.0 | reinstalled container 200 | started 200, shut down 200, replaced the disk of 200 |",
      "| 1.6.1 | reinstalled container 200 | started 200, killed 200, replaced the disk of 200 |",
    ]);
    expect(out).toMatch(/on 1\.6\.0:\s+No errors.*on 1\.6\.1:.*error\[unkept].*shut down 200/s);

    const lines = scratch.read("fleet.jsonl").trimEnd().split("\n");
    const announcements = lines.map((line) => JSON.parse(line));
    expect(announcements.map(({ seen, ...rest }) => rest)).toEqual([
      { id: "agent-1-3", version: "1.3.0", words: [] },
      { id: "agent-1-4", version: "1.4.0", words: ["proxmox.lxc"] },
      { id: "agent-1-5", version: "1.5.0", words: ["proxmox.lxc", "proxmox.lxc.reinstall"] },
      { id: "agent-1-6", version: "1.6.0", words: AGENT_WORDS },
      { id: "simulator", version: "1.6.0-sim", words: SIMULATOR_WORDS },
    ]);
    for (const { seen } of announcements) {
      expect(new Date(seen).toISOString()).toBe(seen);
      expect(Date.parse(seen)).toBeGreaterThanOrEqual(started);
    }
  });

  describe("verify", () => {
    const built = (name) => join(dirname(agents[0].file), name);
    const adapted = (name) => shell(built("adapter"), built(name), ...agents[0].args);
    let faulty = root;
    beforeAll(() => {
      faulty = buildFaultyAgents(built(".."));
    });

    test("1.6.0 passes against 1.5.0, which is seen to answer wrongly", () => {
      const builds = ["--run", adapted("agent-1-6"), "--baseline", adapted("agent-1-5")];
      const { code, out, err } = root.capword("verify", "--strict", "--agent", "agent", ...builds);
      expect(code, out + err).toBe(0);
      expect(out).toMatch(/proxmox\.lxc\.hardware.*ETH0/s);
    });

    test("a word announced before its handler is unkept", () => {
      const { code, errors } = verify(faulty, "agent", "--run", adapted("early"));
      expect([code, errors]).toMatchObject([1, [{ rule: "unkept", word: "proxmox.lxc.hardware" }]]);
    });

    test("a build that kills where it should shut down is caught by an effect, and by no reply", () => {
      const hasty = ["--run", adapted("hasty")];
      const { code, errors } = verify(root, "agent", ...hasty);
      expect([code, errors]).toMatchObject([
        1,
        [{ rule: "unkept", word: "proxmox.lxc.reinstall" }],
      ]);
      expect(JSON.stringify(errors)).toContain("shut down 200");

      const repliesOnly = example().edit("capabilities.yaml", /^ +effects:.*/m, "");
      expect(verify(repliesOnly, "agent", ...hasty)).toEqual({ code: 0, errors: [] });

      // The baseline's effects are compared, whether or not an example lists them.
      const compared = verify(repliesOnly, "agent", ...hasty, "--baseline", adapted("agent-1-6"));
      expect(compared).toMatchObject({ code: 1, errors: [{ rule: "diverged" }] });
      expect(JSON.stringify(compared.errors)).toContain("killed 200");
    });

    test("announcing WORDS is misannounced", () => {
      const { code, errors } = verify(faulty, "agent", "--run", adapted("boastful"));
      expect([code, errors]).toMatchObject([1, [{ rule: "misannounced" }]]);
      expect(JSON.stringify(errors)).toContain("later");
    });

    test("a handler that starts to honour a flag has diverged, though check is green", () => {
      expect(faulty.capword("check").code).toBe(0);
      const against = (name) =>
        verify(faulty, "agent", "--run", adapted(name), "--baseline", adapted("sound"));
      expect(against("sound")).toEqual({ code: 0, errors: [] });
      const { code, errors } = against("widened");
      expect([code, errors]).toMatchObject([1, [{ rule: "diverged" }]]);
      expect(JSON.stringify(errors)).toMatch(/started (VM|container) \d+ by force/);
    });
  });
});

describe("the TypeScript adapter", () => {
  const node = process.execPath;
  const adapter = "examples/gateway/adapter.mjs";
  let project = root;
  beforeAll(() => {
    project = example();
    // Bundled, as tsx would take most of a second for each start.
    buildSync({
      entryPoints: ["gateway/adapter.ts", "simulator/main.ts"].map((name) =>
        join(ROOT, "examples", name),
      ),
      outdir: join(project.path, "examples"),
      outExtension: { ".js": ".mjs" },
      bundle: true,
      packages: "external",
      format: "esm",
      platform: "node",
    });
    symlinkSync(join(ROOT, "node_modules"), join(project.path, "node_modules"), "junction");
  });

  test("the simulator passes verify through it", () => {
    const run = shell(node, adapter, node, "examples/simulator/main.mjs");
    expect(verify(project, "simulator", "--run", run)).toEqual({ code: 0, errors: [] });
  });

  test("a reset makes the agent forget", () => {
    // It says hello as version 1, and answers with the count of its commands as the request id.
    const counter = `let count = 0;
      process.stdout.write(Buffer.from("051203120131", "hex"));
      process.stdin.on("data", () => process.stdout.write(Buffer.of(2, 8, ++count)));`;
    const ping = "fleet.v1.PlatformCommand 1200\n";
    const input = `${ping}${ping}capword reset\n${ping}`;
    const out = project.must(node, [adapter, node, "-e", counter], { input });
    expect(out.trim().split("\n")).toEqual([
      "capword reusable",
      "capword hello 1",
      "capword reply 0801",
      "capword reply 0802",
      "capword hello 1",
      "capword reply 0801",
    ]);
  });
});

test("the adapters' page shows the demo's adapters", () => {
  const source = (name) => root.read(`examples/${name}`).replaceAll("\r\n", "\n");
  const unindented = source("agent/adapter/src/main.rs").replace(/^ {4}/gm, "");
  expect(unindented).toContain(blocks("docs/adapters.md", "rust")[0]);
  expect(source("gateway/adapter.ts")).toContain(blocks("docs/adapters.md", "ts")[0]);
});

test("the page's gRPC adapter relays a reply and an error", () => {
  const word = (method) => ({
    means: `It has ${method}.`,
    why: "Old agents do not.",
    covers: [`Agent.${method}`],
    examples: [{ root: `Agent.${method}`, send: { id: 7 }, expect: { id: 7 } }],
  });
  const project = folder({
    "agent.proto": `syntax = "proto3"; package fleet.v1;
      message Guest { uint32 id = 1; }
      message About { string version = 1; repeated string words = 2; }
      service Agent { rpc Info(Guest) returns (About); rpc Stop(Guest) returns (Guest); rpc Wipe(Guest) returns (Guest); }`,
    "capabilities.yaml": JSON.stringify({
      format: 1,
      protocol: { files: ["agent.proto"], calls: ["Agent"], receives: ["Agent"] },
      words: { stop: word("Stop"), wipe: word("Wipe") },
      agents: { agent: { announces: ["stop", "wipe"] } },
    }),
    "adapter.mjs": blocks("docs/adapters.md", "js")[0],
    "server.mjs": `import grpc from "@grpc/grpc-js";
      const [server, same] = [new grpc.Server(), (bytes) => bytes];
      const serve = (name, answer) =>
        server.register("/fleet.v1.Agent/" + name, (call, done) => done(null, answer(call.request)), same, same, "unary");
      serve("Info", () => Buffer.from("\\n\\x011\\x12\\x04stop\\x12\\x04wipe"));
      serve("Stop", same);
      server.bindAsync(process.argv[2], grpc.ServerCredentials.createInsecure(), (_, port) => console.log(String(port)));`,
  });
  symlinkSync(join(ROOT, "node_modules"), join(project.path, "node_modules"), "junction");
  const node = process.execPath;
  const { errors } = verify(
    project,
    "agent",
    "--run",
    shell(node, "adapter.mjs", node, "server.mjs"),
  );
  expect(errors).toMatchObject([{ rule: "unkept", word: "wipe" }]);
  expect(JSON.stringify(errors)).toContain("UNIMPLEMENTED");
});

test("without cargo, the demo says so in one line", () => {
  const { code, err } = demo([], { env: { PATH: folder().path } });
  expect(code).toBe(1);
  expect(err).toMatch(/^The demo builds Rust agents, and cargo is not on the PATH\..*\n$/);
});

test("frames survive any chunking, and a cut frame is an error", async () => {
  const messages = [Buffer.alloc(0), Buffer.alloc(300, 0xff), Buffer.from("end")];
  const bytes = Buffer.concat(messages.map(frame));
  const read = (chunks) => Readable.from(readFrames(chunks)).toArray();
  expect(await read([bytes])).toEqual(messages);
  expect(await read([...bytes].map((byte) => Buffer.of(byte)))).toEqual(messages);
  await expect(read([bytes.subarray(0, -1)])).rejects.toThrow("in the middle of a frame");
});

test("the TypeScript examples pass strict tsc", () => {
  root.must(tool("tsc"), ["-p", "examples"]);
});

describe.skipIf(!hasProgram("cargo", "clippy", "--version") || !hasProgram("rustfmt"))(
  "the agent's source",
  () => {
    test("passes clippy and rustfmt as every release", () => {
      const agent = root.sub("examples/agent");
      agent.must("cargo", ["clippy", "--locked", "--all-targets", "--", "-D", "warnings"]);
      agent.must("cargo", ["fmt", "--check"]);
    });
  },
);

test("the reporter's generated files are those of its registry", () => {
  expect(root.sub("examples/reports").capword("check", "--against", "none").code).toBe(0);
});
