import type { AgentReply, PlatformCommand, ProxmoxCommand } from "../wire/messages.js";

/** The same guests as the agent's sample cluster, so that the two can be compared. */
const GUESTS = [
  { id: 100, kind: "VM", model: "virtio", mac: "BC:24:11:2E:C5:01" },
  { id: 200, kind: "container", model: "veth", mac: "BC:24:11:7A:10:02" },
];

const done = (summary: string): AgentReply => ({ done: { summary } });
const failure = (reason: string): AgentReply => ({ failure: { reason } });

export function answer({ ping, proxmox }: PlatformCommand): AgentReply {
  if (ping) return done("pong");
  return proxmox ? answerProxmox(proxmox) : failure("empty command");
}

function answerProxmox(command: ProxmoxCommand): AgentReply {
  const kind = command.kind === "RESOURCE_KIND_CONTAINER" ? "container" : "VM";
  const guest = GUESTS.find((guest) => guest.id === command.vmid && guest.kind === kind);
  if (!guest) return failure(`no such ${kind}`);

  const { id, model, mac } = guest;
  if (command.start) return done(`started ${kind} ${id}`);
  if (command.stop) return done(`stopped ${kind} ${id}`);
  if (command.getHardware)
    return { hardware: { cards: [{ slot: "net0", model, mac, bridge: "vmbr0" }] } };
  return failure(command.reinstall ? "no disk" : "empty command");
}
