// Plays a list of steps in a real repository, and holds every verdict of capword's to the oracle.
import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import fc from "fast-check";
import { folder } from "../folder.js";
import { ADDING, BREAKING, REPLACING } from "./edits.js";
import { ancestry, breach, releasesOf } from "./oracle.js";
import { fieldsOf, filesOf, firstTree, merged, tidy } from "./tree.js";

const EDITS = { ...ADDING, ...REPLACING, ...BREAKING };
const TAGS = ["v1.0.0", "v1.0.0rc1", "v1.0.1", "v1.1.0", "v0.9.0", "v2.0.0-rc.1", "vendor-update"];

const LINES = { branch: 4, switch: 3, merge: 3, squash: 1, rebase: 2 };
const ADDS = { add: 6, extend: 1, rename: 1, retire: 2, move: 1 };
const REPLACES = { drop: 1, retypeUnderWord: 1, forget: 1 };
const BREAKS = Object.fromEntries(Object.keys(BREAKING).map((name) => [name, 1]));

/** How often each kind of team takes each step. All but the reckless one must stay green. */
const TEAMS = {
  "one line": { ...ADDS, ...REPLACES, forget: 3, mishap: 1, tag: 6 },
  "many lines": { ...ADDS, ...LINES, tag: 6, tagEarlier: 1 },
  reckless: {
    ...{ ...ADDS, ...REPLACES, ...BREAKS, ...LINES },
    ...{ widen: 2, retype: 2, bringBack: 3, revert: 5, gone: 2, tag: 10, tagEarlier: 1 },
  },
};

/** A step makes its choices by its `rolls`, so it still means something if others are left out. */
export function scripts(team) {
  const step = fc.record({
    name: fc.oneof(
      ...Object.entries(TEAMS[team]).map(([name, weight]) => ({
        arbitrary: fc.constant(name),
        weight,
      })),
    ),
    rolls: fc.array(fc.nat(5039), { minLength: 12, maxLength: 12 }),
  });
  return fc.noBias(fc.array(step, { minLength: 10, maxLength: 20 }));
}

class Fault extends Error {}

