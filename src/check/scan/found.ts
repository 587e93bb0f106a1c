import type { FoundString } from "../rules/bare-word.js";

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
  strings: FoundString[];
  identifiers: Set<string>;
  /** The lines that a `capword-ignore` comment excuses. */
  excused: Set<number>;
}

/** The first line of a declaration, or of a member of an object or an enum. It captures the name. */
const DECLARATION =
  /^\s*(?:(?:(?:export|declare|public|private|pub(?:\(.*?\))?)\s+)*(?:(?:const|static|readonly|let|var)\s+)+(\w+)\s*(?::[^=]+)?=|["']?([\w.-]+)["']?\s*[:=]\s*(?:["'`][^"'`]*["'`]|[A-Z][\w.]*)(?: as const)?\s*,\s*(?:\/[/*].*)?$|(?:(?:export|pub|const)\s+)*(?:enum|mod|impl|namespace)\s+(\w+)\s*\{)/;

/**
 * What these comments, with their marks, say of the constant `name` below them. Code that is
 * commented out says nothing, and a plain comment above such code is about that code.
 */
export function docFrom(comments: string[], name: string): string {
  let current: { text: string; isDoc: boolean }[] = [];
  let earlier: typeof current = [];
  let [depth, isUnfinished] = [0, false];
  for (const comment of comments) {
    const isDoc = /^\/(\*\*|\/\/)/.test(comment);
    if (isDoc) [depth, isUnfinished] = [0, false];
    for (const text of commentText(comment).split("\n")) {
      const declared = isDoc ? null : DECLARATION.exec(text);
      if (!declared && depth <= 0 && !isUnfinished) {
        if (isDoc || !/^\s*#\[.*\]$/.test(text)) current.push({ text, isDoc });
        continue;
      }
      const kept = current.filter((line) => line.isDoc || declared?.includes(name));
      if (kept.length > 0) earlier = kept;
      current = [];
      const code = text.replace(/"[^"]*"|'[^']*'|\/\/.*/g, "_");
      depth += code.split(/[{[(]/).length - code.split(/[}\])]/).length;
      isUnfinished = /[=+]$/.test(code);
    }
  }
  const joined = (lines: typeof current): string =>
    lines
      .map(({ text }) => text)
      .join("\n")
      .trim();
  return joined(current) || joined(earlier);
}

function commentText(comment: string): string {
  const inner = comment.startsWith("/*")
    ? comment.replace(/^\/\*+|(?<!\*)\*+\/$/g, "").replace(/^[ \t]*\* ?/gm, "")
    : comment.replace(/^\/\/[/!]? ?/, "");
  return inner.replace(/(?<![ \t])[ \t]+$/gm, "").replace(/\n$/, "");
}

/** A comment excuses its own line and, where it stands alone, the next. */
export function excusedBy(comment: string, line: number, textBefore: string): number[] {
  if (!comment.includes("capword-ignore")) return [];
  return /^[\s{]*$/.test(textBefore) ? [line, line + comment.trimEnd().split("\n").length] : [line];
}
