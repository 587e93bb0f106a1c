// The TypeScript outputs, under the strictest settings that users have.
import { join } from "node:path";
import { ESLint } from "eslint";
import { format } from "prettier";
import ts from "typescript";
import tseslint from "typescript-eslint";
import { beforeAll, describe, expect, test } from "vitest";
import { folder } from "../support/folder.js";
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

const project = folder(USES);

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
};

// ESLint's rules ask for opposite things with and without noUncheckedIndexedAccess.
describe.each([
  ["strict", STRICT],
  ["the strictest", STRICTEST],
])("under %s settings", (_, options) => {
  // The compiler and ESLint share one program, since checking it is most of the time.
  let program: ts.Program;
  beforeAll(() => {
    program = ts.createProgram(
      Object.keys(USES).map((name) => join(project.path, name)),
      options,
    );
  });

  test("they compile with isolatedDeclarations, and export the exact types", () => {
    expect(
      ts.formatDiagnostics(ts.getPreEmitDiagnostics(program), ts.createCompilerHost(options)),
    ).toBe("");
  });

  test("typescript-eslint's strict and stylistic sets raise nothing", async () => {
    const eslint = new ESLint({
      cwd: project.path,
      allowInlineConfig: false,
      overrideConfigFile: true,
      overrideConfig: [
        ...tseslint.configs.strictTypeChecked,
        ...tseslint.configs.stylisticTypeChecked,
        {
          languageOptions: {
            parserOptions: { programs: [program], tsconfigRootDir: project.path },
          },
        },
      ],
    });
    const results = await eslint.lintFiles(["full/*.ts", "none/*.ts"]);
    expect(results).toHaveLength(4);
    expect(
      results.flatMap(({ filePath, messages }) =>
        messages.map(({ line, ruleId, message }) => `${filePath}:${line} ${ruleId}: ${message}`),
      ),
    ).toEqual([]);
  });
});

test.each(["none", "awkward"])(
  "the gate of %s has no imports, and Prettier leaves it alone",
  async (name) => {
    const gate = project.read(`${name}/gate.ts`);
    expect(gate).not.toMatch(/^import |require\(/m);
    expect(await format(gate, { parser: "typescript" })).toBe(gate);
  },
);
