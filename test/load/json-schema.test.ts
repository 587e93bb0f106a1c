import { readdirSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { jsonSchema } from "../../scripts/docs.js";
import { page } from "../support/docs.js";
import { ROOT, replaced } from "../support/folder.js";

const registry = page("capabilities.yaml");
const named = /^# yaml-language-server: \$schema=(.*)/.exec(registry)[1];
const validate = new Ajv({ strict: false }).compile(JSON.parse(page(named)));

test("the schema that the example names is current, and describes every key", () => {
  expect(page(named)).toBe(jsonSchema());
  JSON.parse(jsonSchema(), (key, value) => {
    if (key === "properties")
      for (const [name, schema] of Object.entries(value))
        expect(schema.description, name).toBeTruthy();
    return value;
  });
});

test("the manual names every key of the schema, in code font", () => {
  const spans = readdirSync(join(ROOT, "docs"))
    .filter((name) => name.endsWith(".md") && name !== "rules.md")
    .flatMap(
      (name) =>
        page(`docs/${name}`)
          .replace(/^```.*?^```$/gms, "")
          .match(/`[^`\n]+`/g) ?? [],
    );
  // A span counts if it is the key, alone or with a value: `oldest`, or `provisional: true`.
  const shown = new Set(spans.map((span) => span.slice(1, -1).split(":")[0]));
  const keys = [];
  JSON.parse(jsonSchema(), (key, value) => {
    if (key === "properties") keys.push(...Object.keys(value));
    return value;
  });
  expect(keys).toContain("go-gate");
  expect(keys.filter((key) => !shown.has(key))).toEqual([]);
});

test.each([
  ["1.4.0", "1.10", true],
  [/ {4}covers:\n.*\n.*\[get_hardware\]/, "    retired: All have it.", true],
  [/ {4}covers:\n.*\n.*\[get_hardware\]/, "", false],
  ["since: 1.4.0", "snice: 1.4.0", false],
  ["[start, stop]", "start", false],
  ["  proxmox.lxc:", "  9lives:", false],
  ["format: 1", "format: 2", false],
])("with %s as %j, an editor finds it valid: %s", (from, to, isValid) => {
  expect(validate(parse(replaced(registry, from, to)))).toBe(isValid);
});
