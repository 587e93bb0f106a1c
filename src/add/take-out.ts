// Finds the parts of one direction of the registry that name something deleted from the protos.
import { typeInUrl } from "../contract/examples.js";
import { sentRootsNamed } from "../contract/reach.js";
import type { RegistryPath } from "../contract/registry-path.js";
import type { Verdict } from "../contract/semantics/evaluate.js";
import { evaluateExample } from "../contract/semantics/examples.js";
import { ANY, childOf, jsonName } from "../contract/types.js";
import type { EntryData } from "../load/registry/entries.js";
import { resolveStep, writtenSteps } from "../load/registry/examples.js";
import type { ExampleData, StepData } from "../load/registry/schema.js";
import { valueAt } from "../load/registry/yaml.js";
import { isDeleted, type Versions, whatIsLeft } from "./deleted.js";

/** A list's items come in order. The `retiring` word is passed over, as retired ones are. */
export function partsToTakeOut(versions: Versions, retiring: string): RegistryPath[] {
  const { words, harmless, verify } = versions.registry.data;
  const inEntries = (items: (string | EntryData | undefined)[], at: RegistryPath): RegistryPath[] =>
    items.flatMap((item, index) => inEntry(versions, entryData(item), [...at, index]));
  const inExamples = (items: (ExampleData | undefined)[], at: RegistryPath, word?: string) =>
    items.flatMap((item = {}, index) =>
      inExample(versions, item, [...at, "examples", index], word),
    );
  return [
    ...Object.entries(words ?? {})
      .filter(([name, word]) => name !== retiring && word?.retired === undefined)
      .flatMap(([name, word]) => [
        ...inEntries(word?.covers ?? [], ["words", name, "covers"]),
        ...inExamples(word?.examples ?? [], ["words", name], name),
      ]),
    ...inEntries(harmless ?? [], ["harmless"]),
    ...inExamples(verify?.examples ?? [], ["verify"]),
    ...inEntries(verify?.ignore ?? [], ["verify", "ignore"]),
  ];
}

export function entryData(item: string | EntryData = {}): EntryData {
  return typeof item === "string" ? { use: item } : item;
}

function inEntry(versions: Versions, entry: EntryData, path: RegistryPath): RegistryPath[] {
  const left = whatIsLeft(versions, entry);
  if (!left) return [path];
  return (["with", "when"] as const).flatMap((key) => {
    const [was, is] = [entry[key], left[key]];
    if (!Array.isArray(was)) return [];
    if (!is) return [[...path, key]];
    return was.flatMap((item, index) => (is.includes(item ?? "") ? [] : [[...path, key, index]]));
  });
}

/** An example loses the deleted fields. It goes whole with any step's command, or if it then misfits. */
function inExample(
  versions: Versions,
  data: ExampleData,
  path: RegistryPath,
  word?: string,
): RegistryPath[] {
  const steps = writtenSteps(data, path).map((step) => inStep(versions, step.data, step.path));
  if (steps.some((step) => step?.isGone)) return [path];
  if (!steps.every((step) => step !== undefined)) return [];
  const mustNeed = word !== undefined && versions.pairing.before.words.get(word)?.covers.length;
  const isMisfit =
    steps.some(({ left }) => left?.uncovered.length) ||
    (mustNeed && !steps.some(({ left }) => left?.needs.includes(word)));
  if (isMisfit && steps.some(({ sent }) => sent.length > 0)) return [path];
  return steps.flatMap(({ sent, expected }) => [...sent, ...expected]);
}

interface StepLosses {
  /** Its command was deleted. */
  isGone: boolean;
  sent: RegistryPath[];
  expected: RegistryPath[];
  /** Of what it sends without the deleted fields. */
  left?: Verdict;
}

/** Nothing for a step that the lock's types cannot read. */
function inStep(versions: Versions, data: StepData, path: RegistryPath): StepLosses | undefined {
  const { registry, pairing } = versions;
  const { before } = pairing;
  const scope = { types: before, declared: before };
  const step = resolveStep(registry, scope, data, path);
  const [root] = sentRootsNamed(before, data.root);
  if (!step || !root) return undefined;
  const isSent = pairing.roots.some(
    ({ before: was }) => was.sent && was.type === root.type && was.method === root.method,
  );
  const send = registry.typed([...path, "send"]);
  const sent = deletedIn(versions, root.type, send, []);
  for (const { at } of sent.toReversed()) {
    const [owner, key = ""] = [valueAt(send, at.slice(0, -1)), at.at(-1)];
    if (Array.isArray(owner)) owner.splice(Number(key), 1);
    else delete (owner as Record<string, unknown>)[key];
  }
  const rest = resolveStep({ ...registry, typed: () => send }, scope, { root: data.root }, path);
  const expected = step.reply ? deletedIn(versions, step.reply, data.expect, []) : [];
  return {
    isGone: !isSent || sent.some(({ isArm }) => isArm),
    sent: sent.map(({ at }) => [...path, "send", ...at]),
    expected: expected.map(({ at }) => [...path, "expect", ...at]),
    left: rest && evaluateExample(before, rest),
  };
}

/** Where ProtoJSON of the lock's `type` sets a deleted field or enum value. */
function deletedIn(
  versions: Versions,
  type: string,
  json: unknown,
  path: RegistryPath,
): { at: RegistryPath; isArm?: boolean }[] {
  if (typeof json !== "object" || json === null) return [];
  const { pairing } = versions;
  const owner = type === ANY ? typeInUrl(String(valueAt(json, ["@type"]))) : type;
  const fields = [...(pairing.before.messages.get(owner)?.fields.values() ?? [])];
  return Object.entries(json).flatMap(([key, value]) => {
    const field = fields.find((each) => [each.name, jsonName(each)].includes(key));
    if (!field) return [];
    const use = { type: owner, field: field.number };
    if (isDeleted(pairing, { kind: "field", ...use }))
      return [{ at: [...path, key], isArm: field.oneof !== undefined }];
    const items: [RegistryPath, unknown][] = Array.isArray(value)
      ? value.map((item, index) => [[...path, key, index], item])
      : field.label === "map"
        ? Object.entries(value ?? {}).map(([name, item]) => [[...path, key, name], item])
        : [[[...path, key], value]];
    return items.flatMap(([at, item]) => {
      const child = childOf(field);
      if (child !== undefined) return deletedIn(versions, child, item, at);
      if (field.kind !== "enum") return [];
      const values = [...(pairing.before.enums.get(field.type)?.values ?? [])];
      const [number] = values.find(([, names]) => names.includes(String(item))) ?? [];
      const isLost =
        number !== undefined && isDeleted(pairing, { kind: "value", ...use, value: number });
      return isLost ? [{ at }] : [];
    });
  });
}
