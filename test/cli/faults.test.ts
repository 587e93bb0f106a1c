import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, cpSync, readdirSync, watch } from "node:fs";
import { describe, expect, test } from "vitest";
import { BIN, folder, ROOT } from "../support/folder.js";
import { filesOf } from "../support/projects.js";

const FILES = ["a.ts", "a.rs", "a.md", "capabilities.lock"];
const numbers = Array.from({ length: 2000 }, (_, i) => i + 1);

const registry = (why) =>
  filesOf({
    proto: "message Cmd {}",
    outputs: { typescript: "a.ts", rust: "a.rs", markdown: "a.md" },
    words: Object.fromEntries(
      numbers.slice(0, 200).map((n) => [`w${n}`, { covers: [], why: why.repeat(40) }]),
    ),
  });

function generated(why) {
  const project = folder(registry(why));
  project.generate();
  return project;
}

const [OLD, NEW] = ["It is old. ", "It is new. "].map((why) => FILES.map(generated(why).read));
const outdated = () => generated("It is old. ").write(registry("It is new. "));
const statesOf = (project) =>
  FILES.map(
    (name, index) =>
      ({ [OLD[index]]: "old", [NEW[index]]: "new" })[project.read(name)] ?? "partial",
  );
const start = (project) =>
  spawn(process.execPath, [BIN, "generate"], { cwd: project.path, stdio: "ignore" });

describe.skipIf(process.platform === "win32")("every file stays old or new", () => {
  test("when there is no room to write", () => {
    const project = outdated();
    const before = readdirSync(project.path);
    const { code, err } = project.run("sh", [
      "-c",
      `ulimit -f 8; exec "${process.execPath}" "${BIN}" generate`,
    ]);
    expect([code, err]).toEqual([2, "a.ts: Cannot write this file: file too large.\n"]);
    expect([statesOf(project), readdirSync(project.path)]).toEqual([
      FILES.map(() => "old"),
      before,
    ]);
  });

  test("in a read-only folder", () => {
    const project = outdated();
    // Root may write anywhere, so it hands the run to another user, with a copy that they can read.
    cpSync(`${ROOT}/dist`, `${project.path}/dist`, { recursive: true });
    chmodSync(process.env.CAPWORD_SCRATCH, 0o755);
    project.write({ "as-user.cjs": "if (process.getuid() === 0) process.setuid(65534);" });
    chmodSync(project.path, 0o555);
    const { code, err } = project.run(process.execPath, [
      "--require",
      "./as-user.cjs",
      "dist/capword.cjs",
      "generate",
    ]);
    chmodSync(project.path, 0o755);
    expect([code, err]).toEqual([2, "a.ts: Cannot write this file: permission denied.\n"]);
    expect(statesOf(project)).toEqual(FILES.map(() => "old"));
  });

  test.each([1, 3, 6, 9, 12])(
    "when it is killed at change %i of the folder, and the next run mends it",
    async (count) => {
      const project = outdated();
      const child = start(project);
      let seen = 0;
      const watcher = watch(project.path, () => ++seen === count && child.kill("SIGKILL"));
      await once(child, "exit");
      watcher.close();
      expect(statesOf(project)).not.toContain("partial");
      project.generate();
      expect(statesOf(project)).toEqual(FILES.map(() => "new"));
    },
  );

  test("when several run at once", async () => {
    const project = outdated();
    const exits = await Promise.all([1, 2, 3, 4].map(() => once(start(project), "exit")));
    expect([exits.map(([code]) => code), statesOf(project)]).toEqual([
      [0, 0, 0, 0],
      FILES.map(() => "new"),
    ]);
  });
});

describe.skipIf(process.platform === "win32")("a pipe", () => {
  const project = folder(filesOf({ proto: "message Cmd {}" }));
  project.generate();
  project.write(
    filesOf({ proto: `message Cmd { ${numbers.map((n) => `int32 f${n} = ${n};`).join(" ")} }` }),
  );
  const piped = (args, reader) =>
    project.run("bash", [
      "-c",
      `"${process.execPath}" "${BIN}" ${args} | ${reader}; exit \${PIPESTATUS[0]}`,
    ]);

  test("that closes early is quiet, and changes no exit code", () => {
    expect(piped("check", "head -c 5")).toEqual({ code: 1, out: "error", err: "" });
    expect(piped("--help", "true")).toEqual({ code: 0, out: "", err: "" });
  });

  test("that is slow still gets all of a large JSON", () => {
    expect(JSON.parse(piped("check --format json", "(sleep 1; cat)").out).findings).toHaveLength(
      numbers.length,
    );
  });
});
