import { visible } from "../base/phrases.js";
import type { Output } from "../contract/project.js";
import { goHeaderLine } from "./go/comment.js";

/** An output's `header` as a comment, with a blank line after it. */
export function headerComment({ name, header, package: goPackage }: Output): string {
  if (header === undefined) return "";
  const lines = header.trim().split("\n").map(visible);
  if (name === "markdown")
    return `<!--\n${lines.join("\n").replace(/--(!?)>/g, "--$1&gt;")}\n-->\n\n`;
  // A licence that was copied from a source file has its slashes already.
  const comments = lines
    .map((line) => line.replace(/^\/\/+ ?/, ""))
    .map((line) => `// ${goPackage === undefined ? line : goHeaderLine(line)}`.trimEnd());
  return `${comments.join("\n")}\n\n`;
}
