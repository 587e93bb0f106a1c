// The order in which the source may be read: nothing imports what comes after it.
import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./support/folder.js";

/** The features on one line do not import each other. */
const ROOMS = [
  ["base"],
  ["contract"],
  ["load"],
  ["emit"],
  ["check"],
  ["add", "adopt", "drift", "fix", "review", "verify"],
  ["explain"],
  ["api"],
  ["cli"],
];
const PURE = /^(contract\/(?!lock\/file)|emit|check\/(compare|rules|history|report))/;
/** What reads the disk, or starts a process. */
const IMPURE = /^(load|check\/(git|scan))\/|^base\/(write-)?files|^contract\/lock\/file/;
const OWNERS = {
  luxon: ["drift"],
  yaml: ["load", "check", "fix"],
  "ts-morph": ["check"],
  commander: ["cli"],
};

const roomOf = (path) => path.split("/")[0];
const rankOf = (path) => ROOMS.findIndex((rooms) => rooms.includes(roomOf(path)));

const sources = readdirSync(join(ROOT, "src"), { recursive: true })
  .map((path) => path.replaceAll("\\", "/"))
  // A gate's reader is one file once it is generated.
  .filter((path) => path.endsWith(".ts") && !path.startsWith("emit/typescript/reader/"))
  .map((path) => {
    const text = readFileSync(join(ROOT, "src", path), "utf8");
    const names = [...text.matchAll(/(?:from |import\()"([^"$]+)"[;)]/g)].map(([, name]) => name);
    const files = names
      .filter((name) => /^\..*\.js$/.test(name))
      .map((name) => posix.join(posix.dirname(path), name).replace(/js$/, "ts"));
    return { path, text, files, packages: names.filter((name) => !name.startsWith(".")) };
  });

test("each file imports only what its room may", () => {
  const faults = sources.flatMap(({ path, text, files, packages }) => {
    const mayImport = (file) =>
      (roomOf(file) === roomOf(path) || rankOf(file) < rankOf(path)) &&
      !(PURE.test(path) && IMPURE.test(file));
    const mayUse = (name) =>
      name.startsWith("node:") ? !PURE.test(path) : (OWNERS[name]?.includes(roomOf(path)) ?? true);
    const prints = roomOf(path) !== "cli" && /console\.|process\.(exit|stdout|stderr)/.test(text);
    return [
      ...(rankOf(path) < 0 ? ["is in no room"] : []),
      ...(prints ? ["prints or exits"] : []),
      ...files.filter((file) => !mayImport(file)),
      ...packages.filter((name) => !mayUse(name)),
    ].map((fault) => `${path}: ${fault}`);
  });
  expect(faults).toEqual([]);
});

test("no imports go round in a circle, not even those of types", () => {
  const imports = new Map(sources.map(({ path, files }) => [path, files]));
  const [done, circles] = [new Set(), []];
  const visit = (path, trail) => {
    if (trail.includes(path)) circles.push([...trail.slice(trail.indexOf(path)), path].join(" → "));
    if (done.has(path)) return;
    done.add(path);
    for (const file of imports.get(path) ?? []) visit(file, [...trail, path]);
  };
  for (const { path } of sources) visit(path, []);
  expect(circles).toEqual([]);
});
