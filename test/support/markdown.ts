import { marked } from "marked";

const ENTITIES = { amp: "&", lt: "<", gt: ">", quot: '"', "#39": "'", "#124": "|" };

/** What a reader sees of rendered Markdown: its tags, its text, and its tables' rows. */
export function rendered(markdown) {
  const html = marked.parse(markdown, { gfm: true }).replace(/<!--.*?-->/g, "");
  const textOf = (part) =>
    part
      .replaceAll("<br>", " ")
      .replace(/<[^>]+>/g, "")
      .replace(/&(amp|lt|gt|quot|#39|#124);/g, (_, name) => ENTITIES[name])
      .replace(/\s+/g, " ")
      .trim();
  return {
    tags: new Set([...html.matchAll(/<(\w+)/g)].map(([, tag]) => tag)),
    text: textOf(html),
    rows: [...html.matchAll(/<tr>(.*?)<\/tr>/gs)].map(([, row]) =>
      [...row.matchAll(/<t[dh]>(.*?)<\/t[dh]>/gs)].map(([, cell]) => textOf(cell)),
    ),
  };
}
