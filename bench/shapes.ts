// Protocols that make a walk by paths explode, each before and after a change.

export interface Shape {
  name: string;
  /** The larger size. The smaller is a tenth of it. */
  size: number;
  files(size: number, isAfter: boolean): Record<string, string>;
  /** How many errors the change has. */
  errors(size: number): number;
}

function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

function lines(count: number, make: (index: number) => string): string {
  return times(count, make).join("\n");
}

/** `T0` is sent, and each of `covers` is one word's. */
function project(proto: string, covers: unknown[][] = []): Record<string, string> {
  const words = covers.map(
    (entries, i) =>
      `  w${i}:\n    means: It does.\n    why: It did not.\n    covers: ${JSON.stringify(entries)}\n`,
  );
  const outputs = "outputs: { typescript: a.ts, rust: a.rs, gate: gate.ts, markdown: a.md }";
  return {
    "t.proto": `syntax = "proto3";\n${proto}\n`,
    "capabilities.yaml": `format: 1\nprotocol: { sends: [T0] }\n${outputs}\nwords:\n${words.join("")}`,
  };
}

function fields(count: number, type = "int32"): string {
  return lines(count, (i) => `${type} f${i} = ${20_000 + i};`);
}

const NEW_FLAG = "bool more = 9;";

export const SHAPES: Shape[] = [
  {
    name: "new fields of one message, each a finding",
    size: 20_000,
    files: (size, isAfter) => project(`message T0 {\n${fields(isAfter ? size : 0)} }`),
    errors: (size) => size,
  },
  {
    name: "new words",
    size: 5000,
    files: (size, isAfter) =>
      project(
        `message T0 {\n${fields(isAfter ? size : 0)} }`,
        times(isAfter ? size : 0, (i) => [`T0.f${i}`]),
      ),
    errors: () => 0,
  },
  {
    name: "arms of a oneof, each with a word on one flag",
    size: 1000,
    files: (size, isAfter) =>
      project(
        `message T0 { bool flag = 1; oneof o {\n${fields(size)} } }`,
        times(isAfter ? size : size / 2, (i) => [{ use: "T0.flag", with: [`f${i}`] }]),
      ),
    errors: () => 0,
  },
  {
    name: "harmless lists on one flag, half of them new",
    size: 5000,
    files: (size, isAfter) => {
      const files = project(`message T0 { bool flag = 1; oneof o {\n${fields(size)} } }`);
      const entries = lines(
        isAfter ? size : size / 2,
        (i) => `  - { use: T0.flag, with: [f${i}], why: It is a hint. }`,
      );
      const registry = `${files["capabilities.yaml"]}harmless:\n${entries}\n`;
      return { ...files, "capabilities.yaml": registry };
    },
    errors: () => 0,
  },
  {
    name: "new words, each on a string pattern of one field",
    size: 9990,
    files: (size, isAfter) =>
      project(
        "message T0 { string url = 1; }",
        times(isAfter ? size : 1, (i) => [`T0.url = "s${i}://*"`]),
      ),
    errors: () => 0,
  },
  {
    name: "spaces, and then digits, in one run in a why",
    size: 1_000_000,
    files: (size) => {
      const files = project("message T0 { int32 f = 1; }", [["T0.f"]]);
      const why = `It${" ".repeat(size)}did ${"1".repeat(size)} times.`;
      return {
        ...files,
        "capabilities.yaml": files["capabilities.yaml"]?.replace("It did not.", why) ?? "",
      };
    },
    errors: () => 0,
  },
  {
    name: "types in a chain behind a word, each with a new flag",
    size: 5000,
    files: (size, isAfter) =>
      project(
        `${lines(size, (i) => `message T${i} { T${i + 1} next = 1; ${isAfter ? NEW_FLAG : ""} }`)}\nmessage T${size} {}`,
        [["T0.next"]],
      ),
    errors: (size) => size,
  },
  {
    name: "types in a chain, each with a new word on a new flag",
    size: 5000,
    files: (size, isAfter) =>
      project(
        `${lines(size, (i) => `message T${i + 1} { T${i + 2} next = 1; ${isAfter ? NEW_FLAG : ""} }`)}\nmessage T${size + 1} {}\nmessage T0 { oneof o { T1 a = 1; T1 b = 2; } }`,
        times(isAfter ? size : 0, (i) => [{ use: `T${i + 1}.more`, with: ["T0.a"] }]),
      ),
    errors: () => 0,
  },
  {
    name: "diamonds in a ladder, each with words, and a list at the bottom widened",
    size: 400,
    files: (size, isAfter) =>
      project(
        `${lines(size, (i) => `message T${i} { oneof o { L${i} l = 1; R${i} r = 2; } } message L${i} { T${i + 1} t = 1; } message R${i} { T${i + 1} t = 1; }`)}\nmessage T${size} { bool f = 1; ${isAfter ? NEW_FLAG : ""} }`,
        [
          ...times(size, (i) => [{ use: `L${i}.t`, with: ["T0.l", "T0.r"] }]),
          [{ use: `T${size}.f`, with: isAfter ? ["T0.l", "T0.r"] : ["T0.l"] }],
        ],
      ),
    errors: () => 2,
  },
  {
    name: "types that hold each other, each with a new flag",
    size: 2000,
    files: (size, isAfter) =>
      project(
        lines(
          size,
          (i) =>
            `message T${i} { oneof o { T${(i + 1) % size} a = 1; T${(i * 7 + 3) % size} b = 2; } T0 top = 3; ${isAfter ? NEW_FLAG : ""} }`,
        ),
        [["T0.a"]],
      ),
    errors: (size) => size,
  },
  {
    name: "source files to scan",
    size: 5000,
    files: (size) => {
      const files = project("message T0 { int32 f = 1; }", [["T0.f"]]);
      const text = (i: number): string =>
        lines(60, (line) => `export const v${line} = call("text ${i}", 'name', \`id\`); // w0`);
      for (let i = 0; i < size; i++)
        files[`src/${i % 50}/${i}.${i % 2 ? "ts" : "rs"}`] = i < 2 ? '// "w0"' : text(i);
      return {
        ...files,
        "capabilities.yaml": `${files["capabilities.yaml"]}sources: ["src/**"]\n`,
      };
    },
    errors: () => 0,
  },
];
