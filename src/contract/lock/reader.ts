import * as z from "zod/mini";
import { conflictLine, InputError, lineAt } from "../../base/problems.js";
import {
  allEntries,
  type Contract,
  contractsIn,
  missingUse,
  sendingServices,
} from "../contract.js";
import { rangeFault } from "../ranges.js";
import { rootsOf } from "../reach.js";
import { childOf, isScalar, linksOf } from "../types.js";
import { ownerOf } from "../uses.js";
import { isSound } from "./examples.js";
import { toContract } from "./records.js";
import { LOCK_FORMAT, type Lock, lockSchema } from "./schema.js";

const RESTORE = "Restore the lock from git history, or name a sound one with --against.";

/** Refuses a lock that a later capword wrote, even one that is not valid JSON. */
export function refuseNewerLock(text: string, file: string): void {
  const found = /"format"\s*:\s*(\d+)/.exec(text);
  if (!found || Number(found[1]) <= LOCK_FORMAT) return;
  const message = `This lock has format ${found[1]}, which is newer than this capword reads (${LOCK_FORMAT}). Upgrade capword.`;
  throw new InputError([{ file, line: lineAt(text, found.index), message }]);
}

export function parseLock(text: string, file: string): Contract {
  refuseNewerLock(text, file);
  const contract = toContract(validLock(text, file));
  const fail = (name: string, cause: string): never => refuse(file, lineOf(text, name), cause);
  for (const each of contractsIn(contract)) {
    const missing = danglingName(each);
    if (missing !== undefined)
      fail(missing, `The lock refers to a part of "${missing}" that it does not hold.`);
    for (const { name, examples, broken } of each.words.values()) {
      if (broken?.some(({ range }) => rangeFault(range) !== undefined))
        fail(name, `The lock is damaged at a broken range of ${name}.`);
      if (examples?.some((example) => !isSound(each, example)))
        fail(name, `An example of ${name} does not fit the lock's types.`);
    }
  }
  return contract;
}

function refuse(file: string, line: number, cause: string): never {
  throw new InputError([{ file, line, message: `${cause} ${RESTORE}` }]);
}

function lineOf(text: string, name: string): number {
  return lineAt(text, text.indexOf(JSON.stringify(name)));
}

function validLock(text: string, file: string): Lock {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    const conflict = conflictLine(text);
    if (conflict) refuse(file, conflict, "The lock has a merge conflict marker.");
    const offset = /position (\d+)/.exec(String(error))?.[1];
    refuse(file, lineAt(text, Number(offset ?? 0)), "The lock is not valid JSON.");
  }
  if (!text.includes('"format"')) refuse(file, 1, "This is not a capword lock.");
  // zod's own copy would have its keys in another order, and so be written back differently.
  if (z.validate(lockSchema, json)) return json as Lock;
  const path = (lockSchema.safeParse(json).error?.issues[0]?.path ?? []).map(String);
  const [section = "", index = ""] = path;
  const item = (json as Record<string, Record<string, { name?: unknown }>>)?.[section]?.[index];
  const where = path.length > 0 ? `at ${path.join(".")}` : "at its top level";
  const line = lineOf(text, typeof item?.name === "string" ? item.name : section);
  return refuse(file, line, `The lock is damaged ${where}.`);
}

/** The check trusts every reference in a contract, so a lock with a broken one is refused. */
function danglingName(contract: Contract): string | undefined {
  const { messages, enums, services } = contract;
  const service = sendingServices(contract).find((name) => !services.has(name));
  const root = service ?? rootsOf(contract).find(({ type }) => !messages.has(type))?.type;
  if (root !== undefined) return root;
  for (const message of messages.values()) {
    for (const field of linksOf(message)) {
      const child = childOf(field);
      if (child !== undefined && !messages.has(child)) return child;
      const unlisted = field.holds?.find((name) => !messages.has(name));
      if (unlisted !== undefined) return unlisted;
      if (field.masks !== undefined && !messages.has(field.masks)) return field.masks;
      if (field.bits !== undefined && !enums.has(field.bits)) return field.bits;
      if (field.kind === "enum" && !enums.has(field.type)) return field.type;
      if (field.kind === "scalar" && !isScalar(field.type)) return field.type;
    }
  }
  for (const { entry } of allEntries(contract)) {
    const broken = missingUse(contract, entry);
    if (broken) return ownerOf(broken);
  }
  for (const { announced: use } of contract.words.values())
    if (use && missingUse(contract, { use })) return ownerOf(use);
  return undefined;
}
