// The package as users get it, from a copy of the working tree.
import { cpSync, existsSync, readdirSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, expect, test } from "vitest";
import { page } from "../support/docs.js";
import {
  at,
  BIN,
  EXAMPLE_PROTO,
  example,
  folder,
  ROOT,
  releasedExample,
  tool,
} from "../support/folder.js";
import { deadLinks } from "../support/links.js";
import { pack } from "../support/pack.js";

const NODE = process.env.CAPWORD_NODE ?? process.execPath;

/** The README's install command, which ends with the tarball's name. */
const INSTALL = /^npm (install .*\.tgz)/m.exec(page("README.md"))[1].split(" ");
const TARBALL = INSTALL.at(-1);

const packed = folder();

beforeAll(() => {
  pack(packed);
});

/** The example, in a project that has run this install command. */
function installed(program, args) {
  const user = example().write({ "package.json": '{ "type": "module" }' });
  cpSync(join(packed.path, TARBALL), join(user.path, TARBALL));
  user.must(program, [...args, "--prefer-offline"]);
  expect(user.has("node_modules/capword/capabilities.schema.json")).toBe(true);
  return user;
}

/** Runs the bin as a script in package.json does, with `NODE` first on the path. */
function binOf(user) {
  const env = { PATH: dirname(NODE) + delimiter + process.env.PATH };
  return (...args) => user.run(join(user.path, "node_modules/.bin/capword"), args, { env });
}

/** Templates and the source scan need the packages that the bundle leaves out. */
function generatesAndChecks(user) {
  const capword = binOf(user);
  expect(capword("generate").code).toBe(0);
  expect(capword("check").code).toBe(0);
  user.write({ "src/a.ts": 'f("proxmox.lxc");', "src/a.rs": 'const A: &str = "proxmox.lxc";' });
  const go =
    "  go: { path: a.go, template: node_modules/capword/templates/examples/capabilities.go.hbs }";
  user.edit("capabilities.yaml", / {2}go: .*/, go);
  user.edit("capabilities.yaml", "outputs:", "sources: [src/*]\noutputs:");
  expect(capword("generate").out).toMatch(/^Wrote .*\ba\.go\b/);
  expect(capword("check").out.match(/error\[bare-word\]/g)).toHaveLength(2);
  user.edit("capabilities.yaml", "[start, stop]", "any");
  expect(capword("check")).toMatchObject({
    code: 1,
    out: expect.stringContaining("error[widened]"),
  });
  return user;
}

// npm fetches every development dependency and builds twice, so only .ci/run asks for this.
test.runIf(process.env.CAPWORD_SLOW)("npm installs from a git URL", () => {
  const source = folder().init();
  const tree = ["--git-dir", join(source.path, ".git"), "--work-tree", ROOT];
  const listing = at(ROOT).git(...tree, "ls-files", "--others", "--exclude-standard");
  for (const file of listing.split("\n")) {
    if (existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(source.path, file));
  }
  source.commit();
  generatesAndChecks(installed("npm", ["install", `git+${pathToFileURL(source.path)}`]));
});

test("pnpm installs the tarball", () => {
  generatesAndChecks(installed(tool("pnpm"), ["add", "-D", TARBALL, "--ignore-scripts"]));
});

test("every link in the tarball's Markdown leads somewhere in the tarball", () => {
  packed.must("tar", ["-xzf", TARBALL]);
  const listing = packed.must("tar", ["-tzf", TARBALL]).trim().split(/\r?\n/);
  expect(listing).toContain("package/docs/rules.md");
  expect(deadLinks(packed.path, listing)).toEqual([]);
});

test("the tarball has no V8 bytecode, and sets no V8 flags", () => {
  const dist = packed.sub("dist");
  for (const name of readdirSync(dist.path).filter((each) => each !== "types")) {
    expect(name).toMatch(/\.(c?js|wasm|txt)$/);
    expect(/cachedData|setFlagsFromString/.exec(dist.read(name))?.[0], name).toBeUndefined();
  }
});

