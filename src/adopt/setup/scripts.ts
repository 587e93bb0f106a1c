import { join } from "node:path";
import { relativePath } from "../../base/paths.js";
import { listed } from "../../base/phrases.js";
import { InputError } from "../../base/problems.js";
import { openFile, type Plan } from "./change.js";
import { readManifest, registryFlag, type Workspace } from "./workspace.js";

export function planScripts(workspace: Workspace): Plan {
  const { home, cwd, manager } = workspace;
  const manifest = readManifest(home, cwd);
  if (!manifest) return { changes: [], advice: [] };
  const path = join(home, "package.json");
  const { scripts = {} } = manifest;
  const flag = registryFlag(workspace);
  const wanted = {
    "capword:generate": `capword generate${flag}`,
    "capword:check": `capword check${flag}`,
  };
  const added = Object.entries(wanted).filter(([name]) => !(name in scripts));

  const advice: string[] = [];
  const step = `capword generate --locked${flag}`;
  if ("build" in scripts && !/capword[ :]generate/.test(`${scripts.prebuild} ${scripts.build}`)) {
    // Yarn 2 and later do not run a script's `pre` script.
    if ("prebuild" in scripts || manager.name === "yarn")
      advice.push(`In ${relativePath(cwd, path)}, start the build script with \`${step} &&\`.`);
    else added.push(["prebuild", step]);
  }
  if (added.length === 0) return { changes: [], advice };

  const { text, eol, bytes, encode } = openFile(path, cwd);
  if (!bytes?.equals(Buffer.from(encode(text)))) {
    const message = "This is not valid UTF-8, so an edit would spoil it. Save it as UTF-8.";
    throw new InputError([{ file: relativePath(cwd, path), message }]);
  }
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const append = (json: string, end: number, members: string[], depth: number): string => {
    const before = json.slice(0, end).trimEnd();
    const lines = members.map((member) => eol + indent.repeat(depth) + member).join(",");
    if (!before.endsWith("{")) return `${before},${lines}${json.slice(before.length)}`;
    return before + lines + eol + indent.repeat(depth - 1) + json.slice(end);
  };
  const json = manifest.scripts ? text : append(text, text.lastIndexOf("}"), ['"scripts": {}'], 1);
  const members = added.map(([name, script]) => `"${name}": ${JSON.stringify(script)}`);
  const what = `add ${listed(added.map(([name]) => name))} to the scripts`;
  return {
    changes: [{ path, what, text: encode(append(json, endOfScripts(json), members, 2)) }],
    advice,
  };
}

/** The offset of the brace that closes `scripts`. Printing the JSON again would reformat it. */
function endOfScripts(json: string): number {
  let [depth, key, end] = [0, "", 0];
  for (const { 0: token, index } of json.matchAll(/"(?:[^"\\]|\\.)*"|[{}]/g)) {
    if (token === "{") depth++;
    else if (token === "}") {
      depth--;
      if (depth === 1 && key === "scripts") end = index;
    } else if (depth === 1) key = JSON.parse(token);
  }
  return end;
}
