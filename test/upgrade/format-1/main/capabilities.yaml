format: 1
released: "v*"
protocol:
  sends: [Command]
outputs:
  typescript: generated/capabilities.ts
  rust: generated/capabilities.rs
words:
  force:
    since: 1.0.0
    means: The agent kills a guest that will not stop.
    why: An older agent waits for ever.
    covers:
      - use: Command.force
        with: [stop]
  pause:
    since: 1.1.0
    means: The agent pauses a guest.
    why: An older agent complains of an empty command.
    covers: [Command.pause]
