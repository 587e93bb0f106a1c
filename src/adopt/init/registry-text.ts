// What the template for a new registry is given. Every value is YAML already.
import template from "../../../templates/registry.yaml.hbs";
import { known } from "../../base/collections.js";
import { yamlLines } from "../../check/report/fix.js";
import { entryValue, qualify } from "../../check/rules/fixes.js";
import { type Contract, LANGUAGES } from "../../contract/contract.js";
import type { Entry } from "../../contract/entries.js";
import { PLACEHOLDER } from "../../contract/fixes.js";
import { sentTypes } from "../../contract/reach.js";
import { isFlag, severalCommands } from "../../contract/semantics/travels-with.js";
import { spellShort } from "../../contract/spelling.js";
import { constantKey } from "../../contract/twins.js";
import { type Use, useKey } from "../../contract/uses.js";
import { yamlScalar } from "../../load/registry/splice.js";
import type { Arrival } from "../audit/arrivals.js";
import { snakeCase } from "./bit-words.js";
import type { Proposal } from "./contents.js";
import type { ImportedWord } from "./imports.js";
import type { ProtocolDraft } from "./protocol.js";

export interface RegistryDraft {
  released?: string[];
  branch?: string;
  protocol?: ProtocolDraft;
  /** The path of each output. */
  outputs?: Record<string, string>;
  words: ImportedWord[];
  /** The protocol's contract, for the flags that it has. */
  contract?: Contract;
  /** By `useKey`, the flags that some release lacks. */
  arrivals?: Map<string, Arrival>;
}

/** Fields that every command reads. A `with` list on one would shut out each later command. */
const ENVELOPE =
  /(^|_)(id|uid|uuid|guid|nonce|seq|seqno|sequence|timestamp|at|deadline|traceparent|tracestate|metadata|meta|headers?|context|auth|token|signature|version|tenant|namespace)$|^(trace|span|correlation|idempotency|seq|sequence|reply)(_|$)/;

/** The flags that can already travel with several arms of a `oneof`. */
function flagsBesideOneofs(contract: Contract): Use[] {
  return [...sentTypes(contract)]
    .flatMap((type) =>
      [...known(contract.messages, type).fields.values()]
        .filter(
          (field) =>
            field.type === "bool" ||
            contract.enums.has(field.type) ||
            !ENVELOPE.test(snakeCase(field.name)),
        )
        .map(({ number }): Use => ({ kind: "field", type, field: number })),
    )
    .filter((use) => isFlag(contract, use) && severalCommands(contract, use)?.kind === "arms");
}

/** Those flags as entries, each with every command that it can travel with. */
export function flagEntries(contract: Contract): Entry[] {
  return flagsBesideOneofs(contract).flatMap((use) => qualify(contract, { use }));
}

/** A sentence for each entry that some release lacks. */
export function lateFlags(
  contract: Contract,
  arrivals?: Map<string, Arrival>,
): { entry: Entry; history: string }[] {
  return flagEntries(contract).flatMap((entry) => {
    const arrival = arrivals?.get(useKey(entry.use));
    if (!arrival) return [];
    const { lacking, having, isExact } = arrival;
    const when =
      having === undefined
        ? `is newer than ${lacking}, which lacks it`
        : `was added ${isExact ? "in" : "by"} ${having}, and ${lacking} lacks it`;
    return [{ entry, history: `${spellShort(contract, entry.use)} ${when}.` }];
  });
}

function scalar(text: string): string {
  return /^[A-Za-z.][\w./=-]*(::\w+)*$/.test(text) ? yamlScalar(text, 0) : JSON.stringify(text);
}

/** A line for each item, so that two branches that each add one seldom conflict. */
function list(items: string[] | undefined, margin = "    "): string | undefined {
  return items?.map((item) => `\n${margin}- ${scalar(item)}`).join("");
}

/** The lines under `protocol.bits` or `protocol.embedded`. Nothing where there are none. */
function declarations(
  { contents }: ProtocolDraft,
  key: Proposal["key"],
): { certain: string[]; guessed: string[] } | undefined {
  const own = contents.filter((each) => each.key === key);
  const lines = (isCertain: boolean): string[] =>
    own
      .filter((each) => each.isCertain === isCertain)
      .map(({ type, field, holds }) => {
        const value = key === "bits" ? yamlScalar(holds.join(), 0) : `[${holds.join(", ")}]`;
        return `${type}.${field}: ${value}`;
      });
  return own.length > 0 ? { certain: lines(true), guessed: lines(false) } : undefined;
}

function constantText(word: Pick<ImportedWord, "name" | "constant">): string | undefined {
  const key = constantKey(word);
  if (typeof key !== "object") return key && yamlScalar(key, 0);
  const names = Object.entries(key).map(
    ([language, name]) => `${language}: ${yamlScalar(name, 0)}`,
  );
  return `{ ${names.join(", ")} }`;
}

export function registryText({
  released = [],
  branch,
  protocol,
  outputs = {},
  words,
  contract,
  arrivals,
}: RegistryDraft): string {
  const entries = contract
    ? flagEntries(contract).filter(({ use }) => !arrivals?.has(useKey(use)))
    : [];
  return template({
    branch:
      branch && (/^[a-z][\w./-]*$/i.test(branch) ? yamlScalar(branch, 0) : JSON.stringify(branch)),
    released:
      released.length > 1
        ? list(released.toSorted(), "  ")
        : released[0] && ` ${yamlScalar(released[0], 0)}`,
    protocol: protocol && {
      // The order of import roots decides which file an import is.
      include: list(protocol.include),
      files: list(protocol.files),
      sends: list(protocol.sends.toSorted()),
      calls: list(protocol.calls.toSorted()),
      serves: list(protocol.serves?.toSorted()),
      receives: list(protocol.receives.toSorted()),
      undecided: protocol.undecided,
      external: list(protocol.external.toSorted()),
      unwatched: protocol.unwatched,
      bits: declarations(protocol, "bits"),
      embedded: declarations(protocol, "embedded"),
    },
    reverse: list(protocol?.reverse?.toSorted(), "#     "),
    outputs: Object.entries(outputs).map(([output, path]) => `${output}: ${scalar(path)}`),
    words: words
      .toSorted((a, b) => (a.name < b.name ? -1 : 1))
      .map(({ name, since, announced, means, why, constant, aliases }) => {
        const perLanguage = LANGUAGES.flatMap((language) =>
          aliases[language].length > 0
            ? [`${language}: [${aliases[language].map(scalar).join(", ")}]`]
            : [],
        );
        return {
          name: yamlScalar(name, 0),
          since: since && yamlScalar(since, 0),
          announced: announced && yamlScalar(announced, 0),
          means: yamlScalar(means, 4),
          why: yamlScalar(why, 4),
          constant: constantText({ name, constant }),
          aliases: perLanguage.length > 0 && `{ ${perLanguage.join(", ")} }`,
        };
      }),
    hasFlags: contract !== undefined && flagEntries(contract).length > 0,
    late: contract
      ? lateFlags(contract, arrivals).map(({ entry, history }) => ({
          history,
          lines: yamlLines([entryValue(contract, entry, PLACEHOLDER)]),
        }))
      : [],
    flags: entries.flatMap((entry) =>
      contract
        ? yamlLines([
            entryValue(contract, entry, "Every agent in the field handles it with these commands."),
          ])
        : [],
    ),
  });
}
