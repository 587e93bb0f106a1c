import type { ProxmoxCommand } from "../wire/messages.js";

export interface Command {
  title: string;
  proxmox: ProxmoxCommand;
  /** The right answer for the sample cluster. Replies are judged by it, and not by the gate. */
  expected: string;
}

const VM = { vmid: 100, kind: "RESOURCE_KIND_VM" } as const;
const CONTAINER = { vmid: 200, kind: "RESOURCE_KIND_CONTAINER" } as const;
const TEMPLATE = "local:vztmpl/debian-12-standard_12.7-1_amd64.tar.zst";

export const COMMANDS: Command[] = [
  {
    title: "VM hardware",
    proxmox: { ...VM, getHardware: {} },
    expected: "model virtio, MAC BC:24:11:2E:C5:01",
  },
  {
    title: "Stop container",
    proxmox: { ...CONTAINER, stop: { timeoutSeconds: 30 } },
    expected: "stopped container 200",
  },
  {
    title: "Reinstall container",
    proxmox: { ...CONTAINER, reinstall: { template: TEMPLATE } },
    expected: "reinstalled container 200",
  },
  {
    title: "Container hardware",
    proxmox: { ...CONTAINER, getHardware: {} },
    expected: "model veth, MAC BC:24:11:7A:10:02",
  },
];
