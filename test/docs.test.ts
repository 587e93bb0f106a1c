// Runs what the docs show.
import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { rulesPage } from "../scripts/rules-page.js";
import { blocks, follow, page } from "./support/docs.js";
import { example, ROOT } from "./support/folder.js";

function releasedExample() {
  const repo = example().init();
  repo.generate();
  repo.commit();
  return repo;
}

test("the rules page is current", () => {
  expect(page("docs/rules.md")).toBe(rulesPage());
});

test("the README's registry generates, and its widening gets the error that it shows", () => {
  const brief = example().write({ "capabilities.yaml": blocks("README.md", "yaml")[0] });
  expect(brief.generate()).toContain("Wrote generated/capabilities.ts");
  const { out } = releasedExample()
    .edit("capabilities.yaml", "[start, stop]", "[start, stop, get_hardware]")
    .capword("check");
  expect(out).toContain(blocks("README.md", "text")[0]);
});

test("adding a word works as its page says", () => {
  const repo = releasedExample();
  follow("docs/adding-a-word.md", repo);
  expect(repo.read("generated/capabilities.rs")).toMatch(/#\[deprecated.*PROXMOX_SNAPSHOT/s);
});

test.each(["README.md", ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`)])(
  "the links of %s lead somewhere",
  (name) => {
    for (const [, path, anchor] of page(name).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)) {
      const target = path ? join(dirname(name), path) : name;
      expect(existsSync(join(ROOT, target)), target).toBe(true);
      if (anchor)
        expect(page(target).toLowerCase()).toMatch(
          new RegExp(`^#+ ${anchor.replaceAll("-", "[ -]")}$`, "m"),
        );
    }
  },
);
