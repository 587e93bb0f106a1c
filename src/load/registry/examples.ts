// Resolves the words' examples and the `verify` key.

import { listed, suggestion } from "../../base/phrases.js";
import { type Contract, liveWords, type Word } from "../../contract/contract.js";
import {
  type Example,
  type ExampleMessage,
  type ExampleStep,
  fromSteps,
  stepsOf,
  type VerifySettings,
} from "../../contract/examples.js";
import {
  halvesAt,
  type Root,
  reachable,
  rootName,
  rootsOf,
  sentRootsNamed,
} from "../../contract/reach.js";
import type { RegistryPath } from "../../contract/registry-path.js";
import { evaluateExample } from "../../contract/semantics/examples.js";
import { describe, shortName } from "../../contract/spelling.js";
import type { Types } from "../../contract/types.js";
import { NameError } from "../../contract/use-kinds/kind.js";
import { isExternal } from "../../contract/well-known.js";
import { JsonFault, jsonToExample } from "../proto-json/index.js";
import { attempt } from "./entries.js";
import type { ExampleData, StepData } from "./schema.js";
import { resolveType, resolveUse, type Scope } from "./spelling.js";
import type { Registry } from "./validate.js";
import type { Path } from "./yaml.js";

export interface ResolvedExamples {
  verify?: VerifySettings;
  paths: Map<Example, Path>;
}

/** Gives each word of the contract its examples. `declared` has every type that was read. */
export function resolveExamples(
  registry: Registry,
  contract: Contract,
  declared: Types,
): ResolvedExamples {
  const scope = { types: contract, declared };
  const paths = new Map<Example, Path>();
  // With a word or an entry missing, sound examples would look wrong.
  const canJudge = registry.problems.length === 0;
  const resolveAll = (
    items: (ExampleData | undefined)[],
    at: RegistryPath,
    word?: Word,
  ): Example[] =>
    items.flatMap((data, index) => {
      const path = [...at, "examples", index];
      const example = data && !registry.lost(path) && resolveExample(registry, scope, data, path);
      if (!example) return [];
      const fault = canJudge ? misfit(contract, example, word) : undefined;
      if (fault) registry.reject(sendPath(data, path, fault.step), fault.message);
      paths.set(example, path);
      return [example];
    });

  const { words, verify } = registry.data;
  for (const word of liveWords(contract)) {
    const examples = resolveAll(words?.[word.name]?.examples ?? [], ["words", word.name], word);
    if (examples.length > 0) word.examples = examples;
  }
  if (!verify) return { paths };
  const ignore = (verify.ignore ?? []).flatMap((name, index) =>
    name
      ? (attempt(registry, ["verify", "ignore", index], () => replyField(scope, name)) ?? [])
      : [],
  );
  return { paths, verify: { examples: resolveAll(verify.examples ?? [], ["verify"]), ignore } };
}

type ContractScope = Scope & { types: Contract };

/** An example's steps as they are written. A plain example is its own step. */
export function writtenSteps(
  data: ExampleData,
  path: RegistryPath,
): { data: StepData; path: RegistryPath }[] {
  if (!data.steps) return [{ data, path }];
  return data.steps.map((step = {}, index) => ({ data: step, path: [...path, "steps", index] }));
}

/** Where a step's message is written or, with no step, all of the example's messages. */
function sendPath(data: ExampleData, path: Path, step: number | undefined): Path {
  if (!data.steps) return [...path, "send"];
  return step === undefined ? [...path, "steps"] : [...path, "steps", step, "send"];
}

function resolveExample(
  registry: Registry,
  scope: ContractScope,
  data: ExampleData,
  path: RegistryPath,
): Example | undefined {
  if (!data.steps && !data.send) {
    registry.reject(path, 'This example has no "send" or "steps". It needs one of them.');
    return undefined;
  }
  const beside = data.steps ? Object.keys(data).filter((key) => key !== "steps") : [];
  for (const key of beside)
    registry.reject([...path, key], `"${key}" cannot stand beside "steps". Move it into a step.`);
  const steps = writtenSteps(data, path).map((step) =>
    resolveStep(registry, scope, step.data, step.path),
  );
  const isSound = beside.length === 0 && steps.every((step) => step !== undefined);
  return isSound ? fromSteps(steps) : undefined;
}

