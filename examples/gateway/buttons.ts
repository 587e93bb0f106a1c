import type { Peer } from "../../generated/gate.js";
import { PLATFORM_COMMAND, type ProxmoxCommand, platformCommand } from "../wire/messages.js";

const BUTTONS: Record<string, ProxmoxCommand> = {
  start: { start: {} },
  stop: { stop: {} },
  reinstall: { reinstall: { template: "any" } },
  hardware: { getHardware: {} },
};

/** What a container's page should offer: each button whose command the gate would let through. */
export function containerButtons(peer: Peer): string[] {
  return Object.keys(BUTTONS).filter((label) => {
    const proxmox = { kind: "RESOURCE_KIND_CONTAINER", ...BUTTONS[label] } as const;
    return !peer.refusal(PLATFORM_COMMAND, platformCommand.encode({ proxmox }));
  });
}
