import { at, BIN, EXAMPLE_PROTO, ROOT } from "./folder.js";

export const page = (name) => at(ROOT).read(name).replaceAll("\r\n", "\n");

export const fenced = (name) =>
  [...page(name).matchAll(/^```(\w+)\n(.*?)^```$/gms)].map(([, language, text]) => ({
    language,
    text,
  }));

export function blocks(name, language) {
  return fenced(name).flatMap((block) => (block.language === language ? [block.text] : []));
}

/** Follows a page in a folder: applies each diff, runs each script, and expects each text. */
export function follow(name, project, files = ["capabilities.yaml", EXAMPLE_PROTO]) {
  let printed = "";
  for (const { language, text } of fenced(name)) {
    if (language === "sh")
      printed = project.must("sh", [
        "-ec",
        `capword() { "${process.execPath}" "${BIN}" "$@"; }\n${text}`,
      ]);
    if (language === "text" && !printed.includes(text))
      throw new Error(`${name} shows:\n${text}\nbut it printed:\n${printed}`);
    if (language === "diff") applyDiff(project, text, files);
  }
}

/** Makes the edit that a `diff` block shows, in the first of `files` that has its old lines. */
export function applyDiff(project, text, files) {
  const side = (skipped) =>
    text.replace(new RegExp(`^[${skipped}].*\n`, "gm"), "").replace(/^./gm, "");
  const file = files.find((each) => project.read(each).includes(side("+")));
  project.edit(file, side("+"), side("-"));
}
