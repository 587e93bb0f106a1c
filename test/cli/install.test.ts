// The package as users get it, from a copy of the working tree.
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, expect, test } from "vitest";
import { at, example, folder, ROOT, tool } from "../support/folder.js";

const source = folder();

beforeAll(() => {
  source.init();
  const listing = [
    "--git-dir",
    join(source.path, ".git"),
    "--work-tree",
    ROOT,
    "ls-files",
    "--others",
    "--exclude-standard",
  ];
  for (const file of at(ROOT)
    .git(...listing)
    .split("\n")) {
    if (existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(source.path, file));
  }
  source.commit();
});

function installed(specifier) {
  const user = example().write({ "package.json": '{ "type": "module" }' });
  user.must("npm", ["install", "--prefer-offline", specifier]);
  const capword = (...args) => user.run("npx", ["--no", "capword", ...args]);
  expect(user.has("node_modules/capword/capabilities.schema.json")).toBe(true);
  expect(capword("generate").code).toBe(0);
  expect(capword("check").code).toBe(0);
  user.write({ "src/a.ts": 'f("proxmox.lxc");', "src/a.rs": 'const A: &str = "proxmox.lxc";' });
  const go =
    "  go: { path: a.go, template: node_modules/capword/templates/examples/capabilities.go.hbs }";
  user.edit("capabilities.yaml", "outputs:", `sources: [src/*]\noutputs:\n${go}`);
  expect(capword("generate").out).toContain("Wrote a.go.");
  expect(capword("check").out.match(/error\[bare-word\]/g)).toHaveLength(2);
  user.edit("capabilities.yaml", "[start, stop]", "any");
  expect(capword("check")).toMatchObject({
    code: 1,
    out: expect.stringContaining("error[widened]"),
  });
  return user;
}

test("from a git URL", () => {
  installed(`git+${pathToFileURL(source.path)}`);
});

test("from a tarball, where it is also a typed library that neither prints nor exits", () => {
  const target = folder();
  const packed = folder();
  for (const name of [
    "package.json",
    "README.md",
    "LICENSE",
    "dist",
    "docs",
    "capabilities.schema.json",
    "templates",
  ])
    cpSync(join(ROOT, name), join(packed.path, name), { recursive: true });
  packed.edit("package.json", /"prepare"/, '"built"');
  const tarball = packed
    .must("npm", ["pack", "--silent", "--pack-destination", target.path])
    .trim();
  const user = installed(join(target.path, tarball)).write({
    "use.ts": `import { check, type Finding, generate, InputError } from "capword";
      const findings: Finding[] = (await check()).findings;
      const { ok, written } = await generate({ against: "none" });
      const refused = await check({ registry: "absent.yaml" }).catch((error) => error instanceof InputError);
      // @ts-expect-error
      () => check({ against: 1 });
      console.log(JSON.stringify([findings[0]?.rule, ok, written.at(-1), refused]));`,
  });
  user.must(tool("tsc"), ["--strict", "--module", "nodenext", "--target", "es2022", "use.ts"]);
  expect(user.run(process.execPath, ["use.js"])).toEqual({
    code: 0,
    out: '["widened",true,"capabilities.lock",true]\n',
    err: "",
  });
});
