import { groupBy } from "../../base/collections.js";

/** A keyword, and the enum's own constants, which a variant would hide. */
const TAKEN = new Set(["Self", "ALL", "REVERSE"]);

const SEPARATORS: Record<string, string> = {
  ".": "dot",
  "-": "dash",
  _: "line",
  ":": "colon",
  "/": "slash",
};

function upperCamel(word: string): string {
  return word
    .split(/[^A-Za-z\d]/)
    .map((part) => (/[a-z]/.test(part) ? part : part.toLowerCase()))
    .map((part) => part.charAt(0).toUpperCase() + part.slice(1))
    .join("");
}

/** No two words share one, and its last character keeps it from every name in camel case. */
function spelledOut(word: string): string {
  return `${word.replace(/[^A-Za-z\d]/g, (separator) => `_${SEPARATORS[separator]}_`)}_`;
}

/** A word's or root's variant: `vm.stop` is `VmStop`. Those that would share one are spelled out. */
export function variantsOf(words: string[]): { name: string; variant: string }[] {
  const sharing = groupBy(words, upperCamel);
  return words.map((name) => {
    const variant = upperCamel(name);
    const isName = /^[A-Z]/.test(variant) && !TAKEN.has(variant);
    const isFree = isName && sharing.get(variant)?.length === 1;
    return { name, variant: isFree ? variant : spelledOut(name) };
  });
}
