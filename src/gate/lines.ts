// The syntax of the gate's data, which docs/gate-data.md describes.

/** What may stand for itself. Nothing here is special in a TypeScript or Rust string literal. */
const UNSAFE = /[^\w.~:/@+=,'*()-]+/g;

function escaped(term: string | number): string {
  return String(term).replace(UNSAFE, (text) =>
    Array.from(
      new TextEncoder().encode(text),
      (byte) => `%${byte.toString(16).toUpperCase().padStart(2, "0")}`,
    ).join(""),
  );
}

/** A line of terms, and the lines that belong to it. */
export function fact(terms: (string | number)[], under: string[] = []): string[] {
  return [terms.map(escaped).join(" "), ...under.map((line) => `  ${line}`)];
}
