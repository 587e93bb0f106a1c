// Edits of a tree. Each changes its argument and says what it did, or returns nothing if it cannot.
// `author` has `pick`, `reason` (a text that is new each time), `past` (every tree so far),
// `shipped` (the released trees behind this one), `elsewhere` (the other released trees),
// `lastRelease`, and `careful`: a careful author takes no name or number that any line has used.
import { backport, guardsOf } from "./backports.js";
import {
  armsOf,
  entriesOf,
  FIRST_ARM,
  fieldsOf,
  flagsOf,
  hasMembers,
  liveWords,
  membersOf,
  partsOf,
  sameUse,
  signKey,
  spell,
  spellSign,
  typeOf,
} from "./tree.js";

const SCALARS = ["bool", "uint32", "string"];

const say = (tree, entry) => {
  const { use, with: arms } = spell(tree, entry);
  return arms ? `${use} with [${arms}]` : use;
};
const inView = (tree, author) => (author.careful ? [tree, ...author.past] : [tree]);

function firstFree(tree, author, from, isTaken) {
  let number = from;
  while (inView(tree, author).some((each) => isTaken(each, number))) number++;
  return number;
}

const freeField = (tree, author, from) =>
  firstFree(tree, author, from, (each, n) => n in each.types || n in each.reserved);

function someArms(tree, { pick }) {
  const arms = armsOf(tree);
  return pick([[pick(arms)], [pick(arms)], arms.slice(0, 2), arms.slice(-2), undefined]);
}

/** A way to announce a new word, or nothing for its name. */
function someSign(tree, author) {
  const by = author.pick([undefined, undefined, undefined, "bit", "value", "level", "level"]);
  if (!by) return undefined;
  const levelsOf = (each) => Object.values(each.announced).filter((sign) => sign.by === "level");
  const isTaken = (each, number) =>
    signKey({ by, number }) in each.declared ||
    (by === "level" && levelsOf(each).some((sign) => sign.number >= number));
  const free = firstFree(tree, author, 1, isTaken);
  if (!author.careful) return { by, number: author.pick([free, free, free + 1, 1]) };
  // A level claims every word below it, so only a line that has them all may go on counting.
  return by === "level" && levelsOf(tree).length < free - 1 ? undefined : { by, number: free };
}

function underWord(tree, author, entry) {
  const word = `w${firstFree(tree, author, 1, (each, n) => `w${n}` in each.words)}`;
  const sign = someSign(tree, author);
  tree.words[word] = [entry];
  if (sign) tree.announced[word] = sign;
  return `new word ${word}${sign ? ` (${spellSign(sign)})` : ""} covers ${say(tree, entry)}`;
}

function asHarmless(tree, author, entry) {
  tree.harmless[`${entry.field}.${entry.member}.${entry.with}`] = {
    ...entry,
    why: author.reason(),
  };
  return `${say(tree, entry)} is harmless`;
}

const named = (tree, author, entry) =>
  author.pick([underWord, underWord, underWord, asHarmless])(tree, author, entry);

/** Adds to the protocol, and returns the entry that would name the addition. */
function addition(tree, author) {
  const kind = author.pick(["bool", ...SCALARS, "enum", "message", "arm", "arm", "member"]);
  const holder = author.pick(flagsOf(tree).filter((field) => hasMembers(tree.types[field])));
  if (kind === "member" && holder) {
    const member = firstFree(tree, author, 1, (each, n) => `${holder}.${n}` in each.members);
    tree.members[`${holder}.${member}`] = { field: holder, member };
    return { field: holder, member, with: someArms(tree, author) };
  }
  const field = freeField(tree, author, kind === "arm" ? FIRST_ARM : 1);
  tree.types[field] = kind === "member" ? "enum" : kind;
  if (kind === "arm") return { field };
  if (hasMembers(tree.types[field])) tree.members[`${field}.1`] = { field, member: 1 };
  const member = tree.types[field] === "enum" ? 1 : undefined;
  return { field, member, with: someArms(tree, author) };
}

/** A word, one of its entries, and a command that no entry allows that use. */
function gap(tree, author) {
  const entries = inView(tree, author).flatMap(entriesOf);
  const isOpen = (entry, arm) =>
    !entries.some((other) => sameUse(entry, other) && (other.with?.includes(arm) ?? true));
  return author.pick(
    liveWords(tree).flatMap((word) =>
      tree.words[word].flatMap((entry) =>
        armsOf(tree)
          .filter((arm) => isOpen(entry, arm))
          .map((arm) => ({ word, entry, arm })),
      ),
    ),
  );
}

const typed = (tree, { field }) => `field ${field} is ${tree.types[field]}`;

/** What the manual allows, on any number of lines at once. */
export const ADDING = {
  add(tree, author) {
    const entry = addition(tree, author);
    return `${typed(tree, entry)}; ${named(tree, author, entry)}`;
  },
  backport,
  extend(tree, author) {
    const found = gap(tree, author);
    return found && underWord(tree, author, { ...found.entry, with: [found.arm] });
  },
  rename(tree, author) {
    const field = author.pick(fieldsOf(tree));
    tree.renamed[field] = `r${author.past.length}`;
    return `rename field ${field}`;
  },
  retire(tree, author) {
    const overlaps = (word) =>
      tree.words[word].some((entry) =>
        entriesOf(tree).some(
          (other) => other !== entry && sameUse(entry, other) && !(entry.with && other.with),
        ),
      );
    const word = author.pick(liveWords(tree).filter((each) => !overlaps(each)));
    // Only a word that has shipped can be one that every agent has.
    if (!word || (author.careful && !author.shipped.some((old) => word in old.words))) return;
    // Nor has every agent a word that keeps something from the agents of a backport.
    if (author.careful && guardsOf(author.past).includes(word)) return;
    tree.retired[word] = "Every agent has it.";
    const handed = tree.words[word].map((entry) => asHarmless(tree, author, entry));
    return [`retire ${word}`, ...handed].join("; ");
  },
  move(tree, author) {
    const folders = ["api", "proto", "services/fleet"];
    tree.place.folder = author.pick(folders.filter((each) => each !== tree.place.folder));
    return `move to ${tree.place.folder}`;
  },
};

