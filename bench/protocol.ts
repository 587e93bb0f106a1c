// A generated protocol of a given size, shaped like a real one: commands, settings and comments.

const COMMANDS_PER_FILE = 50;
const LINES_PER_COMMAND = 40;

function command(index: number): string {
  return `// Does the work of command ${index}, and says what came of it.
message Command${index} {
  // The resource to act on.
  string id = 1;
  // How to act.
  Mode${index} mode = 2;
  // Skips the checks.
  bool force = 3;
  // Settings, in order.
  repeated Setting${index} settings = 4;
  // Labels to attach.
  map<string, string> labels = 5;
  // How long to wait.
  optional uint32 timeout_seconds = 6;
}

// One setting of command ${index}.
message Setting${index} {
  // Its name.
  string name = 1;
  // Its value.
  oneof value {
    string text = 2;
    int64 number = 3;
    bytes data = 4;
  }
  reserved 5;
  // Where it applies.
  repeated string scopes = 6;
}

// The ways to run command ${index}.
enum Mode${index} {
  // The default.
  MODE${index}_UNSPECIFIED = 0;
  MODE${index}_FAST = 1;
  MODE${index}_SAFE = 2;
}

`;
}

function range(count: number, from = 0): number[] {
  return Array.from({ length: count }, (_, index) => from + index);
}

/** With `extra`, it has one more command, and a word for that. */
export function protocolFiles(
  lines: number,
  words: number,
  extra: boolean,
): Record<string, string> {
  const groups = range(lines / LINES_PER_COMMAND / COMMANDS_PER_FILE);
  const head = 'syntax = "proto3";\n\npackage bench.v1;\n\n';
  const files: Record<string, string> = {};
  for (const group of groups) {
    const indexes = range(COMMANDS_PER_FILE, group * COMMANDS_PER_FILE);
    const arms = indexes.map((index, at) => `    Command${index} command${index} = ${at + 2};\n`);
    if (extra && group === 0) arms.push(`    string extra = ${COMMANDS_PER_FILE + 2};\n`);
    files[`proto/group${group}.proto`] =
      `${head}message Group${group} {\n  bool dry_run = 1;\n  oneof command {\n${arms.join("")}  }\n}\n\n${indexes.map(command).join("")}`;
  }
  const imports = groups.map((group) => `import "group${group}.proto";\n`).join("");
  const arms = groups.map((group) => `    Group${group} group${group} = ${group + 1};\n`).join("");
  files["proto/root.proto"] = `${head}${imports}\nmessage Root {\n  oneof group {\n${arms}  }\n}\n`;

  const word = (name: string, covers: string): string =>
    `  ${name}:\n    since: 1.0.0\n    means: The agent carries out ${name}.\n    why: An older agent drops it, and answers as if it had not been asked.\n    covers:\n${covers}`;
  const entries = range(words).map((at) => {
    const index = at * 5;
    const group = `Group${Math.floor(index / COMMANDS_PER_FILE)}`;
    return word(
      `bench.command${index}`,
      `      - ${group}.command${index}\n      - use: ${group}.dry_run\n        with: [command${index}]\n`,
    );
  });
  if (extra) entries.push(word("bench.extra", "      - Group0.extra\n"));
  const outputs =
    "outputs:\n  typescript: generated/capabilities.ts\n  rust: generated/capabilities.rs\n  gate: generated/gate.ts\n  markdown: generated/CAPABILITIES.md\n";
  files["capabilities.yaml"] =
    `format: 1\nprotocol:\n  include: [proto]\n  sends: [Root]\n${outputs}words:\n${entries.join("")}`;
  return files;
}
