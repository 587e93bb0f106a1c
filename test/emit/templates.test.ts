import { expect, test } from "vitest";
import { render } from "../../src/api/index.js";
import { blocks, page } from "../support/docs.js";
import { example, folder } from "../support/folder.js";
import { hasProgram } from "../support/needs.js";
import { errorOf, filesOf, loadFiles } from "../support/projects.js";
import { PROSE } from "../support/prose.js";

const GO = "templates/examples/capabilities.go.hbs";

function withTemplate(template, outputs = { mine: { path: "out", template: "t.hbs" } }) {
  const words = { "a.b": { covers: ["Cmd.a"], why: "It <is> */ so." } };
  return {
    ...filesOf({ proto: "message Cmd { int32 a = 1; }", words, outputs }),
    "t.hbs": template,
  };
}

test.skipIf(!hasProgram("go", "version"))("the Go example compiles, with any prose", () => {
  const awkward = PROSE.map(
    (text, i) => `  w${i}: ${JSON.stringify({ means: text, why: text, retired: text })}\n`,
  ).join("");
  const project = example()
    .edit("capabilities.yaml", /outputs:\n( .*\n)+/, blocks("docs/templates.md", "yaml")[0])
    .write({
      [`node_modules/capword/${GO}`]: page(GO),
      "go.mod": "module example\n\ngo 1.18\n",
      "main.go":
        'package main\n\nimport (\n\t"example/capabilities"\n\t"fmt"\n)\n\nfunc main() { fmt.Print(capabilities.ProxmoxLxc, capabilities.SimulatorWords) }\n',
    });
  project.generate();
  expect(project.must("gofmt", ["-l", "capabilities"])).toBe("");
  project.edit("capabilities.yaml", "words:\n", () => `words:\n${awkward}`).generate();
  project.must("go", ["vet", "./..."]);
  expect(project.must("go", ["run", "."])).toBe("proxmox.lxc[proxmox.lxc proxmox.lxc.hardware]");
  expect(project.capword("check").code).toBe(0);
});

test("every name that the page gives is in the view", () => {
  const names = (heading) =>
    [
      ...page("docs/templates.md")
        .split(heading)[1]
        .split("\n## ")[0]
        .matchAll(/^- (`.*?`):/gm),
    ].flatMap(([, cell]) => cell.replaceAll("`", "").split(", "));
  const top = ["mark", ...names("## The view")].map((name) => `{{${name}}}`);
  const inner = [...names("## A word").map((name) => `{{${name}}}`), ...names("## Helpers")];
  const [{ text }] = render(
    loadFiles(withTemplate(`${top.join("\n")}{{#each words}}${inner.join("\n")}{{/each}}`)),
  );
  for (const part of [
    "\nCmd.a\n",
    "// Why: It <is> */ so.",
    " * Why: It <is> *\\/ so.",
    "It &lt;is&gt;",
    '"a.b"\nAB\naB',
  ])
    expect(text).toContain(part);
});

test.each([
  [
    "{{mark}}\n{{#each words}}\n{{nmae}}{{/each}}",
    /^t.hbs:3: This template fails: "nmae" not defined/,
  ],
  ["{{mark}}\n{{#each words}\n", /^t.hbs:2: This template fails/],
  ["{{mark}}\n{{#each wrds}}x{{/each}}", /^t.hbs:2: This template fails: "wrds" not defined/],
  ["No mark.", /^capabilities.yaml:\d+:\d+: This template must put \{\{mark\}\}/],
])("%j is an error, and nothing is written", (template, expected) => {
  const project = folder(withTemplate(template));
  expect(project.capword("generate")).toMatchObject({
    code: 2,
    err: expect.stringMatching(expected),
  });
  expect(project.has("capabilities.lock")).toBe(false);
});

test("an output of another name needs a template that exists", () => {
  expect(errorOf(withTemplate("", { typscript: "a.ts" }))).toContain(
    'Unknown key "typscript". Did you mean typescript?',
  );
  expect(errorOf(withTemplate("", { go: { path: "a", template: "absent" } }))).toContain(
    "There is no template absent",
  );
});
