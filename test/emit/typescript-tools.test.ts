// The TypeScript outputs, under the strictest settings that users have.
import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import js from "@eslint/js";
import { ESLint } from "eslint";
import { format } from "prettier";
import ts from "typescript";
import tseslint from "typescript-eslint";
import { beforeAll, describe, expect, test } from "vitest";
import { VECTORS } from "../gate/conformance-vectors.js";
import { randomGate } from "../gate/random-gates.js";
import { gateSource } from "../gate/typescript-gate.js";
import { folder, ROOT, tool } from "../support/folder.js";
import { filesOf } from "../support/projects.js";
import { PROSE } from "../support/prose.js";

const FULL = {
  words: {
    a: { covers: ["Cmd.a"], aliases: { typescript: ["Caps.A", "Deep.Er.A", "OTHER_A"] } },
    b: { means: PROSE.join("\n\n"), covers: [], aliases: { typescript: ["Caps.B"] } },
    old: { retired: "All have it.", aliases: { typescript: ["Caps.Old", "OTHER_OLD"] } },
  },
  agents: { sim: { announces: ["a", "old"], declines: { b: "It cannot." } } },
};

const TYPES = `import type * as full from "./full/caps.js";
import type * as gate from "./full/gate.js";
import type * as none from "./none/caps.js";
import type * as noGate from "./none/gate.js";
type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
type All<T extends true[]> = T;
export type Checked = All<[
  Same<typeof full.WORDS, readonly ["a", "b"]>,
  Same<typeof full.SIM_WORDS, readonly ["a", "old"]>,
  Same<typeof full.Caps, { readonly A: "a"; readonly B: "b"; readonly Old: "old" }>,
  Same<typeof full.Deep, { readonly Er: { readonly A: "a" } }>,
  Same<typeof full.OTHER_A, "a">,
  Same<full.Caps, "a" | "b" | "old">,
  Same<full.Word, "a" | "b">,
  Same<gate.Word, "a" | "b">,
  Same<typeof none.WORDS, readonly []>,
  Same<none.Word, never>,
  Same<noGate.Word, never>,
]>;
`;

const AWKWARD = {
  words: {
    w: {
      since: PROSE.join(),
      covers: PROSE.map(
        (text) => `Cmd.s = ${JSON.stringify(text.slice(0, 99)).replaceAll("*", "\\u002a")}`,
      ),
    },
    // The reader has a part of this name.
    group: ["Cmd.a"],
    old: { retired: "All have it." },
  },
};

const SPECS = { full: FULL, none: {}, awkward: AWKWARD };

const useOf = (name) => `import type { Word } from "./${name}/caps.js";
import { createPeer, type Refusal } from "./${name}/gate.js";
const peer = createPeer({ version: "1", words: ["w"] });
const refusal: Refusal | undefined = peer.refusal("t.Cmd", new Uint8Array());
export const missing: Word[] = (refusal?.missing ?? []).filter((word: Word) => peer.supports(word));
// @ts-expect-error
peer.supports("misspelt");`;

const USES = {
  "types.ts": TYPES,
  "use-none.ts": useOf("none"),
  "use-awkward.ts": useOf("awkward"),
};

// Between them, these have every form of use and every part of the reader.
const GATES = Object.fromEntries(
  [
    ...VECTORS.map(({ name, contract }) => [name.replace(".json", ""), contract]),
    ...[2, 16].map((seed) => [`seed${seed}`, randomGate(seed).contract]),
  ].map(([name, contract]) => [`gates/${name}.ts`, gateSource(contract)]),
);
const OUTPUTS = [
  ...Object.keys(SPECS).flatMap((name) => [`${name}/caps.ts`, `${name}/gate.ts`]),
  ...Object.keys(GATES),
];

const project = folder({ ...USES, ...GATES });

beforeAll(() => {
  const outputs = { typescript: "caps.ts", gate: "gate.ts" };
  for (const [name, spec] of Object.entries(SPECS)) {
    const files = filesOf({ proto: "message Cmd { bool a = 1; string s = 2; }", outputs, ...spec });
    project.sub(name).write(files).generate();
  }
});

const STRICT = {
  strict: true,
  declaration: true,
  isolatedDeclarations: true,
  noEmit: true,
  skipLibCheck: true,
  lib: ["lib.es2020.d.ts"],
  types: [],
};

