import { shortName } from "../model/spelling.js";
import { changeRule } from "./change-rule.js";

export const collision = changeRule({
  id: "collision",
  severity: "error",
  title: "A new word or number is already taken on another line",
  explanation: `Two places hold promises that the merge base does not: the target branch's tip, and release tags that are not behind the released commit, such as a hotfix on an old line. A word, field number or enum number that is new here must not have another meaning there.

A faithful backport passes, and so does a word that only the other side has. Tags count where \`released\` is a pattern. Only a lock at the registry's present path is read.`,

  on: {
    "word-taken": (change, { sources }) => ({
      place: sources.registry("words", change.word),
      word: change.word,
      what: `${change.word} is new here, but in ${change.where} it already ${change.meaning}.`,
      fails: "silent",
      consequence: "agents built from there announce it, and would be trusted with this meaning.",
      advice: "Give this word another name or, for a backport, copy that word exactly.",
    }),

    "number-taken": ({ type, name, number, where, meaning, free }, { contract, sources }) => ({
      place: sources.declaration(`${type}.${name}`),
      use: contract.messages.has(type) ? { kind: "field", type, field: number } : undefined,
      what: `${shortName(contract, type)}.${name} takes the number ${number}, which in ${where} is ${meaning}.`,
      fails: "silent",
      consequence: "agents built from there would read it as something else.",
      advice: `Use the next free number, ${free}, or, for a backport, copy that declaration exactly.`,
    }),
  },
});
