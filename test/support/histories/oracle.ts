// The promise, judged by sending every small message to an agent of every release.
// It works on trees and on its own record of the commits, and imports nothing from src/.
import { armsOf, flagsOf, hasMembers, liveWords, membersOf, nameOf, same } from "./tree.js";

/** A commit and all that are behind it. A commit is `{ id, tree, parents }`. */
export function ancestry(...commits) {
  const found = new Set(commits);
  for (const commit of found) for (const parent of commit.parents) found.add(parent);
  return found;
}

/** `{ name, commit }` for each tag or, where tags do not count, each new contract on main. */
export function releasesOf({ byTags, tags, branches }) {
  if (byTags && tags.length > 0) return tags;
  const contract = (commit) => commit && { ...commit.tree, place: 0, gone: 0 };
  const releases = [];
  for (let commit = branches.main; commit; commit = commit.parents[0]) {
    if (!same(contract(commit), contract(commit.parents[0])))
      releases.unshift({ name: commit.id, commit });
  }
  return releases;
}

/** Each command: alone, and with each thing that one other field can hold. */
function messagesOf(tree) {
  const settings = flagsOf(tree).flatMap((field) => {
    const type = tree.types[field];
    if (hasMembers(type)) {
      const parts = membersOf(tree, field).map((member) => ({ field, member }));
      return type === "message" ? [{ field }, ...parts] : parts;
    }
    // These can hold the very bytes of an enum's value, or of a message's flag.
    if (type === "int32" || type === "bytes") return [1, 2, 3].map((member) => ({ field, member }));
    return [{ field }];
  });
  return armsOf(tree).flatMap((arm) => [{ arm }, ...settings.map((each) => ({ arm, ...each }))]);
}

const allows = (entry, arm) => entry.with?.includes(arm) ?? true;
const isUse = (entry, use) => entry.field === use.field && entry.member === use.member;

function usesOf({ arm, field, member }) {
  return [{ field: arm }, ...(field ? [{ field }] : []), ...(member ? [{ field, member }] : [])];
}

/** The words that a message needs, or nothing if it goes to no agent. */
function needsOf(tree, message) {
  const entries = [
    ...liveWords(tree).flatMap((word) => tree.words[word].map((entry) => ({ ...entry, word }))),
    ...Object.values(tree.harmless),
  ];
  const needs = [];
  for (const use of usesOf(message)) {
    const naming = entries.filter((entry) => isUse(entry, use));
    const matching = naming.filter((entry) => allows(entry, message.arm));
    if (naming.length > 0 && matching.length === 0) return undefined;
    needs.push(...matching.flatMap((entry) => entry.word ?? []));
  }
  return needs;
}

/**
 * How an agent built from `built` goes wrong on a message of `sender`'s. It has code for just what
 * its own release would send it, and for each word as its own release words it.
 */
function misreadings(built, sender, message, needs) {
  const { arm, field, member } = message;
  const found = [];
  if (!(arm in built.types)) found.push({ field: arm, how: "does not know the command" });
  if (field && !(field in built.types)) found.push({ field, how: "drops the field" });
  else if (field && built.types[field] !== sender.types[field])
    found.push({ field, how: `reads ${sender.types[field]} as ${built.types[field]}` });
  else if (member && hasMembers(built.types[field]) && !membersOf(built, field).includes(member))
    found.push({ field, how: "does not know the member" });
  else if (!needsOf(built, message))
    found.push({ field, how: "ignores the field for this command", ofWord: true });
  for (const word of needs) {
    if (built.promises[word] !== sender.promises[word])
      found.push({ how: `promised something else by ${word}`, ofWord: true });
  }
  return found;
}

/**
 * Why `tree`, on top of `parents`, must not be green; or nothing.
 * `shown` has each exception that a check has printed, as `{ text, tree }`.
 */
export function breach(history, tree, parents) {
  const behind = ancestry(...parents);
  const wasShown = (text, inTree = () => true) =>
    history.shown.some((note) => note.text.includes(text) && inTree(note.tree));

  const all = releasesOf(history);
  const isGone = ({ name, commit }) =>
    Object.entries(tree.gone).some(([key, why]) => {
      const named = history.resolve(key.replace("..", ""));
      const holds = key.startsWith("..")
        ? ancestry(named).has(commit)
        : key === name || key === commit.id;
      return holds && wasShown(why);
    });
  const running = all.filter((release) => !isGone(release));

  // An entry excuses only the line that took it, and only the type that its reviewer saw.
  const harmless = [tree, ...[...behind].map((commit) => commit.tree)]
    .flatMap((each) => Object.values(each.harmless))
    .filter(({ why, field }) => wasShown(why, (seen) => seen.types[field] === tree.types[field]));

  function isExcused({ field, ofWord }, message, needs, { commit }) {
    const built = commit.tree;
    // No entry may hand agents without a live word what that word was released to keep from them.
    const isTaken = running.some(({ commit: { tree: old } }) =>
      liveWords(tree).some(
        (word) =>
          !(word in built.words) &&
          old.types[field] !== tree.types[field] &&
          old.words[word]?.some(
            (entry) =>
              entry.field === field &&
              usesOf(message).some((use) => isUse(entry, use)) &&
              allows(entry, message.arm),
          ),
      ),
    );
    const isHarmless = harmless.some(
      (entry) =>
        entry.field === field &&
        usesOf(message).some((use) => isUse(entry, use)) &&
        allows(entry, message.arm),
    );
    if (isHarmless && !isTaken) return true;

    // Another line dropped the field or changed its type, and its reviewer was told of that.
    const changed = (seen) => seen.types[field] === built.types[field];
    const isNewer = !behind.has(commit) && (field in built.reserved || field in built.types);
    if (
      isNewer &&
      !changed(tree) &&
      history.changes.some((c) => c.field === field && changed(c.tree))
    )
      return true;

    // A word means what it first meant, so a later release that announces it owes that much.
    const earlier = running.filter((other) => ancestry(...commit.parents).has(other.commit));
    const isFirst = (word, { commit: first }) =>
      word in first.tree.words &&
      !earlier.some(
        (other) => word in other.commit.tree.words && ancestry(...first.parents).has(other.commit),
      );
    return (
      ofWord &&
      earlier.some(
        (first) =>
          needs.some((word) => isFirst(word, first)) &&
          !misreadings(first.commit.tree, tree, message, needs).some(
            (other) => other.ofWord || (field && other.field === field),
          ),
      )
    );
  }

  for (const message of messagesOf(tree)) {
    const needs = needsOf(tree, message);
    for (const release of needs ? running : []) {
      const built = release.commit.tree;
      if (!needs.every((word) => word in built.words)) continue;
      const fault = misreadings(built, tree, message, needs).find(
        (each) => !isExcused(each, message, needs, release),
      );
      if (fault) {
        const flag = message.field ? ` with ${nameOf(tree, message.field)}` : "";
        const value = message.member ? ` = ${message.member}` : "";
        const sent = `${nameOf(tree, message.arm)}${flag}${value} (needs [${needs}])`;
        return `misread: the agent of ${release.name} is sent ${sent}, and ${fault.how}`;
      }
    }
  }
  for (const { name, commit } of running.filter((release) => behind.has(release.commit))) {
    const lost = Object.keys(commit.tree.words).find((word) => !(word in tree.words));
    if (lost) return `lost word: ${name} has ${lost}, and the registry does not`;
  }
  return undefined;
}
