// The example project, with the code of docs/gate.md in the files that its first lines name.
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { blocks } from "../support/docs.js";
import { example, ROOT, tool } from "../support/folder.js";

const PAGE = "docs/gate.md";
const CONDITIONAL = "conditional: { proxmox.lxc.hardware: Only as root. }";

export function recipes(language) {
  const named = blocks(PAGE, language).map((text) => {
    const name = /^\/\/ (\S+)\n/.exec(text)?.[1];
    if (!name) throw new Error(`A block of ${PAGE} does not start with its file's name:\n${text}`);
    return [name, text];
  });
  return Object.fromEntries(named);
}

export function recipeProject() {
  const project = example()
    .edit("capabilities.yaml", "  receives:", "  calls: [Agent]\n  receives:")
    .edit("capabilities.yaml", /^( +)- send:/gm, "$1- root: fleet.v1.PlatformCommand\n$1  send:")
    .edit("capabilities.yaml", "  markdown:", "  rust-gate: tonic/src/gate.rs\n  markdown:")
    .edit(
      "capabilities.yaml",
      "since: 1.5.0\n",
      "$&    broken: { 1.5.1: It keeps the old disk. }\n",
    )
    .edit("capabilities.yaml", "reinstall, proxmox.lxc.hardware]", `reinstall]\n    ${CONDITIONAL}`)
    .edit("proto/fleet/v1/agent.proto", /$/, blocks(PAGE, "proto")[0])
    .write({ "package.json": '{ "type": "module" }', ...recipes("ts") });
  project.generate("--against", "none");
  symlinkSync(join(ROOT, "node_modules"), join(project.path, "node_modules"));
  const plugin = { local: tool("protoc-gen-es"), out: "gen", opt: "target=ts" };
  const template = JSON.stringify({ version: "v2", plugins: [plugin] });
  project.must(tool("buf"), ["generate", "proto", "--template", template]);
  return project;
}
