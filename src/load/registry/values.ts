// What a registry's single values must be. They are apart from the schema, which is slow to load.

export const REGISTRY_FORMAT = 1;
export const WORD_NAME = /^[A-Za-z][A-Za-z0-9._:/-]{0,127}$/;

export const WORD_NAME_RULE =
  "A word starts with a letter, goes on with letters, digits and . _ : / -, and has at most 128 characters.";

const PLACEHOLDER = /^\W*$|^\W*(?:TODO|TBD|FIXME|XXX)\b|^\W*(?:todo|tbd|fixme|Todo)\W*$/;

/** Whether the text is a stand-in such as `…` or `TODO`. Words in any script are not. */
export function isPlaceholder(prose: string): boolean {
  return PLACEHOLDER.test(prose.replace(/[^\P{L}\w]|\p{Extended_Pictographic}/gu, "a"));
}

/** Each is a test that prose must pass, and what to say where it fails. */
export const PROSE_RULES: [test: (value: string) => boolean, message: string][] = [
  [(value) => !/\S/.test(value) || !isPlaceholder(value), "is a placeholder. Write the real text"],
  [
    (value) => !/^(yes|no|on|off|true|false)$/i.test(value),
    "is a sentence, not a switch. Write the reason, or leave the key out",
  ],
];

export function isProse(value: string): boolean {
  return /\S/.test(value) && PROSE_RULES.every(([test]) => test(value));
}
