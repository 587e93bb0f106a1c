// Builds of the demo's agent that each have one fault, and the project that they are built for.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { at, EXAMPLE_PROTO, example, folder, ROOT } from "./folder.js";

const FORCED = (verb) => [
  "commands.rs",
  `done(format!("${verb} {} {id}", kind.name()))`,
  `done(format!("${verb} {} {id}{}", kind.name(), if command.force { " by force" } else { "" }))`,
];

/** Each build's edits to the agent's source. In `sound`, only `stop` reads the flag `force`. */
const BUILDS = {
  sound: [FORCED("stopped")],
  early: [
    [
      "commands.rs",
      "Kind::Container => hardware::container_card,",
      "Kind::Container => hardware::vm_card,",
    ],
  ],
  boastful: [["words.rs", "capabilities::AGENT_WORDS", "capabilities::WORDS"]],
  widened: [FORCED("stopped"), FORCED("started")],
};

/** They share the demo's target folder, so that only their own source is compiled. */
export function buildFaultyAgents(target) {
  const repo = example(folder().init())
    .edit(EXAMPLE_PROTO, "kind = 2;", "kind = 2;\n  bool force = 3;")
    .edit(
      "capabilities.yaml",
      "\nwords:\n",
      "\nwords:\n  later: { means: It waits., why: Others do not., covers: [] }\n",
    )
    .edit("capabilities.yaml", "    declines:\n", "    declines:\n      later: It is not built.\n")
    .edit(
      "capabilities.yaml",
      "  agent:\n",
      "  agent:\n    declines: { later: It is not built. }\n",
    );
  repo.generate();
  repo.commit();

  const [from, agent] = [at(ROOT).sub("examples/agent"), repo.sub("examples/agent")];
  for (const [name, edits] of Object.entries(BUILDS)) {
    cpSync(join(from.path, "src"), join(agent.path, name), { recursive: true });
    for (const [file, was, is] of edits) agent.edit(`${name}/${file}`, was, is);
  }
  const bins = Object.keys(BUILDS).map(
    (name) => `[[bin]]\nname = "${name}"\npath = "../../${name}/main.rs"\n`,
  );
  agent
    .write(
      Object.fromEntries(
        ["Cargo.toml", "Cargo.lock", "build.rs"].map((name) => [name, from.read(name)]),
      ),
    )
    .write({ "releases/faulty/Cargo.toml": from.read("releases/1.6/Cargo.toml") })
    .edit("Cargo.toml", '"adapter", "reporter", ', "")
    .edit("releases/faulty/Cargo.toml", '"agent-1-6"', '"faulty"')
    .edit("releases/faulty/Cargo.toml", /\[\[bin]]\s+name.*\s+path.*/, bins.join("\n"))
    .must("cargo", ["build", "--offline", "--target-dir", target]);
  return repo;
}
