import { type Ask, required } from "../../base/ask.js";
import { counted, visible } from "../../base/phrases.js";
import type { Repository } from "../../check/git/repository.js";
import { tagSeries } from "./tags.js";

/** The patterns for `released`. With nobody to ask it takes every series, so that no release is missed. */
export async function chooseTags(repository: Repository, ask: Ask | undefined): Promise<string[]> {
  const series = tagSeries(repository);
  const all = series.map(({ pattern }) => pattern);
  if (!ask || all.length < 2) return all;
  const question = [
    "There are several series of tags:",
    ...series.map(
      ({ pattern, count }, index) =>
        `  ${index + 1}. ${visible(pattern)} (${counted(count, "tag")})`,
    ),
    "Which are agents built from? Give their numbers, or press Enter for all.",
  ].join("\n");
  const numbersIn = (answer: string): number[] => (answer.match(/[^\s,]+/g) ?? []).map(Number);
  const chosen = numbersIn(
    await required(ask, question, "", (answer) => numbersIn(answer).every((each) => all[each - 1])),
  );
  return chosen.length === 0 ? all : all.filter((_, index) => chosen.includes(index + 1));
}
