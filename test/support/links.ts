import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { marked } from "marked";
import { rendered } from "./markdown.js";

function tokensOf(text) {
  const tokens = [];
  marked.walkTokens(marked.lexer(text), (token) => tokens.push(token));
  return tokens;
}

/** As on GitHub: lower case, no punctuation but - and _, a hyphen for each space, and -1 for a repeat. */
function anchorsOf(tokens) {
  const anchors = new Set();
  for (const { raw } of tokens.filter(({ type }) => type === "heading")) {
    const title = rendered(raw).text.toLowerCase();
    const slug = title.replace(/[^\p{L}\p{M}\p{Nd}_ -]/gu, "").replaceAll(" ", "-");
    let anchor = slug;
    for (let repeat = 1; anchors.has(anchor); repeat++) anchor = `${slug}-${repeat}`;
    anchors.add(anchor);
  }
  return anchors;
}

/** The relative links, in the Markdown among `files`, that lead to none of `files` or to no heading. */
export function deadLinks(root, files) {
  const pages = new Map(
    files
      .filter((file) => file.endsWith(".md"))
      .map((file) => [file, tokensOf(readFileSync(join(root, file), "utf8"))]),
  );
  const anchors = new Map([...pages].map(([file, tokens]) => [file, anchorsOf(tokens)]));
  const leadsSomewhere = (from, href) => {
    const [path, anchor] = href.split("#").map(decodeURIComponent);
    const target = path ? posix.join(posix.dirname(from), path).replace(/\/$/, "") : from;
    if (anchor && anchors.has(target)) return anchors.get(target).has(anchor);
    return files.some((file) => file === target || file.startsWith(`${target}/`));
  };
  return [...pages].flatMap(([file, tokens]) =>
    tokens
      .filter(({ type, href }) => (type === "link" || type === "image") && !/^\w+:/.test(href))
      .filter(({ href }) => !leadsSomewhere(file, href))
      .map(({ href }) => `${file}: ${href}`),
  );
}
