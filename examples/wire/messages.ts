// The messages of proto/fleet/v1/agent.proto, as protobufjs reads and writes them.
import { fileURLToPath } from "node:url";
import protobuf from "protobufjs";

export const PLATFORM_COMMAND = "fleet.v1.PlatformCommand";

type Empty = Record<string, never>;

export interface ProxmoxCommand {
  vmid?: number;
  kind?: "RESOURCE_KIND_UNSPECIFIED" | "RESOURCE_KIND_VM" | "RESOURCE_KIND_CONTAINER";
  start?: Empty;
  stop?: { timeoutSeconds?: number };
  getHardware?: Empty;
  reinstall?: { template: string };
}

export interface PlatformCommand {
  requestId?: number;
  ping?: Empty;
  proxmox?: ProxmoxCommand;
}

export interface NetworkCard {
  slot: string;
  model: string;
  mac: string;
  bridge: string;
}

export interface AgentReply {
  requestId?: number;
  hello?: { agentId: string; version: string; capabilities: readonly string[] };
  done?: { summary: string };
  failure?: { reason: string };
  hardware?: { cards: NetworkCard[] };
}

const root = protobuf.loadSync(
  fileURLToPath(new URL("../../proto/fleet/v1/agent.proto", import.meta.url)),
);

function codec<Message extends object>(name: string) {
  const type = root.lookupType(name);
  const options = { longs: Number, enums: String, defaults: true };
  return {
    // Without fromObject, an enum value's name would be written as 0.
    encode: (message: Message) => type.encode(type.fromObject(message)).finish(),
    decode: (bytes: Uint8Array) => type.toObject(type.decode(bytes), options) as Message,
  };
}

export const platformCommand = codec<PlatformCommand>(PLATFORM_COMMAND);
export const agentReply = codec<AgentReply>("fleet.v1.AgentReply");
