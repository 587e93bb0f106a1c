import { expect, test } from "vitest";
import { parse } from "yaml";
import { add } from "../../src/add/add.js";
import { folder } from "../support/folder.js";

const both = (typescript, rust) => ({ typescript, rust });
const named = (constant, aliases) => ({ constant, aliases });
const member = (name) =>
  named(both(name, name.toUpperCase()), both([`Caps.${name}`], [`caps::${name.toUpperCase()}`]));

// biome-ignore format: one case a row
test.each([
  ["derived names", { lxc: {}, "disk.grow": {} }, "a.bC", {}],
  ["one exception", { lxc: {}, logs: named("OLD_LOGS") }, "snap", {}],
  ["a prefix", { lxc: named("CAP_LXC"), hardware: named("CAP_HW") }, "disk.grow", named("CAP_DISK_GROW")],
  ["a suffix", { lxc: named("LXC_CAPABILITY") }, "snap", named("SNAP_CAPABILITY")],
  ["each language", { lxc: named(both("capLxc", "CAP_LXC")) }, "disk.grow", named(both("capDiskGrow", "CAP_DISK_GROW"))],
  ["an omitted family", { "pve.lxc": named("CAP_LXC") }, "pve.snap", named("CAP_SNAP")],
  ["a short name that is taken", { "pve.lxc": named("CAP_LXC"), "pve.a": named("CAP_A"), b: named("CAP_B") }, "pve.b", named("CAP_PVE_B")],
  ["groups", { lxc: member("Lxc"), logs: member("Logs") }, "disk-grow", named(both("DiskGrow", "DISK_GROW"), both(["Caps.DiskGrow"], ["caps::DISK_GROW"]))],
  ["nested groups", { "disk.grow": named(undefined, both(["Caps.Disk.Grow"], ["disk::GROW"])) }, "net.up", named(undefined, both(["Caps.Net.Up"], ["net::UP"]))],
  ["a keyword", { lxc: named(both("lxc", "LXC")) }, "delete", {}],
])("add follows %s", async (_, existing, word, expected) => {
  const prose = { means: "It does.", why: "It did not." };
  const words = Object.fromEntries(
    Object.entries(existing).map(([name, keys]) => [name, { ...prose, ...keys, covers: [] }]),
  );
  const project = folder({ "capabilities.yaml": JSON.stringify({ format: 1, words }) });
  await add(word, { cwd: project.path, ...prose, covers: ["[]"] });
  expect(parse(project.read("capabilities.yaml")).words[word]).toEqual({ ...prose, ...expected, covers: [] });
});
