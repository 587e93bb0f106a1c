import { groupBy, uniqueBy } from "../../base/collections.js";
import {
  type Commit,
  listTags,
  type Repository,
  splitPatterns,
} from "../../check/git/repository.js";

/** Tags that have the same text before their version, such as agent-v1.0 and agent-v1.1. */
export interface Series {
  pattern: string;
  count: number;
}

/** Every series of tags, the longest first. */
export function tagSeries(repository: Repository): Series[] {
  const prefixes = listTags(repository, ["*"]).flatMap(
    ({ name }) => /^(.*?)\d+\.\d+/.exec(name)?.[1] ?? [],
  );
  return [...groupBy(prefixes, String)]
    .map(([prefix, all]) => ({
      // In `released`, a pattern that starts with ! would exclude.
      pattern: prefix === "" ? "[0-9]*" : `${prefix.replace(/^!/, "?")}*`,
      count: all.length,
    }))
    .sort((a, b) => b.count - a.count || (a.pattern < b.pattern ? -1 : 1));
}

/**
 * The tags in the order to replay them. Each series goes by version. The versions of two series
 * say nothing of each other, so the series are interleaved as their commits are.
 */
export function oldestFirst(repository: Repository, patterns: string[]): Commit[] {
  const { git } = repository;
  const { included, excluded } = splitPatterns(patterns);
  const series = included.map((each) =>
    listTags(repository, [each, ...excluded.map((pattern) => `!${pattern}`)]),
  );
  if (series.length === 1) return series.flat().reverse();
  const input = series.flatMap((tags) => tags.map(({ id }) => `${id}\n`)).join("");
  const newestFirst = input ? git.lines(["rev-list", "--date-order", "--stdin"], { input }) : [];
  const ages = new Map(newestFirst.map((id, age) => [id, age]));
  const aged = series.flatMap((tags) => {
    // A late hotfix such as v1.0.1 counts as no newer than v2.0, so that it stays before it.
    let age = 0;
    return tags.map((tag) => {
      age = Math.max(age, ages.get(tag.id) ?? 0);
      return { tag, age };
    });
  });
  const tags = aged.sort((a, b) => a.age - b.age).map(({ tag }) => tag);
  return uniqueBy(tags, ({ name }) => name).reverse();
}
