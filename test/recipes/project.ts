// The example project, with the TypeScript of docs/gate.md and docs/recipes.
import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { blocks, page } from "../support/docs.js";
import { example, ROOT, tool } from "../support/folder.js";

const PAGE = "docs/gate.md";
const CONDITIONAL = "conditional: { proxmox.lxc.hardware: Only as root. }";

export const recipe = (name) => page(`docs/recipes/${name}`);

/** A block of the page goes in the file that its first line names. */
export function typescriptFiles() {
  const shown = blocks(PAGE, "ts").map((text) => {
    const name = /^\/\/ (\S+)\n/.exec(text)?.[1];
    if (!name) throw new Error(`A block of ${PAGE} does not start with its file's name:\n${text}`);
    return [name, text];
  });
  const shipped = readdirSync(join(ROOT, "docs/recipes")).filter((name) => name.endsWith(".ts"));
  return Object.fromEntries([...shown, ...shipped.map((name) => [name, recipe(name)])]);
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
    .write({ "package.json": '{ "type": "module" }', ...typescriptFiles() });
  project.generate("--against", "none");
  symlinkSync(join(ROOT, "node_modules"), join(project.path, "node_modules"));
  const plugin = { local: tool("protoc-gen-es"), out: "gen", opt: "target=ts" };
  const template = JSON.stringify({ version: "v2", plugins: [plugin] });
  project.must(tool("buf"), ["generate", "proto", "--template", template]);
  return project;
}
