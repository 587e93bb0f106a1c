// What one release did to the words of another: `capword diff --against TAG --to TAG`.

import { InputError } from "../base/problems.js";
import { findNamed } from "../check/git/released.js";
import {
  available,
  type CompareOptions,
  openProject,
  releasedContract,
  requireReleased,
} from "../check/open.js";
import { blocks } from "../check/report/text.js";
import type { Contract, Word } from "../contract/contract.js";
import { markdownCode as code, markdownText } from "../emit/markdown/syntax.js";

interface Item {
  word: string;
  /** What it means, or why it is retired or broken. */
  text: string;
  range?: string;
  reverse?: true;
}

export interface ReleaseNotes {
  against: string;
  to: string;
  added: Item[];
  retired: Item[];
  broken: Item[];
  removed: Item[];
}

export function releaseNotes(to: string, options: CompareOptions): ReleaseNotes {
  if (options.against === undefined)
    throw new InputError(`--to ${to} needs --against, to name the release before it.`);
  const project = openProject(options);
  const [earlier, later] = [
    requireReleased(project, options.against),
    available(findNamed(project, to, "--to")),
  ];
  const [before, after] = [releasedContract(earlier), releasedContract(later)];
  if (!after) throw new InputError(`--to ${to}: it has no lock, so it has no words to list.`);

  const notes: ReleaseNotes = {
    ...{ against: earlier.label, to: later.label },
    ...{ added: [], retired: [], broken: [], removed: [] },
  };
  const compare = (from?: Contract, next?: Contract, reverse?: true): void => {
    const item = ({ name }: Word, text: string): Item => ({ word: name, text, reverse });
    for (const word of next?.words.values() ?? []) {
      const was = from?.words.get(word.name);
      if (!was && !word.retired) notes.added.push(item(word, word.means));
      if (word.retired && !was?.retired) notes.retired.push(item(word, word.retired));
      for (const { range, why } of word.broken ?? [])
        if (!was?.broken?.some((each) => each.range === range))
          notes.broken.push({ ...item(word, why), range });
    }
    for (const word of from?.words.values() ?? [])
      if (!next?.words.has(word.name)) notes.removed.push(item(word, word.means));
  };
  compare(before, after);
  compare(before?.reverse, after.reverse, true);
  return notes;
}

export function notesMarkdown({ added, retired, broken, removed }: ReleaseNotes): string {
  const line = ({ word, text, range, reverse }: Item): string =>
    `- ${code(word)}${reverse ? " (announced by the platform)" : ""}${range ? ` in ${code(range)}` : ""}: ${markdownText(text)}`;
  const sections = Object.entries({
    "New words": added,
    "Retired words": retired,
    "Broken words": broken,
    "Removed words": removed,
  }).flatMap(([title, items]) =>
    items.length > 0 ? [`### ${title}`, items.map(line).join("\n")] : [],
  );
  return blocks(sections.length > 0 ? sections : ["No word was added, retired or called broken."]);
}