export function resolveStep(
  registry: Registry,
  scope: ContractScope,
  data: StepData,
  path: Path,
): ExampleStep | undefined {
  const { types } = scope;
  const read = (key: "send" | "expect", type: string): ExampleMessage | undefined => {
    try {
      return jsonToExample(
        types,
        type,
        registry.typed([...path, key]),
        (opaque, hasContents, at) => {
          if (key === "expect" && isExternal(types, opaque))
            throw new JsonFault(
              at,
              `${opaque} is external, so capword cannot read it in a reply. Leave it out.`,
            );
          if (hasContents)
            throw new JsonFault(
              at,
              `capword does not know the fields of ${opaque}, so an example cannot set them.`,
            );
        },
      );
    } catch (error) {
      if (!(error instanceof JsonFault)) throw error;
      registry.reject([...path, key, ...error.path], error.message);
      return undefined;
    }
  };
  const root = attempt(registry, [...path, "root"], () => rootOf(types, data.root));
  if (!root) return undefined;
  const send = read("send", root.type);
  const reply = attempt(registry, [...path, data.reply ? "reply" : "expect"], () =>
    replyOf(scope, root, data),
  );
  const expect = reply && data.expect ? read("expect", reply) : undefined;
  const effects = [...new Set(data.effects?.flatMap((effect) => effect?.trim() ?? []))].sort();
  return (
    send && {
      root: rootName(root),
      send,
      ...(reply && { reply }),
      ...(expect && { expect }),
      ...(effects.length > 0 && { effects }),
    }
  );
}

function rootOf(contract: Contract, wanted: string | undefined): Root {
  const found = sentRootsNamed(contract, wanted);
  if (found[0] && found.length === 1) return found[0];
  if (found.length > 1)
    throw new NameError(
      `Say what this example sends, with "root": ${listed(found.map(rootName), "or", 5)}.`,
    );
  const all = sentRootsNamed(contract, undefined).map(rootName);
  if (all.length === 0)
    throw new NameError('An example needs "sends" or "calls" under "protocol".');
  const short = all.map((name) => name.replace(/^.*\./, "").replace("/", "."));
  throw new NameError(
    `The platform sends no message or method "${wanted}".${suggestion(wanted ?? "", short)}`,
  );
}

function replyOf(scope: ContractScope, root: Root, data: StepData): string | undefined {
  const { types } = scope;
  const [service = ""] = root.method?.split("/") ?? [];
  const choices = root.method
    ? [halvesAt(types, root.method)?.received ?? ""].filter((type) => types.messages.has(type))
    : types.receives.filter((name) => types.messages.has(name));
  const names = listed(
    choices.map((type) => shortName(types, type)),
    "or",
    5,
  );
  if (choices.length === 0 && (data.expect || data.reply))
    throw new NameError(
      `The reply has no type here. List ${root.method ? shortName(types, service) : "it"} under protocol.receives.`,
    );
  if (data.reply !== undefined) {
    const type = resolveType(scope, data.reply);
    if (choices.includes(type)) return type;
    throw new NameError(`${data.reply} is not a reply to ${rootName(root)}. Write ${names}.`);
  }
  if (choices.length > 1 && data.expect)
    throw new NameError(`Say what comes back, with "reply": ${names}.`);
  return choices.length === 1 ? choices[0] : undefined;
}

/** Why the example does not belong under this word, or under `verify` where there is no word. */
function misfit(
  contract: Contract,
  example: Example,
  word: Word | undefined,
): { message: string; step?: number } | undefined {
  const subject = example.earlier ? "step" : "example";
  for (const [step, each] of stepsOf<ExampleStep>(example).entries()) {
    const { needs, uncovered } = evaluateExample(contract, each);
    if (uncovered.length > 0) {
      const message = `The gate would send this ${subject} to no agent: no entry allows ${listed(uncovered, "or", 3)} in it. Change the ${subject}, or cover that use.`;
      return { message, step };
    }
    if (!word && needs.length > 0) {
      const message = `This ${subject} needs ${listed(needs)}. Move ${example.earlier ? "its example" : "it"} to that word's "examples".`;
      return { message, step };
    }
  }
  const { needs } = evaluateExample(contract, example);
  if (!word || word.covers.length === 0 || needs.includes(word.name)) return undefined;
  const uses = listed(
    word.covers.map((entry) => describe(contract, entry, 3)),
    "or",
    3,
  );
  return {
    message: `This example does not need ${word.name}, so it says nothing about the word. Make it send ${uses}, or move it to ${needs.length > 0 ? listed(needs, "or") : "verify.examples"}.`,
  };
}

function replyField(scope: ContractScope, name: string): VerifySettings["ignore"][number] {
  const use = resolveUse(scope, name);
  if (use.kind !== "field") throw new NameError(`${name} is not a field. Write Type.field.`);
  const { types } = scope;
  const replies = rootsOf(types).flatMap((root) => {
    if (!root.sent) return [root.type];
    const reply = halvesAt(types, root.method)?.received ?? "";
    return types.messages.has(reply) ? [reply] : [];
  });
  if (!reachable(types, replies).has(use.type))
    throw new NameError(`No reply holds ${name}, so there is nothing to ignore.`);
  return { type: use.type, field: use.field };
}
