# yaml-language-server: $schema=../../capabilities.schema.json
format: 1

protocol:
  include: [proto]
  sends: [Welcome]

outputs:
  typescript: generated/capabilities.ts
  rust: generated/capabilities.rs
  rust-gate: generated/gate.rs

reverse:
  sends: [Usage]
  words:
    usage.growth:
      since: 2.1.0
      means: The platform adds a report of growth to the total that it has.
      why: An older platform drops the flag, and takes the growth for the total.
      covers: [Usage.is_growth]
  platforms:
    platform:
      announces: [usage.growth]
