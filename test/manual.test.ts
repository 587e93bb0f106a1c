// The manual's links and its length. cli/install.test.ts follows the links in the tarball.
import { join } from "node:path";
import { expect, test } from "vitest";
import { page } from "./support/docs.js";
import { at, folder, ROOT } from "./support/folder.js";
import { deadLinks } from "./support/links.js";

// A git folder of its own, so that this works in a copy that is no clone.
const files = at(ROOT)
  .git(
    ...["--git-dir", join(folder().init().path, ".git"), "--work-tree", ROOT],
    ...["ls-files", "--others", "--exclude-standard"],
  )
  .split("\n")
  .filter(Boolean);

test("a link is dead if its file or its heading is missing, by GitHub's rules", () => {
  const pages = {
    "a.md": "# `with`, and so_on: why?\n## Twice\n## Twice\n```sh\n# Code\n[no](link.md)\n```\n",
    "docs/b.md": `[1](../a.md#with-and-so_on-why) [2](../a.md#twice-1) [3](../docs/) [4](https://example.com)
[5](../a.md#twice-2) [6](../a.md#code) [7](../A.md) [8](#twice) ![9](c.png) [10][far]

[far]: ../../a.md`,
  };
  const dead = ["../a.md#twice-2", "../a.md#code", "../A.md", "#twice", "c.png", "../../a.md"];
  expect(deadLinks(folder(pages).path, Object.keys(pages))).toEqual(
    dead.map((href) => `docs/b.md: ${href}`),
  );
});

test("every link in the repository's Markdown leads somewhere", () => {
  expect(files).toContain("CONTRIBUTING.md");
  expect(deadLinks(ROOT, files)).toEqual([]);
});

test("the manual has at most 20,000 words, without the rules page", () => {
  const pages = files.filter((file) => /^(README|docs\/(?!rules\.md)[^/]*)\.md$/.test(file));
  expect(pages).toContain("docs/registry.md");
  expect(pages.flatMap((name) => page(name).match(/\S+/g)).length).toBeLessThanOrEqual(20_000);
});
