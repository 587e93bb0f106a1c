// Runs the short Rust and Go examples of docs/gate.md, with the outputs that the page shows.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { blocks, page } from "../support/docs.js";
import { example, ROOT } from "../support/folder.js";
import { go, goModule, hasGo, MODULE, OLDEST_GO } from "../support/go.js";
import { hasProgram } from "../support/needs.js";
import { recipe } from "./project.js";

const PAGE = "docs/gate.md";
/** `proxmox { kind: RESOURCE_KIND_CONTAINER, reinstall {} }` */
const REINSTALL = [26, 4, 16, 2, 106, 0];
const REFUSAL = "Agent 1.4.0 lacks proxmox.lxc.reinstall (since 1.5.0), needed for";

function generated(files) {
  const outputs = blocks(PAGE, "yaml")[0];
  const project = example().edit("capabilities.yaml", /^outputs:\n( .*\n)+/m, outputs);
  project.generate("--against", "none");
  return project.write(files);
}

test.runIf(hasProgram("rustc"))("the Rust example writes only what is allowed", () => {
  const project = generated({
    "src/main.rs": `${blocks(PAGE, "rust")[0]}
      fn main() {
        let mut stream = Vec::new();
        let old = Peer::new("1.4.0", ["proxmox.lxc"]);
        let new = Peer::new("1.5.0", ["proxmox.lxc", "proxmox.lxc.reinstall"]);
        println!("{}", send(&old, &mut stream, vec![${REINSTALL}]).unwrap_err());
        send(&new, &mut stream, vec![${REINSTALL}]).unwrap();
        print!("{stream:?}");
      }`,
  });
  project.must("rustc", ["--edition=2021", "-Dwarnings", "src/main.rs"]);
  expect(project.must(join(project.path, "main"), []).split("\n")).toEqual([
    expect.stringContaining(REFUSAL),
    `[${REINSTALL.join(", ")}]`,
  ]);
});

test.runIf(hasGo())("the Go example writes only what is allowed", () => {
  const project = generated({
    "go.mod": `module ${MODULE}\n\ngo ${OLDEST_GO}\n`,
    "agent/send.go": blocks(PAGE, "go")[0],
    "main.go": `package main
      import ("bytes"; "errors"; "fmt"; "${MODULE}/agent"; "${MODULE}/caps")
      func main() {
        var stream bytes.Buffer
        var refusal *caps.Refusal
        old := caps.NewPeer("1.4.0", []string{caps.ProxmoxLxc})
        current := caps.NewPeer("1.5.0", []string{caps.ProxmoxLxc, caps.ProxmoxLxcReinstall})
        errors.As(agent.Send(old, &stream, []byte{${REINSTALL}}), &refusal)
        fmt.Println(refusal.Message)
        err := agent.Send(current, &stream, []byte{${REINSTALL}})
        fmt.Print(err, stream.Bytes())
      }`,
  });
  expect(go(project, ["run", "."]).split("\n")).toEqual([
    expect.stringContaining(REFUSAL),
    `<nil> [${REINSTALL.join(" ")}]`,
  ]);
});

test.runIf(hasGo())("a Go module that installs capword does not build its recipe", () => {
  const module = goModule({
    "own.go": "package own\n",
    "node_modules/capword/docs/recipes/grpc.go": recipe("grpc.go"),
  });
  expect(go(module, ["list", "./..."])).toBe(`${MODULE}\n`);
});

test("the page links to every recipe", () => {
  const linked = [...page(PAGE).matchAll(/\]\(recipes\/(.+?)\)/g)].map(([, name]) => name);
  expect(linked.sort()).toEqual(readdirSync(join(ROOT, "docs/recipes")).sort());
});
