// The other direction: the Rust agent reports to two releases of the platform.
import { spawnSync } from "node:child_process";
import { Readable } from "node:stream";
import { fileURLToPath } from "node:url";
import protobuf from "protobufjs";
import { PLATFORM_WORDS } from "../reports/generated/capabilities.js";
import { frame, readFrames } from "../wire/frames.js";

interface Platform {
  version: string;
  capabilities: readonly string[];
  /** The fields of `Usage` that its proto did not have yet. */
  lacks: string[];
}

export interface Reported {
  version: string;
  /** What the platform shows for the disk. */
  gibibytes: number;
  /** Why the agent held a report back, or empty. */
  refusal: string;
}

const PLATFORMS: Platform[] = [
  { version: "2.0.0", capabilities: [], lacks: ["isGrowth"] },
  { version: "2.1.0", capabilities: PLATFORM_WORDS, lacks: [] },
];

export function reportToPlatforms(
  reporter: string,
  options: { gate: boolean },
): Promise<Reported[]> {
  return Promise.all(PLATFORMS.map((platform) => receive(platform, reporter, options.gate)));
}

async function receive(
  { version, capabilities, lacks }: Platform,
  reporter: string,
  gate: boolean,
): Promise<Reported> {
  const root = protobuf.loadSync(
    fileURLToPath(new URL("../reports/proto/reports.proto", import.meta.url)),
  );
  const usage = root.lookupType("Usage");
  for (const field of usage.fieldsArray.filter(({ name }) => lacks.includes(name)))
    usage.remove(field);

  const input = frame(root.lookupType("Welcome").encode({ version, capabilities }).finish());
  const { status, stdout, stderr } = spawnSync(reporter, gate ? [] : ["--gate-off"], { input });
  if (status !== 0) throw new Error(`${reporter} failed: ${stderr}`);
  let gibibytes = 0;
  for await (const bytes of readFrames(Readable.from([stdout]))) {
    const report = usage.toObject(usage.decode(bytes), { defaults: true });
    gibibytes = report.gibibytes + (report.isGrowth ? gibibytes : 0);
  }
  return { version, gibibytes, refusal: String(stderr).trim() };
}
