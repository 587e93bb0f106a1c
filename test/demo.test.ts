import { join } from "node:path";
import { Readable } from "node:stream";
import { beforeAll, describe, expect, test } from "vitest";
import { buildAgents } from "../examples/demo/agents.js";
import { run } from "../examples/demo/run.js";
import { frame, readFrames } from "../examples/wire/frames.js";
import { AGENT_WORDS, SIMULATOR_WORDS } from "../generated/capabilities.js";
import { at, folder, ROOT, tool } from "./support/folder.js";
import { hasProgram } from "./support/needs.js";

const root = at(ROOT);
const demo = (args, options) =>
  root.run(process.execPath, ["--import", "tsx", "examples/demo.ts", ...args], options);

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
      "| 1.4.0 | ok | ok | error: empty command | model name, MAC ETH0 |",
      "| 1.4.0 | ok | ok | refused | refused |",
      "| 1.4.0 | start, stop |",
    ]);
    expect(out).toContain("Agent 1.5.0 lacks proxmox.lxc.hardware (since 1.6.0)");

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
