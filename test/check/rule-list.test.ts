import { readdirSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { RULES } from "../../src/explain/all-rules.js";
import { ROOT } from "../support/folder.js";

test("a kind of change that no rule handles does not compile", () => {
  const { config } = ts.readConfigFile(join(ROOT, "tsconfig.json"), ts.sys.readFile);
  const options = { ...ts.parseJsonConfigFileContent(config, ts.sys, ROOT).options, types: [] };
  const host = ts.createCompilerHost(options);
  host.readFile = (path) =>
    ts.sys.readFile(path)?.replace("export type Change =", '$& { kind: "brand-new" } |');
  const list = join(ROOT, "src/check/rules/index.ts");
  const program = ts.createProgram([list], options, host);
  const errors = program.getSemanticDiagnostics(program.getSourceFile(list));
  expect(errors.map(({ messageText }) => messageText)).toEqual([
    `Type '"brand-new"' does not satisfy the constraint 'never'.`,
  ]);
}, 60_000);

test("every rule is in a list, and in a file of its own name", async () => {
  const folder = join(ROOT, "src");
  const ids = [];
  for (const path of readdirSync(folder, { recursive: true }).filter((each) =>
    /\Wrules\W.*\.ts$/.test(each),
  )) {
    for (const value of Object.values(await import(join(folder, path)))) {
      if (!value.explanation) continue;
      expect(path).toMatch(new RegExp(`(^|\\W)${value.id}\\.ts$`));
      ids.push(value.id);
    }
  }
  expect(RULES.map(({ id }) => id).sort()).toEqual([...new Set(ids)].sort());
});
