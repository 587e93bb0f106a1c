import { execFileSync, spawnSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { canRunWarm, runWarm } from "./warm-cli.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const BIN = join(ROOT, "dist/capword.cjs");
export const tool = (name) => join(ROOT, "node_modules/.bin", name);

/** environment.ts sets these aside, and only a package manager needs them. */
const certificatesFor = (program) =>
  /^p?np[mx]$/.test(basename(program)) && { NODE_EXTRA_CA_CERTS: process.env.CAPWORD_CA_CERTS };

function succeeded(command, { code, out, err }) {
  if (code !== 0) throw new Error(`${command.join(" ")} exited ${code}:\n${out}${err}`);
  return out;
}

/** `verify` handles signals and children, and only Node's own start reads `NODE_OPTIONS`. */
function needsOwnProcess({ env, input = "", ...others }, args) {
  return (
    args[0] === "verify" ||
    env?.NODE_OPTIONS !== undefined ||
    typeof input !== "string" ||
    Object.keys(others).length > 0
  );
}

/** A folder on disk, with what a user does in one. */
export function at(path) {
  const self = {
    path,
    sub: (name) => at(join(path, name)),
    has: (name) => existsSync(join(path, name)),
    read: (name) => readFileSync(join(path, name), "utf8"),
    remove: (name) => rmSync(join(path, name), { recursive: true }),
    write(files) {
      for (const [name, text] of Object.entries(files)) {
        mkdirSync(dirname(join(path, name)), { recursive: true });
        writeFileSync(join(path, name), text);
      }
      return self;
    },
    edit: (name, from, to) => self.write({ [name]: replaced(self.read(name), from, to) }),
    run(program, args, options = {}) {
      const env = { ...process.env, ...certificatesFor(program), ...options.env };
      const result = spawnSync(program, args, {
        cwd: path,
        encoding: "utf8",
        maxBuffer: 1e9,
        ...options,
        env,
      });
      if (result.error) throw result.error;
      return { code: result.status, out: result.stdout, err: result.stderr };
    },
    /** Runs a program that must succeed. */
    must: (program, args, options) =>
      succeeded([program, ...args], self.run(program, args, options)),
    capword: (...args) => self.capwordWith({}, ...args),
    /** For a process of its own in every case, `run` the `BIN`. */
    capwordWith(options, ...args) {
      if (!canRunWarm || needsOwnProcess(options, args))
        return self.run(process.execPath, [BIN, ...args], options);
      const env = { ...process.env, ...options.env };
      return runWarm(BIN, args, { cwd: path, env, input: options.input });
    },
    generate: (...args) => succeeded(["generate", ...args], self.capword("generate", ...args)),
    git: (...args) =>
      execFileSync("git", args, { cwd: path, encoding: "utf8", stdio: "pipe" }).trim(),
    init() {
      self.git("init", "-q", "-b", "main");
      return self;
    },
    commit(message = "Change") {
      self.git("add", "-A");
      self.git("commit", "-q", "--allow-empty", "-m", message);
      return self.git("rev-parse", "HEAD");
    },
  };
  return self;
}

export function folder(files = {}) {
  return at(mkdtempSync(join(process.env.CAPWORD_SCRATCH, "t-"))).write(files);
}

/** A copy of the example's registry and protos. */
export function example(target = folder()) {
  for (const name of ["capabilities.yaml", "proto"])
    cpSync(join(ROOT, name), join(target.path, name), { recursive: true });
  return target;
}

export const EXAMPLE_PROTO = "proto/fleet/v1/agent.proto";

/** Replaces text that must be there. */
export function replaced(text, from, to) {
  const result = text.replace(from, to);
  if (result === text) throw new Error(`Nothing matches ${from} in:\n${text}`);
  return result;
}

/** A repository whose main has the example, generated. */
export function releasedExample(subfolder = ".") {
  const repo = folder().init();
  example(repo.sub(subfolder)).generate();
  repo.commit();
  return repo;
}
