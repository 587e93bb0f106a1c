// The promise, judged by sending every small message to an agent of every release.
// It works on trees and on its own record of the commits, and imports nothing from src/.
import {
  armsOf,
  flagsOf,
  hasMembers,
  liveWords,
  membersOf,
  nameOf,
  same,
  sameUse,
  signKey,
  spellSign,
  typeOf,
} from "./tree.js";

/** A commit and all that are behind it. A commit is `{ id, tree, parents, lock }`. */
export function ancestry(...commits) {
  const found = new Set(commits);
  for (const commit of found) for (const parent of commit.parents) found.add(parent);
  return found;
}

/** `{ name, commit }` for each tag or, where tags do not count, each new contract on main. */
export function releasesOf({ byTags, tags, branches }) {
  if (byTags && tags.length > 0) return tags;
  const contract = (commit) => commit && { ...commit.tree, place: 0, gone: 0, lock: commit.lock };
  const releases = [];
  for (let commit = branches.main; commit; commit = commit.parents[0]) {
    if (!same(contract(commit), contract(commit.parents[0])))
      releases.unshift({ name: commit.id, commit });
  }
  return releases;
}

/** The releases that are sure to be seen. One whose protos alone outran its lock must be nearest. */
function inSight(releases, behind) {
  const isNearest = (commit) =>
    behind.has(commit) &&
    !releases.some(
      (next) => behind.has(next.commit) && ancestry(...next.commit.parents).has(commit),
    );
  return releases.filter(({ commit }) => commit.lock !== "behind the protos" || isNearest(commit));
}

/** Whether one of a tree's own words is announced in a way that also gives this sign. */
const givesSign = (tree, sign) =>
  Object.values(tree.announced).some((own) =>
    sign.by === "level" ? own.by === "level" && own.number >= sign.number : same(own, sign),
  );

/** Whether `sender` takes an agent of `built` to have a word. It may send all that it declares. */
function claims(built, sender, word) {
  const sign = sender.announced[word];
  if (word in built.words) return true;
  return sign !== undefined && (givesSign(built, sign) || signKey(sign) in built.declared);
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
    const naming = entries.filter((entry) => sameUse(entry, use));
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
  else if (member && typeOf(built, message) !== typeOf(sender, message))
    found.push({
      field,
      member,
      how: `reads ${typeOf(sender, message)} as ${typeOf(built, message)}`,
    });
  else if (!needsOf(built, message))
    found.push({ field, how: "ignores the field for this command" });
  for (const word of needs) {
    if (!(word in built.words)) found.push({ how: `only seems to announce ${word}` });
    else if (built.promises[word] !== sender.promises[word])
      found.push({ word, how: `promised something else by ${word}` });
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
  const running = inSight(all, behind).filter((release) => !isGone(release));

  // An entry excuses only the line that took it, and only the type that its reviewer saw.
  const harmless = [tree, ...[...behind].map((commit) => commit.tree)]
    .flatMap((each) => Object.values(each.harmless))
    .filter((entry) => wasShown(entry.why, (seen) => typeOf(seen, entry) === typeOf(tree, entry)));

  /** A word means what it first meant, so a later release that announces it owes that much. */
  function meansAsAtFirst(word, { commit }) {
    const having = running.filter((release) => word in release.commit.tree.words);
    const before = ({ parents }) => having.filter((each) => ancestry(...parents).has(each.commit));
    return before(commit).some(
      ({ commit: first }) =>
        before(first).length === 0 && first.tree.promises[word] === tree.promises[word],
    );
  }

  function isExcused(fault, message, release) {
    if (fault.word) return meansAsAtFirst(fault.word, release);
    if (!fault.field) return false;
    const built = release.commit.tree;
    const namesIt = (entry) =>
      entry.field === fault.field &&
      (!fault.member || entry.member === fault.member) &&
      usesOf(message).some((use) => sameUse(entry, use)) &&
      allows(entry, message.arm);
    // No entry may hand agents without a live word what that word was released to keep from them.
    const isTaken = running.some(({ commit: { tree: old } }) =>
      liveWords(tree).some(
        (word) =>
          !(word in built.words) &&
          typeOf(old, fault) !== typeOf(tree, fault) &&
          old.words[word]?.some(namesIt),
      ),
    );
    if (harmless.some(namesIt) && !isTaken) return true;

    // Another line dropped the field or changed its type, and its reviewer was told of that.
    const changed = (seen) => typeOf(seen, fault) === typeOf(built, fault);
    const isNewer =
      !behind.has(release.commit) && (fault.field in built.reserved || fault.field in built.types);
    return (
      isNewer &&
      !changed(tree) &&
      history.changes.some((change) => sameUse(change, fault) && changed(change.tree))
    );
  }

  for (const message of messagesOf(tree)) {
    const needs = needsOf(tree, message);
    for (const release of needs ? running : []) {
      const built = release.commit.tree;
      if (!needs.every((word) => claims(built, tree, word))) continue;
      const fault = misreadings(built, tree, message, needs).find(
        (each) => !isExcused(each, message, release),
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

  // A release's platform will meet this tree's agents, and by then it is too late to mend them.
  const isRetired = (word) => running.some(({ commit }) => commit.tree.retired[word]);
  for (const { name, commit } of running) {
    for (const [word, sign] of Object.entries(commit.tree.announced)) {
      if (!(word in tree.words) && !isRetired(word) && givesSign(tree, sign))
        return `false claim: this line lacks ${word} of ${name}, and gives ${spellSign(sign)}`;
    }
  }

  // Only a person knows how high the level of an older agent goes.
  for (const word of liveWords(tree).filter((each) => tree.announced[each]?.by === "level")) {
    const older = running.find(({ commit }) => behind.has(commit) && !(word in commit.tree.words));
    const isNoted = history.shown.some(
      ({ text }) => text.includes("Hello.level") && text.split(/\W/).includes(word),
    );
    if (older && !isNoted)
      return `unseen bound: ${older.name} may give ${spellSign(tree.announced[word])} without ${word}`;
  }
  return undefined;
}
