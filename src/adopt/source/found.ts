/** A string constant in a user's source. */
export interface FoundConstant {
  /** The objects, enums, modules or `impl`s around it, and then its name. */
  path: string[];
  /** Absent where only running the code would tell. */
  value?: string;
  /** In place of `value`, a string in a list, which has no name of its own. */
  listed?: string;
  /** Its comment, without the comment marks. */
  doc: string;
  line: number;
}

/** What a file's code, outside its comments, spells and names. */
export interface Scanned {
  strings: { value: string; line: number }[];
  identifiers: Set<string>;
  /** The lines that a `capword-ignore` comment excuses. */
  excused: Set<number>;
}

export function commentText(comment: string): string {
  const inner = comment.startsWith("/*")
    ? comment.replace(/^\/\*+|\*+\/$/g, "").replace(/^[ \t]*\* ?/gm, "")
    : comment.replace(/^\/\/[/!]? ?/, "");
  return inner.replace(/[ \t]+$/gm, "").replace(/\n$/, "");
}

/** A comment excuses its own line and, where it stands alone, the next. */
export function excusedBy(comment: string, line: number, textBefore: string): number[] {
  if (!comment.includes("capword-ignore")) return [];
  return /^[\s{]*$/.test(textBefore) ? [line, line + comment.trimEnd().split("\n").length] : [line];
}
