import { distance } from "fastest-levenshtein";

/** The candidate that `typed` most likely meant, if one is close. */
export function nearest(typed: string, candidates: Iterable<string>): string | undefined {
  const wanted = typed.toLowerCase();
  let best: string | undefined;
  let limit = Math.max(2, Math.floor(typed.length / 3)) + 1;
  for (const candidate of candidates) {
    const lower = candidate.toLowerCase();
    // An enum value is often typed without its prefix.
    const isSuffix = wanted !== "" && lower.endsWith(`_${wanted}`);
    if (!isSuffix && Math.abs(lower.length - wanted.length) >= limit) continue;
    // Swapped letters are two edits, but a likelier slip than any other two.
    const isSwapped = lower.length === wanted.length && letters(lower) === letters(wanted);
    const cost = isSuffix ? 1 : distance(wanted, lower) - (isSwapped ? 0.5 : 0);
    if (cost < limit) [best, limit] = [candidate, cost];
  }
  return best;
}

function letters(text: string): string {
  return [...text].sort().join("");
}

/** A sentence to append to an error: the nearest candidate, or else a few of them. */
export function suggestion(typed: string, candidates: Iterable<string>): string {
  const all = [...candidates];
  const near = nearest(typed, all);
  if (near !== undefined) return ` Did you mean ${near}?`;
  return all.length > 0 ? ` Choose from ${listed(all, "and", 12)}.` : "";
}

/** "a, b and c". Past `most` items, the rest are counted. */
export function listed(items: string[], conjunction = "and", most = 8): string {
  const shown =
    items.length > most ? [...items.slice(0, most), `${items.length - most} more`] : items;
  if (shown.length < 2) return shown.join("");
  return `${shown.slice(0, -1).join(", ")} ${conjunction} ${shown.at(-1)}`;
}

/** 1,000,000. Intl would take longer to load than a small check takes to run. */
export function grouped(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** Control characters, and those that reorder or hide text. Line feeds and tabs are not here. */
const UNSEEN =
  /[^\P{Cc}\n\t]|[\p{Cs}\u00ad\u200b\u2028\u2029\u202a-\u202e\u2060\u2066-\u2069\ufeff]/gu;

export function escapeCodePoint(character: string): string {
  return `\\u{${character.codePointAt(0)?.toString(16)}}`;
}

/** Spells out characters that a terminal, compiler or reviewer would not take as text. */
export function visible(text: string): string {
  return text.replace(UNSEEN, escapeCodePoint);
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
