import { chmodSync } from "node:fs";
import { expect, test } from "vitest";
import { blocks, follow } from "../support/docs.js";
import { BIN, example, folder } from "../support/folder.js";
import { hasProgram } from "../support/needs.js";

const PAGE = "docs/two-repositories.md";

test.skipIf(!hasProgram("cargo"))(
  "each side builds and checks its own outputs, as the page says",
  () => {
    const bin = folder({ capword: `#!/bin/sh\nexec "${process.execPath}" "${BIN}" "$@"\n` });
    chmodSync(`${bin.path}/capword`, 0o755);
    const env = { PATH: `${bin.path}:${process.env.PATH}` };
    const home = folder();
    const platform = example(home.sub("platform"))
      .edit("capabilities.yaml", /outputs:\n( .*\n)+/, blocks(PAGE, "yaml")[0])
      .write({ "package.json": blocks(PAGE, "json")[0] })
      .init();
    platform.generate("--only", "typescript,gate");
    platform.must("npm", ["run", "prebuild"], { env });
    platform.commit();

    const agent = home
      .sub("agent")
      .write({
        "Cargo.toml": '[package]\nname = "agent"\nversion = "0.1.0"\nedition = "2021"\n',
        "build.rs": blocks(PAGE, "rust")[0],
        "src/main.rs":
          'mod capabilities;\nfn main() { print!("{}", capabilities::AGENT_WORDS.len()); }',
      })
      .init();
    agent.git("-c", "protocol.file.allow=always", "submodule", "add", platform.path, "platform");
    expect(agent.must("cargo", ["run", "--quiet"], { env })).toBe("3");
    follow(PAGE, agent);
    expect(agent.read("src/capabilities.rs")).toContain(
      "`acme/platform: generated/capabilities.ts`",
    );
    expect(platform.read("generated/capabilities.ts")).toContain(
      "`acme/agent: src/capabilities.rs`",
    );

    const word = [
      "w",
      "--means",
      "It does.",
      "--why",
      "It did not.",
      "--covers",
      "[]",
      "--announce",
      "agent,simulator",
    ];
    expect(platform.capword("add", ...word, "--only", "typescript,gate").code).toBe(0);
    platform.must("npm", ["run", "lint:words"], { env });
    platform.commit();
    agent.sub("platform").git("pull", "-q");
    expect(() => follow(PAGE, agent)).toThrow("error[stale] src/capabilities.rs");
    expect(agent.must("cargo", ["run", "--quiet"], { env })).toBe("4");
    expect([home.has("src"), agent.sub("platform").git("status", "--porcelain")]).toEqual([
      false,
      "",
    ]);
  },
);