const STRICTEST = {
  ...STRICT,
  noUncheckedIndexedAccess: true,
  exactOptionalPropertyTypes: true,
  noUnusedLocals: true,
  noUnusedParameters: true,
  erasableSyntaxOnly: true,
  noImplicitOverride: true,
  noImplicitReturns: true,
  noFallthroughCasesInSwitch: true,
  noPropertyAccessFromIndexSignature: true,
  allowUnreachableCode: false,
};

/** `noUnusedLocals` finds all else that is unused, but not the members of a class. */
function unusedMembers(checker, file) {
  const used = new Set();
  const visit = (node) => {
    if (ts.isPropertyAccessExpression(node))
      used.add(checker.getSymbolAtLocation(node.name)?.valueDeclaration);
    if (ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent))
      used.add(
        checker.getTypeAtLocation(node.parent).getProperty(node.name.text)?.valueDeclaration,
      );
    ts.forEachChild(node, visit);
  };
  visit(file);
  return file.statements
    .filter((each) => ts.isClassDeclaration(each) && each.name.text !== "RefusalError")
    .flatMap(({ members }) => members.filter((each) => each.name && !used.has(each)))
    .map(({ name }) => `${relative(project.path, file.fileName)} ${name.text}`);
}

// ESLint's rules ask for opposite things with and without noUncheckedIndexedAccess.
describe.each([
  ["strict", STRICT],
  ["the strictest", STRICTEST],
])("under %s settings", (_, options) => {
  // The compiler and ESLint share one program, since checking it is most of the time.
  let program: ts.Program;
  beforeAll(() => {
    program = ts.createProgram(
      Object.keys({ ...USES, ...GATES }).map((name) => join(project.path, name)),
      options,
    );
  });

  test("they compile with isolatedDeclarations, and export the exact types", () => {
    expect(
      ts.formatDiagnostics(ts.getPreEmitDiagnostics(program), ts.createCompilerHost(options)),
    ).toBe("");
  });

  test("a gate has no part of the reader that it does not use", () => {
    const files = OUTPUTS.map((name) => program.getSourceFile(join(project.path, name)));
    expect(files.flatMap((file) => unusedMembers(program.getTypeChecker(), file))).toEqual([]);
  });

  test("ESLint's recommended set and typescript-eslint's strict and stylistic sets raise nothing", async () => {
    const eslint = new ESLint({
      cwd: project.path,
      allowInlineConfig: false,
      overrideConfigFile: true,
      overrideConfig: [
        js.configs.recommended,
        ...tseslint.configs.strictTypeChecked,
        ...tseslint.configs.stylisticTypeChecked,
        {
          languageOptions: {
            parserOptions: { programs: [program], tsconfigRootDir: project.path },
          },
        },
      ],
    });
    const results = await eslint.lintFiles(OUTPUTS);
    expect(results).toHaveLength(OUTPUTS.length);
    expect(
      results.flatMap(({ filePath, messages }) =>
        messages.map(({ line, ruleId, message }) => `${filePath}:${line} ${ruleId}: ${message}`),
      ),
    ).toEqual([]);
  });
});

test.each(OUTPUTS)("%s has no imports, and Prettier leaves it alone", async (name) => {
  const text = project.read(name);
  expect(text).not.toMatch(/^import |require\(/m);
  expect(await format(text, { parser: "typescript" })).toBe(text);
});

test("Biome's defaults raise nothing", () => {
  const { code, out, err } = project.run(tool("biome"), [
    "check",
    "--colors=off",
    "--error-on-warnings",
    ...OUTPUTS,
  ]);
  expect(code, out + err).toBe(0);
  expect(out + err).toMatch(
    new RegExp(`^Checked ${OUTPUTS.length} files in \\S+ No fixes applied.\n$`),
  );
});

test("between them, the gates have every part of the reader", () => {
  const reader = ["reader", "value", "rows"].map((name) =>
    readFileSync(join(ROOT, `src/emit/typescript/reader/${name}.ts`), "utf8"),
  );
  const all = Object.values(GATES).join();
  const methods = reader.join().match(/^ {2}\w+\(/gm);
  expect(methods.filter((each) => !all.includes(`\n${each}`))).toEqual([]);
});
