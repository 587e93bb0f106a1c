// A small protocol, and adapters for it. Most are shell scripts, which start twenty times as fast as Node.

import { joinFinding } from "../../src/check/report/finding.js";
import { verify } from "../../src/verify/verify.js";
import { folder } from "../support/folder.js";
import { filesOf } from "../support/projects.js";

export const PROTO = `
  message Cmd {
    uint32 id = 1; bool force = 2; Kind kind = 3;
    oneof action { Nil start = 4; Nil stop = 5; Nil wipe = 6; }
  }
  enum Kind { NONE = 0; VM = 1; BOX = 2; }
  message Nil {}
  message Reply { string text = 1; string stamp = 2; repeated string tags = 3; map<string, string> labels = 4; }`;

export const REGISTRY = {
  proto: PROTO,
  protocol: { sends: ["Cmd"], receives: ["Reply"] },
  words: {
    box: {
      covers: [{ use: "Cmd.kind = BOX", with: ["start"] }],
      examples: [{ send: { id: 7, kind: "BOX", start: {} }, expect: { text: "ok" } }],
    },
  },
  harmless: ["Cmd.kind = VM"],
  agents: { agent: { announces: ["box"] } },
};

/** `has force stop` asks what the message holds. `text N S` is the hex of field N with the text S. */
const TOOLS = `
  id=0807 force=1001 vm=1801 box=1802 start=2200 stop=2a00 wipe=3200 ok=0a026f6b other=0a026e6f
  has() { for part; do eval "part=\\$$part"; case $hex in *$part*) ;; *) return 1;; esac; done; }
  text() { printf %02x%02x $(($1 * 8 + 2)) \${#2}; printf %s "$2" | od -An -v -tx1 | tr -d ' \\n'; }`;

/** It takes one message, and `say HEX…` replies. What `body` does not answer gets `{ text: ok }`. */
export const adapter = (body = "", hello = "1 box") => `
  echo "capword hello ${hello}"
  read root hex || exit
  ${TOOLS}
  say() { printf 'capword reply '; printf %s "$@"; echo; exit; }
  fail() { echo "capword error $*"; exit; }
  ${body}
  say $ok`;

/** It runs `body` for each message, and then prints `$answer`. A reset forgets `$up`. */
export const statefulAdapter = (body, { hello = "1 box", isReusable = false } = {}) => `
  ${TOOLS}
  effect() { echo "capword effect $*"; }
  report() { printf 'capword report '; printf %s "$@"; echo; }
  ${isReusable ? "echo capword reusable" : ""}
  echo "capword hello ${hello}"
  while read root hex; do
    if [ "$root $hex" = "capword reset" ]; then up=; echo "capword hello ${hello}"; continue; fi
    answer="reply $ok"
    ${body}
    echo "capword $answer"
  done`;

export function projectWith(spec = {}, files = {}) {
  return folder({ ...filesOf({ ...REGISTRY, ...spec }), ...files });
}

/** Verifies `run`, against `baseline` if there is one. Both are scripts. */
export async function verified({ run, baseline, repo = projectWith(), ...options }) {
  repo.write({ "new.sh": run, "old.sh": baseline ?? "" });
  const { ok, report } = await verify({
    cwd: repo.path,
    run: ". ./new.sh",
    baseline: baseline && ". ./old.sh",
    ...options,
  });
  const findings = report.findings.map(joinFinding);
  return { ...report, ok, findings, rules: findings.map(({ rule }) => rule), repo };
}
