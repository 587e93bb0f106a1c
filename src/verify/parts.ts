// All that a build said and did in answer to one message, as values that can be compared one by one.
import { groupBy, sameItems } from "../base/collections.js";
import type { Types } from "../contract/types.js";
import type { Turn } from "./adapter.js";
import { type Part, valuesIn } from "./replies.js";
import type { Hello } from "./results.js";
import { flow } from "./show.js";

export type Parts = Map<string, Part>;

const NUMBERS = /^["\d., -]+$/;

export function isNumbers(value: string): boolean {
  return NUMBERS.test(value);
}

/** Whether the part stands for several values, and not for one place. */
export function isSummary({ path }: Pick<Part, "path">): boolean {
  return /^(every|any) /.test(path);
}

export function isInReply({ shape }: Pick<Part, "shape">): boolean {
  return !/^(reported |printed effects$)/.test(shape);
}

/**
 * The values by path, and two kinds of summary that hold still where those do not. "every tags" has all
 * that is in a list or a map, sorted, for when their order varies. "any printed effects = x" is one
 * value of the reports or effects, for when their number varies too.
 */
export function partsOf(
  types: Types,
  type: string | undefined,
  turn: Turn,
  hellos: Hello[],
): Parts {
  const { answer, reports, effects } = turn;
  const values = withoutHellos(hellos, [
    ...(answer.kind === "reply" ? valuesIn(types, type, answer.bytes) : []),
    ...reported(reports.map((bytes) => valuesIn(types, type, bytes))),
    ...effects.map((text, index) => ({
      path: `effects[${index}]`,
      shape: "printed effects",
      steps: [],
      value: JSON.stringify(text),
    })),
  ]);
  const listed = values.filter(({ path, shape }) => path !== shape);
  const every = [...groupBy(listed, ({ shape }) => shape)].map(([shape, same]): Part => {
    const all = same.map(({ value }) => value).sort();
    return { path: `every ${shape}`, shape, steps: same[0]?.steps ?? [], value: all.join(", ") };
  });
  const any = values
    .filter((part) => !isInReply(part) && !isNumbers(part.value))
    .map((part) => ({ ...part, path: `any ${part.shape} = ${part.value}`, value: "seen" }));
  return new Map(
    [...values, ...every, ...any, ...effects.flatMap(wordsOf)].flatMap((part) =>
      part.path ? [[part.path, part]] : [],
    ),
  );
}

/** A UUID, or a word with a digit in it, such as `job7`, `1.5s` or `12:30:05`. */
const ID_OR_TIME = /[\da-f]{8}(?:-[\da-f]{4,12}){4}|(?<!\p{L})\p{L}*\d(?:[\p{L}\d]|[.,:]\d)*/giu;

/**
 * So that the time in "wiped at 12:30" does not hide "wiped". Each word is also a summary of its own,
 * for when the number of effects varies, or an id has no digit.
 */
function wordsOf(effect: string, index: number): Part[] {
  const text = effect.replace(ID_OR_TIME, "#");
  const part = { shape: "printed effects", steps: [] };
  return [
    { ...part, path: `every word of effects[${index}]`, value: JSON.stringify(text) },
    ...(text.match(/\p{L}+/gu) ?? []).map((word) => ({
      ...part,
      path: `any word of an effect = ${word}`,
      value: "seen",
    })),
  ];
}

/** Whether the "any" summaries still compare these values of a part, although its place varies. */
export function isSummarised(
  part: Pick<Part, "path" | "shape">,
  values: (string | undefined)[],
): boolean {
  return (
    !isInReply(part) &&
    !part.path.startsWith("any ") &&
    !values.some((value) => value !== undefined && isNumbers(value))
  );
}

/** `reported status[1]` is the second report that has a status, so a new kind of report moves no other. */
function reported(reports: Part[][]): Part[] {
  const counts = new Map<string, number>();
  return reports.flatMap((report) =>
    [...groupBy(report, ({ shape }) => shape.replace(/\..*/, ""))].flatMap(([field, parts]) => {
      const index = counts.get(field) ?? 0;
      counts.set(field, index + 1);
      return parts.map((part) => ({
        ...part,
        path: part.path && `reported ${field}[${index}]${part.path.slice(field.length)}`,
        shape: `reported ${part.shape}`,
      }));
    }),
  );
}

/** A build may repeat its version, or its list of words. That those differ is known already. */
function withoutHellos(hellos: Hello[], parts: Part[]): Part[] {
  const versions = hellos.map(({ version }) => flow(version));
  const wordLists = hellos.map(({ words }) => words.map(flow).sort());
  const isShared = wordLists.every((words) => sameItems(words, wordLists[0]));
  const elements = isShared ? [] : parts.filter(({ path }) => /\[\d+\]$/.test(path));
  const announcing = [...groupBy(elements, ({ shape }) => shape)].flatMap(([, list]) => {
    const values = [...new Set(list.map(({ value }) => value))].sort();
    return wordLists.some((words) => sameItems(words, values)) ? list : [];
  });
  const dropped = new Set(announcing.filter(({ steps }) => steps.length > 0));
  return parts.flatMap((part) => {
    if (dropped.has(part)) return [];
    return versions.includes(part.value) && part.steps.length > 0
      ? { ...part, value: "a build's version" }
      : part;
  });
}
