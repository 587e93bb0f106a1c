// Which changes fail the check. The rules only put them into words.

import { derived } from "../../base/collections.js";
import type { Contract } from "../../contract/contract.js";
import type { Change } from "./changes.js";
import { diff } from "./diff.js";

/** `next` is the contract that the change leads to. What is no error is a note, or nothing. */
export function isError(change: Change, next: Contract): boolean {
  switch (change.kind) {
    case "covers-grew":
    case "covers-shrank":
    case "means-changed":
      return !change.provisional;
    case "announced-already":
      return change.isFault;
    case "example-changed":
      return !change.isPermitted;
    case "word-needed":
      return !change.newPattern && next.words.get(change.word)?.tightens === undefined;
    case "shape-changed":
    case "number-taken":
      return !change.excused;
    case "field-dropped":
      return change.isNeeded;
    case "json-renamed":
      return change.isWire;
    case "unguarded":
      return change.cause !== "released";
    case "announcement-taken":
      return change.risk !== "possible";
    case "addition":
    case "announced-changed":
    case "broken-elsewhere":
    case "closed":
    case "left-behind":
    case "name-moved":
    case "name-reused":
    case "number-dropped":
    case "number-reused":
    case "opened":
    case "provisional-set":
    case "reply-required":
    case "reservation-dropped":
    case "reworded-edited":
    case "root-unsettled":
    case "shipped-with-less":
    case "word-removed":
    case "word-revived":
    case "word-taken":
      return true;
    case "announced-set":
    case "broken-added":
    case "broken-dropped":
    case "dropped-elsewhere":
    case "example-added":
    case "example-outlived":
    case "flags-refused":
    case "harmless-changed":
    case "json-dropped":
    case "list-closes":
    case "oldest-lowered":
    case "oldest-raised":
    case "renamed":
    case "retired-unannounced":
    case "reworded":
    case "root-dropped":
    case "rules-changed":
    case "service-turned":
    case "word-added":
    case "word-elsewhere":
    case "word-retired":
      return false;
  }
}

const changesFrom = derived((from: Contract) =>
  derived((to: Contract) => diff(from, to, { isForErrors: true, isInHistory: true })),
);

/** `diff`, less some notes. A history asks about the same two releases many times. */
export function changesBetween(from: Contract, to: Contract): Change[] {
  return changesFrom(from)(to);
}

export function errorsBetween(from: Contract, to: Contract): Change[] {
  return changesBetween(from, to).filter((change) => isError(change, to));
}
