// The syntax of the gate's data, which docs/gate-data.md describes.

/** What may stand for itself. Nothing here is special in a TypeScript or Rust string literal. */
const UNSAFE = /[^\w.~:/@+=,'*()-]+/g;

export function escaped(term: string): string {
  return term.search(UNSAFE) < 0 ? term : term.replace(UNSAFE, percentEncoded);
}

function percentEncoded(text: string): string {
  return Array.from(
    new TextEncoder().encode(text),
    (byte) => `%${byte.toString(16).toUpperCase().padStart(2, "0")}`,
  ).join("");
}

/** A line of terms, and the facts that belong to it. */
export function fact(terms: string[], under: string[] = []): string {
  const line = terms.map(escaped).join(" ");
  return under.length === 0 ? line : `${line}\n${under.join("\n")}`.replaceAll("\n", "\n  ");
}
