# yaml-language-server: $schema=./capabilities.schema.json
format: 1
protocol:
  include: [proto]
  sends: [PlatformCommand]
  receives: [AgentReply]
outputs:
  typescript: generated/capabilities.ts
  rust: generated/capabilities.rs
  go: generated/caps/words.go
  gate: generated/gate.ts
  go-gate: generated/caps/gate.go
  markdown: generated/CAPABILITIES.md

words:
  proxmox.lxc:
    since: 1.4.0
    means: The agent starts and stops containers through the container path.
    why: >-
      An older agent drops the flag and looks for a VM with the container's id,
      so it answers "no such VM" for a container that is running.
    covers:
      - use: ProxmoxCommand.kind = RESOURCE_KIND_CONTAINER
        with: [start, stop]
    examples:
      - send: { proxmox: { vmid: 200, kind: RESOURCE_KIND_CONTAINER, start: {} } }
        expect: { done: { summary: started container 200 } }
      - send: { proxmox: { vmid: 200, kind: RESOURCE_KIND_CONTAINER, stop: {} } }
        expect: { done: { summary: stopped container 200 } }

  proxmox.lxc.reinstall:
    since: 1.5.0
    means: The agent reinstalls a container by replacing it.
    why: An older agent drops the arm and complains about an empty command.
    covers:
      - ProxmoxCommand.reinstall
      - use: ProxmoxCommand.kind = RESOURCE_KIND_CONTAINER
        with: [reinstall]
    examples:
      - send: { proxmox: { vmid: 200, kind: RESOURCE_KIND_CONTAINER, reinstall: { template: debian } } }
        expect: { done: { summary: reinstalled container 200 } }
      # The reply is the same if a running container is killed, so only an effect can tell.
      - steps:
          - send: { proxmox: { vmid: 200, kind: RESOURCE_KIND_CONTAINER, start: {} } }
          - send: { proxmox: { vmid: 200, kind: RESOURCE_KIND_CONTAINER, reinstall: { template: debian } } }
            expect: { done: { summary: reinstalled container 200 } }
            effects: [shut down 200, replaced the disk of 200]

  # No .proto change came with this one: it sends an old flag with an old command.
  proxmox.lxc.hardware:
    since: 1.6.0
    means: The agent reads a container's hardware with the container parser.
    why: >-
      An older agent answers from its VM parser, with a plausible wrong row: a
      network card whose model is `name` and whose MAC is `ETH0`.
    covers:
      - use: ProxmoxCommand.kind = RESOURCE_KIND_CONTAINER
        with: [get_hardware]
    examples:
      - send: { proxmox: { vmid: 200, kind: RESOURCE_KIND_CONTAINER, getHardware: {} } }
        expect: { hardware: { cards: [{ model: veth, mac: "BC:24:11:7A:10:02" }] } }

harmless:
  - use: ProxmoxCommand.kind = RESOURCE_KIND_VM
    why: An agent that drops the flag assumes a VM.

# Examples of commands that need no word.
verify:
  examples:
    - send: { proxmox: { vmid: 100, start: {} } }
      expect: { done: { summary: started VM 100 } }
    - send: { proxmox: { vmid: 100, getHardware: {} } }
      expect: { hardware: { cards: [{ model: virtio }] } }

agents:
  agent:
    announces: [proxmox.lxc, proxmox.lxc.reinstall, proxmox.lxc.hardware]
  simulator:
    announces: [proxmox.lxc, proxmox.lxc.hardware]
    declines:
      proxmox.lxc.reinstall: It has no disk to replace.
