import {
  PROXMOX_LXC,
  PROXMOX_LXC_HARDWARE,
  PROXMOX_LXC_REINSTALL,
} from "../../generated/capabilities.js";
import type { Peer } from "../../generated/gate.js";

const BUTTONS = [
  { label: "start", word: PROXMOX_LXC },
  { label: "stop", word: PROXMOX_LXC },
  { label: "reinstall", word: PROXMOX_LXC_REINSTALL },
  { label: "hardware", word: PROXMOX_LXC_HARDWARE },
] as const;

/** What a container's page should offer, so that a user seldom meets a refusal. */
export function containerButtons(peer: Peer): string[] {
  return BUTTONS.filter(({ word }) => peer.supports(word)).map(({ label }) => label);
}