/** Returns the `log`, the counts of `green` and `red` verdicts, and the first `fault`. */
export async function play({ library, team, byTags, steps }) {
  const repo = folder().init();
  const careful = team !== "reckless";
  const released = byTags ? "v*" : { branch: "main", history: true };
  const commits = [];
  const resolve = (name) =>
    history.tags.find((tag) => tag.name === name)?.commit ?? commits.find(({ id }) => id === name);
  const history = { byTags, tags: [], branches: {}, shown: [], changes: [], resolve };
  const result = { log: [], green: 0, red: 0, fault: undefined };
  let [branch, rolls, reasons, inMishap] = ["main", [], 0, false];

  const head = () => history.branches[branch];
  const log = (line) => result.log.push(line);
  const pick = (choices) => choices[(rolls.shift() ?? 0) % choices.length];
  const reason = () => `Reason ${++reasons}.`;
  const run = (command, tree, options) =>
    library[command]({ cwd: repo.sub(tree.place.folder).path, ...options });

  /** Runs a command as a developer or CI would, and judges its verdict. */
  async function ask(command, tree, parents) {
    const { ok, findings } = await run(command, tree).catch((error) => {
      throw new Fault(`no verdict: ${command} says ${error.message}`);
    });
    for (const { message: text } of findings.filter(({ rule }) => rule === "exception")) {
      history.shown.push({ text, tree });
      for (const field of parents.flatMap((parent) => fieldsOf(parent.tree))) {
        const isChanged = parents.some((parent) => parent.tree.types[field] !== tree.types[field]);
        if (isChanged && text.includes(`f${field}_`)) history.changes.push({ field, tree });
      }
    }
    result[ok ? "green" : "red"]++;
    const wrong = ok && breach(history, tree, parents);
    if (wrong) throw new Fault(`${wrong}; yet ${command} is green`);
    if (!ok && careful && !inMishap) {
      const { rule, message } = findings.find(({ severity }) => severity === "error");
      throw new Fault(`false alarm: ${command} says error[${rule}] ${message}`);
    }
    return ok;
  }

  const check = () => ask("check", head().tree, [head()]);

  /** Commits a tree. If `generate` refuses it, the lock is forced. */
  async function commit(tree, what, others = []) {
    const parents = head() ? [head(), ...others] : [];
    const [from, to] = [head()?.tree.place.folder, tree.place.folder];
    if (from && from !== to) {
      mkdirSync(dirname(repo.sub(to).path), { recursive: true });
      repo.git("mv", from, to);
    }
    repo.sub(to).write(filesOf(tree, released));
    log(`${branch}: ${what}`);
    if (!(await ask("generate", tree, parents))) {
      const forced = await run("generate", tree, { against: "none" });
      if (!forced.ok) throw new Fault(`no lock: ${forced.findings[0].message}`);
      log("  red, so the lock is forced");
    }
    history.branches[branch] = { id: repo.commit(what), tree, parents };
    commits.push(head());
    log(`  committed as ${head().id.slice(0, 7)}`);
    return check();
  }

  function edit(name) {
    const tree = structuredClone(head().tree);
    const past = commits.map((each) => each.tree);
    const lastRelease = releasesOf(history).at(-1).commit.tree;
    const shipped = releasesOf(history)
      .filter((release) => ancestry(head()).has(release.commit))
      .map((release) => release.commit.tree);
    const what = EDITS[name](tree, { pick, reason, past, shipped, lastRelease, careful });
    return what && commit(tidy(tree), what);
  }

  function tag(target) {
    if (!byTags) return;
    const free = TAGS.filter((name) => !resolve(name));
    const name = pick(free) ?? `v0.1.${history.tags.length}`;
    repo.git("tag", ...pick([[], ["-m", "Release"]]), name, target.id);
    history.tags.push({ name, commit: target });
    log(`tag ${name} at ${target.id.slice(0, 7)}`);
    return check();
  }

  function switchTo(name) {
    if (name === branch) return;
    repo.git("switch", "-q", name);
    branch = name;
  }

  const otherBranch = () => pick(Object.keys(history.branches).filter((name) => name !== branch));
  const baseOf = (a, b) => commits.findLast((c) => ancestry(a).has(c) && ancestry(b).has(c));

  /** Most often lands this branch on main. Conflicts are resolved on the trees, and generated. */
  async function join(squash) {
    const lands = branch !== "main" && pick([true, true, false]);
    const source = lands ? branch : otherBranch();
    if (!source) return;
    if (lands) switchTo("main");
    const [ours, theirs] = [head(), history.branches[source]];
    const base = baseOf(ours, theirs);
    if (base === theirs) return;
    if (base === ours && !squash && pick([true, false])) {
      repo.git("merge", "-q", "--ff-only", source);
      history.branches[branch] = theirs;
      log(`${branch}: fast-forward to ${source}`);
      return check();
    }
    const tree = merged(base.tree, ours.tree, theirs.tree);
    if (squash) return commit(tree, `squash ${source}`);
    repo.git("merge", "-q", "--no-ff", "--no-commit", "-s", "ours", source);
    return commit(tree, `merge ${source}`, [theirs]);
  }

  const undo = (target) =>
    commit(
      merged(target.tree, head().tree, target.parents[0].tree),
      `revert ${target.id.slice(0, 7)}`,
    );

  const moves = {
    tag: () => tag(head()),
    tagEarlier: () => tag(pick(commits)),
    merge: () => join(false),
    squash: () => join(true),
    branch() {
      const start = pick([head(), pick(commits), pick(releasesOf(history)).commit]);
      branch = `side${Object.keys(history.branches).length}`;
      repo.git("switch", "-qc", branch, start.id);
      history.branches[branch] = start;
      log(`start ${branch} at ${start.id.slice(0, 7)}`);
      return edit("add");
    },
    switch() {
      switchTo(otherBranch() ?? branch);
      log(`switch to ${branch}`);
      return check();
    },
    async rebase() {
      const [tip, onto] = [head(), history.branches.main];
      const own = commits.filter((each) => ancestry(tip).has(each) && !ancestry(onto).has(each));
      // As in git, a rebase drops merges, and so would drop what was mended in them.
      if (own.length === 0 || ancestry(tip).has(onto) || own.some((c) => c.parents[1])) return;
      repo.git("reset", "-q", "--hard", "main");
      history.branches[branch] = onto;
      for (const { id, tree, parents } of own)
        await commit(
          merged(parents[0].tree, head().tree, tree),
          `rebase ${id.slice(0, 7)} on main`,
        );
    },
    revert() {
      const behind = ancestry(head());
      const target = pick(commits.filter((c) => behind.has(c) && c.parents[0]).slice(-3));
      return target && undo(target);
    },
    gone() {
      const key = pick(["", "", ".."]) + pick(releasesOf(history)).name;
      const { tree } = head();
      return commit({ ...tree, gone: { ...tree.gone, [key]: reason() } }, `${key} is gone`);
    },
    /** A widening is forced in and released. It must stay red, and its revert must pass. */
    async mishap() {
      if (history.tags.at(-1)?.commit !== head()) await tag(head());
      const before = head();
      inMishap = true;
      await edit("widen");
      const forced = head();
      if (forced !== before) {
        await tag(forced);
        await commit(forced.tree, "change nothing");
      }
      inMishap = false;
      if (forced !== before) await undo(forced);
    },
  };

  try {
    await commit(firstTree(), "adopt");
    for (const step of steps) {
      rolls = [...step.rolls];
      await (moves[step.name] ?? (() => edit(step.name)))();
    }
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    result.fault = error.message;
  }
  repo.remove(".");
  return result;
}

/** Leaves out every step that a fault of the same kind does not need, and tells what is left. */
export async function reduced(script, failure) {
  const kind = ({ fault }) => fault?.split(":")[0];
  let [{ steps }, best, shrank] = [script, failure, true];
  while (shrank) {
    shrank = false;
    for (let index = steps.length - 1; index >= 0; index--) {
      const fewer = steps.toSpliced(index, 1);
      const outcome = await play({ ...script, steps: fewer });
      if (kind(outcome) === kind(failure)) [steps, best, shrank] = [fewer, outcome, true];
    }
  }
  return [...best.log, best.fault].join("\n");
}
