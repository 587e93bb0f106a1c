import {
  allEntries,
  type Contract,
  contractsIn,
  derivedConstant,
  missingUse,
} from "../model/contract.js";
import { rangeFault } from "../model/ranges.js";
import { rootsOf } from "../model/reach.js";
import { childOf, SCALARS } from "../model/types.js";
import { ownerOf } from "../model/uses.js";
import { byName, indexBy } from "../support/collections.js";
import { conflictLine, InputError, lineAt } from "../support/problems.js";
import { damagedPath } from "./damage.js";
import { isSound } from "./examples.js";
import type { Sections } from "./schema.js";
import { hasLockShape } from "./shape.js";
import { LOCK_FORMAT } from "./writer.js";

const RESTORE = "Restore the lock from git history, or name a sound one with --against.";

/** Refuses a lock that a later capword wrote, even one that is not valid JSON. */
export function refuseNewerLock(text: string, file: string): void {
  const found = /"format"\s*:\s*(\d+)/.exec(text);
  if (!found || Number(found[1]) <= LOCK_FORMAT) return;
  const message = `This lock has format ${found[1]}, which is newer than this capword reads (${LOCK_FORMAT}). Upgrade capword.`;
  throw new InputError([{ file, line: lineAt(text, found.index), message }]);
}

export function parseLock(text: string, file: string): Contract {
  const fail = (line: number, cause: string): never => {
    throw new InputError([{ file, line, message: `${cause} ${RESTORE}` }]);
  };
  const lineOf = (name: string): number => lineAt(text, text.indexOf(JSON.stringify(name)));
  refuseNewerLock(text, file);
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    const conflict = conflictLine(text);
    if (conflict) fail(conflict, "The lock has a merge conflict marker.");
    const offset = /position (\d+)/.exec(String(error))?.[1];
    fail(lineAt(text, Number(offset ?? 0)), "The lock is not valid JSON.");
  }
  if (!text.includes('"format"')) fail(1, "This is not a capword lock.");
  if (!hasLockShape(json)) {
    const path = damagedPath(json);
    const [section = "", index = ""] = path;
    const item = (json as Record<string, Record<string, { name?: unknown }>>)?.[section]?.[index];
    const where = path.length > 0 ? `at ${path.join(".")}` : "at its top level";
    return fail(
      lineOf(typeof item?.name === "string" ? item.name : section),
      `The lock is damaged ${where}.`,
    );
  }
  const contract = toContract(json);
  if (json.reverse) contract.reverse = toContract(json.reverse);
  for (const each of contractsIn(contract)) {
    const missing = danglingName(each);
    if (missing !== undefined)
      fail(lineOf(missing), `The lock refers to a part of "${missing}" that it does not hold.`);
    for (const { name, examples = [], broken = [] } of each.words.values()) {
      if (broken.some(({ range }) => rangeFault(range) !== undefined))
        fail(lineOf(name), `The lock is damaged at a broken range of ${name}.`);
      if (!examples.every((example) => isSound(each, example)))
        fail(lineOf(name), `An example of ${name} does not fit the lock's types.`);
    }
  }
  return contract;
}

function toContract(lock: Sections): Contract {
  return {
    sends: lock.sends,
    calls: lock.calls,
    receives: lock.receives,
    words: byName(
      lock.words.map((word) => {
        const name = derivedConstant(word.name);
        const { constant = { typescript: name, rust: name }, reworded = [] } = word;
        return Object.assign(word, { constant, reworded });
      }),
    ),
    harmless: lock.harmless,
    ...(lock.gone && { gone: new Map(lock.gone.map(({ release, why }) => [release, why])) }),
    agents: byName(
      lock.agents.map(({ conditional, ...agent }) => ({
        ...agent,
        ...(conditional && {
          conditional: new Map(conditional.map(({ word, condition }) => [word, condition])),
        }),
        declines: new Map(agent.declines.map(({ word, why }) => [word, why])),
      })),
    ),
    services: byName(
      lock.services.map(({ name, methods }) => ({ name, methods: byName(methods) })),
    ),
    messages: byName(
      lock.messages.map(({ name, fields, reserved = [], external }) => ({
        name,
        fields: indexBy(fields, ({ number }) => number),
        reserved,
        ...(external && { external }),
      })),
    ),
    enums: byName(
      lock.enums.map(({ name, values, reserved = [] }) => ({
        name,
        values: new Map(values.map(({ number, names }) => [number, names])),
        reserved,
      })),
    ),
  };
}

/** The check trusts every reference in a contract, so a lock with a broken one is refused. */
function danglingName(contract: Contract): string | undefined {
  const { messages, enums, services } = contract;
  const scalars = new Set<string>(SCALARS);
  const service = contract.calls.find((name) => !services.has(name));
  const root = service ?? rootsOf(contract).find(({ type }) => !messages.has(type))?.type;
  if (root !== undefined) return root;
  for (const { fields } of messages.values()) {
    for (const field of fields.values()) {
      const child = childOf(field);
      if (child !== undefined && !messages.has(child)) return child;
      const unlisted = field.holds?.find((name) => !messages.has(name));
      if (unlisted !== undefined) return unlisted;
      if (field.bits !== undefined && !enums.has(field.bits)) return field.bits;
      if (field.kind === "enum" && !enums.has(field.type)) return field.type;
      if (field.kind === "scalar" && !scalars.has(field.type)) return field.type;
    }
  }
  const announced = [...contract.words.values()].flatMap(({ announced: use }) =>
    use ? [{ entry: { use } }] : [],
  );
  for (const { entry } of [...allEntries(contract), ...announced]) {
    const broken = missingUse(contract, entry);
    if (broken) return ownerOf(broken);
  }
  return undefined;
}
