import { diff, judge, load } from "../../src/api/index.js";
import { parseLock } from "../../src/contract/lock/reader.js";
import { formatLock } from "../../src/contract/lock/writer.js";
import { folder } from "./folder.js";

/**
 * The files of a small project. `words` maps a name to its `covers`, or to its keys. The proto is
 * proto3 in the package `t` unless it says otherwise, and `Cmd` is sent.
 */
export function filesOf({
  proto,
  protocol = { sends: ["Cmd"] },
  words = {},
  harmless = [],
  ...rest
}) {
  const entries = Object.entries(words).map(([name, word]) => [
    name,
    {
      means: `It does ${name}.`,
      why: "Old agents do not.",
      ...(Array.isArray(word) ? { covers: word } : word),
    },
  ]);
  const registry = {
    format: 1,
    protocol,
    words: Object.fromEntries(entries),
    harmless: harmless.map((entry) => ({
      why: "It is a hint.",
      ...(typeof entry === "string" ? { use: entry } : entry),
    })),
    ...rest,
  };
  return {
    "capabilities.yaml": JSON.stringify(registry, null, 1),
    "t.proto": /^\s*(syntax|edition)/.test(proto)
      ? proto
      : `syntax = "proto3"; package t; ${proto}`,
  };
}

export function loadFiles(files) {
  return load("capabilities.yaml", { cwd: folder(files).path });
}

export function project(spec) {
  return loadFiles(filesOf(spec));
}

/** The contract as a later check sees it: through the lock. */
export function released({ contract }) {
  return parseLock(formatLock(contract), "a.lock");
}

export function findingsBetween(before, after) {
  return judge(diff(before && released(before), after.contract), after);
}

/** An entry with a `with`. */
export const only = (use, ...commands) => ({ use, with: commands });
export const any = (use) => ({ use, with: "any" });

/** The message of the `InputError` that loading these files throws. */
export function errorOf(files) {
  try {
    loadFiles(files);
  } catch (error) {
    if (error.name === "InputError") return error.message;
    throw error;
  }
  throw new Error("The files loaded.");
}
