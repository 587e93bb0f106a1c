// The other end of warm-cli.ts. Each file of dist/ is compiled once, and evaluated again for every
// request, so no run sees another's state. A run ends when it exits or has nothing left to do.
const { openSync, readFileSync, writeFileSync } = require("node:fs");
const { createRequire } = require("node:module");
const { dirname, join } = require("node:path");
const { Readable, Writable } = require("node:stream");
const { compileFunction } = require("node:vm");
const { readMessage } = require("./warm-cli-messages.cjs");

const [bin, requestsPath, repliesPath] = process.argv.slice(2);
const [requests, replies] = [openSync(requestsPath, "r"), openSync(repliesPath, "w")];
const dist = dirname(bin);
const requirePackage = createRequire(bin);
const PARAMETERS = ["module", "exports", "require", "__filename", "__dirname", "process"];
const compiled = new Map();

/** proper-lockfile patches `fs` and listens for signals, so it alone is evaluated only once. */
const LASTING = /proper-lockfile/;
const lasting = new Map();
// Each run adds its own listeners for signals.
process.setMaxListeners(0);

/** Runs the bin with its own modules, and with this in the place of `process`. */
function evaluate(ownProcess) {
  const modules = new Map(lasting);
  const load = (path) => {
    if (modules.has(path)) return modules.get(path).exports;
    if (!compiled.has(path))
      compiled.set(
        path,
        compileFunction(readFileSync(path, "utf8").replace(/^#!.*/, ""), PARAMETERS, {
          filename: path,
        }),
      );
    const module = { exports: {} };
    modules.set(path, module);
    if (LASTING.test(path)) lasting.set(path, module);
    compiled.get(path)(module, module.exports, ownRequire, path, dist, ownProcess);
    return module.exports;
  };
  const ownRequire = (name) => {
    if (name.startsWith("./")) return load(join(dist, name));
    return /^(node:)?process$/.test(name) ? ownProcess : requirePackage(name);
  };
  load(bin);
}

function collector(chunks) {
  return new Writable({
    write(chunk, _, done) {
      chunks.push(chunk);
      done();
    },
  });
}

function serve() {
  const request = readMessage(requests);
  if (request === undefined) return;
  process.chdir(request.cwd);
  process.env = request.env;
  const [out, err] = [[], []];
  let hasEnded = false;
  const own = {
    argv: [process.execPath, bin, ...request.args],
    exitCode: undefined,
    stdin: Readable.from([Buffer.from(request.input)], { objectMode: false }),
    stdout: collector(out),
    stderr: collector(err),
    exit(code = own.exitCode ?? 0) {
      if (hasEnded) return;
      hasEnded = true;
      process.off("beforeExit", whenIdle);
      const text = (chunks) => Buffer.concat(chunks).toString();
      writeFileSync(replies, `${JSON.stringify({ code, out: text(out), err: text(err) })}\n`);
      setImmediate(serve);
    },
  };
  const whenIdle = () => own.exit();
  process.on("beforeExit", whenIdle);
  const holder = (key) => (Object.hasOwn(own, key) ? own : process);
  evaluate(
    new Proxy(process, {
      get: (_, key) => holder(key)[key],
      set: (_, key, value) => Reflect.set(holder(key), key, value),
    }),
  );
}

serve();
