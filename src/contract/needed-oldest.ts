// How high `oldest` must be before what a word covered is sent without the word.
import type { Word } from "./contract.js";
import { spansOf } from "./ranges.js";
import { highest } from "./versions.js";

export interface NeededOldest {
  /** The first version from which every agent gets the word right. Absent if none is known. */
  floor?: string;
  /** A `broken` range with no upper end, which no `oldest` is above. */
  endless?: string;
}

/** It takes the word as the tree and the releases have it, so that no edit lowers the bar. */
export function neededOldest(forms: Pick<Word, "since" | "broken">[]): NeededOldest {
  const ranges = forms.flatMap(({ broken = [] }) => broken.map(({ range }) => range));
  const endless = ranges.find((range) => spansOf([range]).some(({ below }) => !below));
  if (endless !== undefined) return { endless };
  const since = highest(forms.map(({ since }) => since));
  // "1.5" ends below 1.6.0-0, and people would write 1.6.0.
  const end = spansOf(ranges).at(-1)?.below?.replace(/-0$/, "");
  return { floor: since && highest([since, end]) };
}
