// Plays a list of steps in a real repository, and holds every verdict of capword's to the oracle.
import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import { folder } from "../folder.js";
import { completed } from "./backports.js";
import { ADDING, BREAKING, REPLACING } from "./edits.js";
import { ancestry, breach, releasesOf } from "./oracle.js";
import { fieldsOf, filesOf, firstTree, merged, partsOf, tidy, typeOf } from "./tree.js";

const EDITS = { ...ADDING, ...REPLACING, ...BREAKING };
const TAGS = ["v1.0.0", "v1.0.0rc1", "v1.0.1", "v1.1.0", "v0.9.0", "v2.0.0-rc.1", "vendor-update"];
const LOCK = "capabilities.lock";
const PARTIAL = [["--single-branch"], ["--no-tags"], ["--single-branch", "--no-tags"]];

class Fault extends Error {}

const colour = (ok) => (ok ? "green" : "red");

/**
 * Returns the `log`, the `verdicts` that stand after each step, and the first `fault`.
 * `released` is the registry's key: "v*", or anything that names main.
 */
export async function play({ library, team, released, steps }) {
  const repo = folder().init();
  const careful = team !== "reckless";
  const byTags = released === "v*";
  const commits = [];
  const resolve = (name) =>
    history.tags.find((tag) => tag.name === name)?.commit ?? commits.find(({ id }) => id === name);
  const history = { byTags, tags: [], branches: {}, shown: [], changes: [], resolve };
  const result = { log: [], verdicts: [], fault: undefined };
  let [branch, rolls, reasons, inMishap, verdict] = ["main", [], 0, false, undefined];

  const head = () => history.branches[branch];
  const log = (line) => result.log.push(line);
  const pick = (choices) => choices[(rolls.shift() ?? 0) % choices.length];
  const reason = () => `Reason ${++reasons}.`;
  const past = () => commits.map((each) => each.tree);
  const run = (command, tree, options, checkout = repo) =>
    library[command]({ cwd: checkout.sub(tree.place.folder).path, ...options });
  const noVerdict = (command) => (error) => {
    throw new Fault(`no verdict: ${command} says ${error.message}`);
  };

  /** Keeps what the reviewer of `tree` was told, and which changes of type it was about. */
  function show(text, tree, parents) {
    history.shown.push({ text, tree });
    for (const { tree: old } of parents) {
      for (const use of [...fieldsOf(old).map((field) => ({ field })), ...partsOf(old)]) {
        const name = use.member ? `m${use.field}_${use.member}` : `f${use.field}_`;
        if (typeOf(old, use) !== typeOf(tree, use) && text.includes(name))
          history.changes.push({ ...use, tree });
      }
    }
  }

  /** Runs a command as a developer or CI would, and judges its verdict. */
  async function ask(command, tree, parents) {
    const { ok, findings } = await run(command, tree).catch(noVerdict(command));
    for (const { rule, message } of findings)
      if (rule === "exception") show(message, tree, parents);
    verdict = colour(ok);
    const wrong = ok && breach(history, tree, parents);
    if (wrong) throw new Fault(`${wrong}; yet ${command} is green`);
    const isDue = ({ rule }) => inMishap || (rule === "stale" && head().lock !== "fresh");
    const alarm = findings.find((each) => each.severity === "error" && !isDue(each));
    if (careful && alarm)
      throw new Fault(`false alarm: ${command} says error[${alarm.rule}] ${alarm.message}`);
    return ok;
  }

  const check = () => ask("check", head().tree, [head()]);

  /** Puts back the last commit's lock, or damages the new one. Says what state the lock is in. */
  function spoilLock(tree, how) {
    const project = repo.sub(tree.place.folder);
    if (how === "damaged") project.write({ [LOCK]: `<<<<<<< HEAD\n${project.read(LOCK)}` });
    else project.git("checkout", "HEAD", "--", LOCK);
    if (how === "damaged" || head().lock === "damaged") return "damaged";
    let locked = head();
    while (locked.lock !== "fresh") locked = locked.parents[0];
    const [was, is] = [locked.tree, tree].map((each) => filesOf(each)["capabilities.yaml"]);
    return was === is ? "behind the protos" : "behind the registry";
  }

  /** Commits a tree. If `generate` refuses it, the lock is forced. `spoil` is "left" or "damaged". */
  async function commit(tree, what, { others = [], spoil } = {}) {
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
    const lock = spoil ? spoilLock(tree, spoil) : "fresh";
    if (spoil) log(`  but the lock is ${lock}`);
    history.branches[branch] = { id: repo.commit(what), tree, parents, lock };
    commits.push(head());
    log(`  committed as ${head().id.slice(0, 7)}`);
    return check();
  }

  function edit(name, options) {
    const tree = structuredClone(head().tree);
    const releases = releasesOf(history).map((release) => release.commit);
    const behind = ancestry(head());
    const what = EDITS[name](tree, {
      ...{ pick, reason, careful, past: past(), lastRelease: releases.at(-1).tree },
      shipped: releases.filter((each) => behind.has(each)).map((each) => each.tree),
      elsewhere: releases.filter((each) => !behind.has(each)).map((each) => each.tree),
    });
    return what && commit(tidy(tree), what, options);
  }

  /** As `merged`. A careful author then gives each backported word all that the line now has. */
  function resolved(base, ours, theirs) {
    const tree = merged(base, ours, theirs);
    return careful ? completed(tree, past()) : tree;
  }

  function startAt(start) {
    branch = `side${Object.keys(history.branches).length}`;
    repo.git("switch", "-qc", branch, start.id);
    history.branches[branch] = start;
    log(`start ${branch} at ${start.id.slice(0, 7)}`);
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
    const tree = resolved(base.tree, ours.tree, theirs.tree);
    if (squash) return commit(tree, `squash ${source}`);
    repo.git("merge", "-q", "--no-ff", "--no-commit", "-s", "ours", source);
    return commit(tree, `merge ${source}`, { others: [theirs] });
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
    /** Sets these keys of the tree's tables. */
    write({ what, tables, spoil }) {
      const tree = structuredClone(head().tree);
      for (const [name, table] of Object.entries(tables)) Object.assign(tree[name], table);
      return commit(tidy(tree), what, { spoil });
    },
    branch() {
      startAt(pick([head(), pick(commits), pick(releasesOf(history)).commit]));
      return edit("add");
    },
    hotfix: () => startAt(pick(releasesOf(history)).commit),
    backport() {
      const behind = ancestry(head());
      if (releasesOf(history).every((release) => behind.has(release.commit))) moves.hotfix();
      return edit("backport");
    },
    /** Someone commits without a sound lock, and may release that. */
    async stale() {
      const names = ["add", "add", "extend", "rename", ...(careful ? [] : ["slipIn", "widen"])];
      await edit(pick(names), { spoil: pick(["left", "left", "damaged"]) });
      if (pick([true, true, false])) await tag(head());
    },
    /** A clone that may lack releases gives the whole repository's verdict, or none. */
    async clone() {
      const [flags, { tree }, clone] = [pick(PARTIAL), head(), folder()];
      const full = await check();
      // A server's HEAD is its default branch, whichever one is cloned.
      repo.git("symbolic-ref", "HEAD", "refs/heads/main");
      clone.git("clone", "-q", ...flags, "--branch", branch, pathToFileURL(repo.path).href, ".");
      log(`clone ${branch} with ${flags.join(" ")}`);
      const { ok } = await run("check", tree, {}, clone).catch((error) =>
        error instanceof library.InputError ? {} : noVerdict("check")(error),
      );
      log(`  ${ok === undefined ? "no verdict" : colour(ok)} in the clone`);
      if (ok !== undefined && ok !== full)
        throw new Fault(`partial clone: check is ${colour(ok)}, and ${colour(full)} in a full one`);
      const generated = await run("generate", tree, {}, clone).catch(noVerdict("generate"));
      if (full && !generated.ok)
        throw new Fault(`partial clone: generate says ${generated.findings[0].message}`);
      repo.git("symbolic-ref", "HEAD", `refs/heads/${branch}`);
      clone.remove(".");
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
          resolved(parents[0].tree, head().tree, tree),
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
      if (head().lock !== "fresh") await commit(head().tree, "generate");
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
      rolls = [...(step.rolls ?? [])];
      await (moves[step.name] ?? (() => edit(step.name)))(step);
      result.verdicts.push(verdict);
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
