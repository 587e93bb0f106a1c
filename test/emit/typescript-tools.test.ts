// The TypeScript outputs, under the strictest settings that users have.
import { ESLint } from "eslint";
import tseslint from "typescript-eslint";
import { beforeAll, expect, test } from "vitest";
import { folder, tool } from "../support/folder.js";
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

const tsconfig = (noUncheckedIndexedAccess) =>
  JSON.stringify({
    compilerOptions: {
      strict: true,
      noUncheckedIndexedAccess,
      declaration: true,
      isolatedDeclarations: true,
      noEmit: true,
      skipLibCheck: true,
      lib: ["es2020"],
      types: [],
    },
  });

const project = folder({
  "types.ts": TYPES,
  "tsconfig.json": tsconfig(false),
  "tsconfig.indexed.json": tsconfig(true),
});

beforeAll(() => {
  const outputs = { typescript: "caps.ts", gate: "gate.ts" };
  for (const [name, spec] of Object.entries({ full: FULL, none: {} })) {
    const files = filesOf({ proto: "message Cmd { bool a = 1; }", outputs, ...spec });
    project.sub(name).write(files).generate();
  }
});

test("they compile with isolatedDeclarations, and export the exact types", () => {
  expect(project.run(tool("tsc"), [])).toMatchObject({ code: 0, out: "" });
});

// The rules ask for opposite things with and without noUncheckedIndexedAccess.
test.each(["tsconfig.json", "tsconfig.indexed.json"])(
  "typescript-eslint's strict and stylistic sets raise nothing under %s",
  async (name) => {
    const eslint = new ESLint({
      cwd: project.path,
      allowInlineConfig: false,
      overrideConfigFile: true,
      overrideConfig: [
        ...tseslint.configs.strictTypeChecked,
        ...tseslint.configs.stylisticTypeChecked,
        { languageOptions: { parserOptions: { project: name, tsconfigRootDir: project.path } } },
      ],
    });
    const results = await eslint.lintFiles("*/*.ts");
    expect(results).toHaveLength(4);
    expect(
      results.flatMap(({ filePath, messages }) =>
        messages.map(({ line, ruleId, message }) => `${filePath}:${line} ${ruleId}: ${message}`),
      ),
    ).toEqual([]);
  },
);