test("under any Node, every command runs from the tarball", () => {
  const user = installed("npm", INSTALL)
    .init()
    .write({
      ".gitignore": "node_modules",
      "fleet.csv": page("examples/fleet.csv"),
      "stop.json": '{ "proxmox": { "kind": "RESOURCE_KIND_CONTAINER", "stop": {} } }',
      "broken.sh": "echo capword hello 1 proxmox.lxc; read line; echo capword error No.",
      "new/a.proto": 'syntax = "proto3"; message Command { bool force = 1; }',
      "new/words.ts": 'export const OLD = "old.word";',
      "new/words.rs": 'pub const OLDER: &str = "older.word";',
    });
  const capword = binOf(user);
  const untried = new Set(capword("--help").out.match(/(?<=^ {2})\w+(?= \[options\])/gm));
  expect(untried).toContain("check");
  const prints = (line, text) => {
    const args = line.split(" ");
    untried.delete(args[0]);
    expect(capword(...args), line).toMatchObject({ out: expect.stringContaining(text), err: "" });
  };
  prints("generate --against none", "Wrote generated/capabilities.ts");
  user.commit();
  user.git("tag", "v1.0.0");
  prints("check --format markdown", "No errors");
  prints("explain proxmox.lxc", "RESOURCE_KIND_CONTAINER");
  prints("needs stop.json", "proxmox.lxc");
  prints("drift fleet.csv --format html", "<html");
  prints("verify --agent agent --run sh\tbroken.sh", "error[unkept]");
  user.edit(EXAMPLE_PROTO, "reinstall = 13;", "$& string extra = 14;").commit();
  user.git("tag", "v1.1.0");
  prints("audit", "extra");
  prints("add more --means More. --why Less. --announce agent,simulator --against v1.0.0", "Wrote");
  prints("diff --against v1.0.0", "More.");
  prints("retire proxmox.lxc --harmless --why Everywhere. --against v1.0.0", "Wrote");
  prints(
    "init --registry new/capabilities.yaml --from-typescript new/words.ts --from-rust new/words.rs",
    "2 provisional words",
  );
  expect([...untried]).toEqual([]);
});

test("under any Node, the library is typed, and neither prints nor exits", () => {
  const user = generatesAndChecks(installed("npm", [...INSTALL, "--ignore-scripts"])).write({
    "use.ts": `import { check, type Finding, generate, InputError } from "capword";
      const findings: Finding[] = (await check()).findings;
      const { ok, written } = await generate({ against: "none" });
      const refused = await check({ registry: "absent.yaml" }).catch((error) => error instanceof InputError);
      // @ts-expect-error
      () => check({ against: 1 });
      console.log(JSON.stringify([findings[0]?.rule, ok, written.at(-1), refused]));`,
  });
  const flags = "--strict --skipDefaultLibCheck --module nodenext --target es2022";
  user.must(tool("tsc"), [...flags.split(" "), "use.ts"]);
  expect(user.run(NODE, ["use.js"])).toEqual({
    code: 0,
    out: '["widened",true,"capabilities.lock",true]\n',
    err: "",
  });
});

test("protobufjs is loaded only for a registry with examples", () => {
  const list = {
    "list.cjs": 'process.on("exit", () => console.error(Object.keys(require.cache).join("\\n")));',
  };
  const loaded = (user) =>
    user.write(list).run(process.execPath, ["--require", "./list.cjs", BIN, "generate"]).err;
  expect(loaded(releasedExample())).toContain("protobufjs");
  const plain = folder({
    "a.proto": 'syntax = "proto3"; message A {}',
    "capabilities.yaml": "{ format: 1, protocol: { sends: [A] } }",
  });
  expect(loaded(plain)).toContain("capword.cjs");
  expect(loaded(plain)).not.toContain("protobufjs");
});