/** What the manual allows, but leaves a line that lacks it sending what newer agents misread. */
export const REPLACING = {
  drop(tree, author) {
    const field = author.pick(flagsOf(tree));
    if (!field) return;
    delete tree.types[field];
    tree.reserved[field] = true;
    return `drop and reserve field ${field}`;
  },
  retypeUnderWord(tree, author) {
    const field = author.pick(flagsOf(tree).filter((each) => SCALARS.includes(tree.types[each])));
    if (!field) return;
    const had = inView(tree, author).map((each) => each.types[field]);
    const type = author.pick(SCALARS.filter((each) => !had.includes(each)));
    if (!type) return;
    tree.types[field] = type;
    return `${typed(tree, { field })} now; ${underWord(tree, author, { field })}`;
  },
  forget(tree, author) {
    const isSpent = ([key, entry]) =>
      !entry.with &&
      author.lastRelease?.harmless[key] &&
      !Object.values(tree.harmless).some((other) => other !== entry && sameUse(entry, other));
    const [key, entry] = author.pick(Object.entries(tree.harmless).filter(isSpent)) ?? [];
    if (!key) return;
    delete tree.harmless[key];
    return `${say(tree, entry)} is no longer listed as harmless`;
  },
};

/** What the manual forbids, once the thing is released. */
export const BREAKING = {
  widen(tree, author) {
    const found = gap(tree, author);
    if (!found) return;
    found.entry.with = [...found.entry.with, found.arm];
    return `widen ${found.word} to ${say(tree, found.entry)}`;
  },
  grow(tree, author) {
    const word = author.pick(liveWords(tree));
    if (!word) return;
    const entry = addition(tree, author);
    tree.words[word].push(entry);
    return `${typed(tree, entry)}; ${word} also covers ${say(tree, entry)}`;
  },
  slipIn(tree, author) {
    const entry = addition(tree, author);
    return `${typed(tree, entry)}; nothing names ${spell(tree, entry).use}`;
  },
  narrow(tree, author) {
    const word = author.pick(liveWords(tree));
    const entry = word && author.pick(tree.words[word]);
    if (!entry) return;
    if (entry.with?.length > 1) entry.with = entry.with.slice(1);
    else tree.words[word] = tree.words[word].filter((each) => each !== entry);
    return `narrow ${word} to {${tree.words[word].map((each) => say(tree, each))}}`;
  },
  redefine(tree, author) {
    const word = author.pick(liveWords(tree));
    if (!word) return;
    tree.promises[word] = `more ${author.past.length}`;
    return `${word} means more`;
  },
  remove(tree, author) {
    const word = author.pick(Object.keys(tree.words));
    if (!word) return;
    delete tree.words[word];
    return `delete ${word}`;
  },
  revive(tree, author) {
    const word = author.pick(Object.keys(tree.retired));
    if (!word) return;
    delete tree.retired[word];
    return `revive ${word}`;
  },
  retype(tree, author) {
    const field = author.pick(flagsOf(tree));
    if (!field) return;
    const was = tree.types[field];
    tree.types[field] =
      { enum: "int32", message: "bytes" }[was] ??
      author.pick(SCALARS.filter((type) => type !== was));
    const excuse = author.pick([asHarmless, asHarmless, underWord, () => "nothing names it"]);
    return `${typed(tree, { field })} now; ${excuse(tree, author, { field })}`;
  },
  retypePart(tree, author) {
    const part = author.pick(partsOf(tree));
    if (!part) return;
    part.type = author.pick(SCALARS.filter((type) => type !== typeOf(tree, part)));
    const entry = { field: part.field, member: part.member };
    const excuse = author.pick([asHarmless, asHarmless, underWord, () => "nothing names it"]);
    return `${spell(tree, entry).use} is ${part.type} now; ${excuse(tree, author, entry)}`;
  },
  /** Brings back a word that some commit had, with its fields, and perhaps with more. */
  bringBack(tree, author) {
    const lost = author.past.flatMap((old) =>
      liveWords(old)
        .filter((word) => !(word in tree.words))
        .map((word) => [old, word]),
    );
    const [old, word] = author.pick(lost) ?? [];
    if (!word) return;
    tree.words[word] = structuredClone(old.words[word]);
    if (old.announced[word]) tree.announced[word] = old.announced[word];
    for (const { field } of old.words[word]) {
      tree.types[field] ??= old.types[field];
      for (const member of membersOf(old, field))
        tree.members[`${field}.${member}`] ??= old.members[`${field}.${member}`];
    }
    if (author.pick([true, true, false])) tree.words[word].push(addition(tree, author));
    return `bring back ${word}, covering {${tree.words[word].map((each) => say(tree, each))}}`;
  },
};
