// No way round the gate: typed roots, bytes that only the gate makes, and `needs`.
import { join } from "node:path";
import ts from "typescript";
import { beforeAll, describe, expect, test } from "vitest";
import { folder } from "../support/folder.js";
import { hasProgram } from "../support/needs.js";
import { filesOf, only } from "../support/projects.js";

const project = folder(
  filesOf({
    proto: `message Cmd { bool force = 1; bool gpu = 2; oneof o { bool stop = 3; bool start = 4; } }
      message Job {} message Reply {} service Svc { rpc Run(Job) returns (Reply); }`,
    protocol: { sends: ["Cmd"], calls: ["t.Svc"] },
    words: { gpu: [{ use: "Cmd.gpu", with: "any" }], force: [only("Cmd.force", "stop")] },
    reverse: { words: { logs: { means: "It keeps logs.", why: "It did not.", covers: [] } } },
    outputs: { gate: "gate.ts", "rust-gate": "gate.rs" },
  }),
);

let gate: typeof import("../../generated/gate.js");
beforeAll(async () => {
  project.generate();
  gate = await import(`${project.path}/gate.ts`);
});

test("checked gives back the very bytes, or throws the refusal", () => {
  const peer = gate.createPeer({ version: "1.0.0", words: ["force"] });
  const bytes = Buffer.from("08011801", "hex");
  expect(gate.checked(peer, "t.Cmd", bytes)).toBe(bytes);
  expect(() => gate.checked(peer, "t.Cmd", Uint8Array.of(16, 1))).toThrow(
    new gate.RefusalError(peer.refusal("t.Cmd", Uint8Array.of(16, 1))),
  );
});

test.each([
  ["", []],
  ["100108011801", ["force", "gpu"]],
  [
    "100108012001",
    "Not sent to any agent: the registry does not cover force with start. The fault is the platform's, and no agent update will help.",
  ],
  [
    "08",
    "Not sent to any agent: the message is malformed: in t.Cmd, it ends in the middle of a field.",
  ],
])("needs agrees with the command on %j", (hex, wanted) => {
  const input = Buffer.from(hex, "hex");
  const args = ["needs", "-", "--binary", "--root", "t.Cmd", "--format", "json"];
  const { code, out } = project.capwordWith({ input }, ...args);
  if (typeof wanted === "string") {
    expect(() => gate.needs("t.Cmd", input)).toThrow(gate.RefusalError);
    expect(() => gate.needs("t.Cmd", input)).toThrow(wanted);
    expect(code).not.toBe(0);
  } else {
    expect([gate.needs("t.Cmd", input), JSON.parse(out).needs]).toEqual([wanted, wanted]);
  }
});

test("tsc refuses a mistyped root and unchecked bytes, and takes the first release's calls", () => {
  project.write({
    "use.ts": `import { type Checked, checked, createPeer, needs, type Peer, type Refusal, RefusalError, type Root } from "./gate.js";
      declare function write(bytes: Checked<"t.Cmd">): void;
      declare function writeAny(bytes: Checked): void;
      declare const text: string;
      declare const tagged: Uint8Array & { tag: 1 };
      const peer = createPeer({ version: "1", words: [] });
      const bytes = new Uint8Array();
      export const roots: Record<Root, 1> = { "t.Cmd": 1, "/t.Svc/Run": 1 };
      export const inferred = checked(peer, "t.Cmd", tagged);
      export const kept: 1 = inferred.tag;
      write(inferred);
      writeAny(checked(peer, "/t.Svc/Run", bytes));
      // @ts-expect-error
      writeAny(bytes);
      // @ts-expect-error
      write(inferred.subarray(1));
      // @ts-expect-error
      write(checked(peer, "/t.Svc/Run", bytes));
      // @ts-expect-error
      checked(peer, "t.Cmnd", bytes);
      // @ts-expect-error
      checked(peer, "t.Reply", bytes);
      // @ts-expect-error
      needs("t.Cmnd", bytes);

      peer.supports("logs");
      // @ts-expect-error
      peer.supports("log");

      peer.assert(text, bytes);
      peer.refusal(".t.Cmd", bytes);
      const refusal: Refusal = { reason: "missing", missing: ["gpu"], uses: [], agentVersion: "", message: "" };
      const own: Peer = { supports: () => true, refusal: () => refusal, assert() { throw new RefusalError(refusal); } };
      write(checked(own, "t.Cmd", bytes));`,
  });
  const options = {
    strict: true,
    declaration: true,
    noEmit: true,
    skipLibCheck: true,
    lib: ["lib.es2020.d.ts"],
    types: [],
  };
  const path = join(project.path, "use.ts");
  const program = ts.createProgram([path], options);
  const problems = ts.getPreEmitDiagnostics(program, program.getSourceFile(path));
  expect(ts.formatDiagnostics(problems, ts.createCompilerHost(options))).toBe("");
});

describe.skipIf(!hasProgram("rustc"))("in Rust", () => {
  function compile(body, ...flags) {
    project.write({
      "main.rs": `mod gate;
        use gate::{Checked, Peer, Root};
        fn write(message: Checked) -> (Root, usize, Vec<u8>) { (message.root(), message.len(), message.into_inner()) }
        fn main() {
          let peer = Peer::new("1.0.0", ["force"]);
          ${body}
        }`,
    });
    return project.run("rustc", ["--edition=2021", "--error-format=short", ...flags, "main.rs"]);
  }

  test("checked bytes reach the transport, and needs takes a Root or its text", () => {
    const { err } = compile(
      `let bytes = vec![8, 1, 24, 1];
      assert_eq!(write(peer.checked(Root::TCmd, bytes.clone()).unwrap()), (Root::TCmd, 4, bytes));
      assert_eq!(peer.checked(Root::TCmd, &[16, 1]).unwrap_err().missing, ["gpu"]);
      assert_eq!(Root::ALL, [Root::TSvcRun, Root::TCmd]);
      assert_eq!(("/t.Svc/Run".parse(), "t.Reply".parse::<Root>()), (Ok(Root::TSvcRun), Err(gate::UnknownRoot)));
      assert_eq!(gate::needs(Root::TCmd, &[16, 1, 8, 1, 24, 1]).unwrap(), ["force", "gpu"]);
      println!("{}", gate::needs("t.Cmd", &[8]).unwrap_err());`,
      "-Dwarnings",
    );
    expect(err).toBe("");
    expect(project.must(join(project.path, "main"), [])).toBe(
      "Not sent to any agent: the message is malformed: in t.Cmd, it ends in the middle of a field.\n",
    );
  });

  test("rustc refuses a mistyped root, and bytes that are unchecked, changed or forged", () => {
    const codes = (body) => compile(body, "--emit=metadata").err.match(/(?<=error\[)\w+/g);
    expect(
      codes(`peer.checked(Root::TCmnd, vec![]);
        write(vec![8, 1]);
        peer.checked(Root::TCmd, vec![]).unwrap().bytes.push(8);`),
    ).toEqual(["E0599", "E0308", "E0616"]);
    expect(codes("write(Checked { root: Root::TCmd, bytes: vec![] });")).toEqual(["E0451"]);
  });
});
