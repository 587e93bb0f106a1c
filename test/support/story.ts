// A repository whose history a test tells step by step, through the library.
import { check, generate } from "../../src/api/index.js";
import { folder } from "./folder.js";
import { filesOf } from "./projects.js";

export const TAGS = "v*";
export const HISTORY = "main";

/** The keys of `gone` that a finding offers. */
export const goneKeys = ({ fixes }) =>
  fixes.flatMap(({ edits }) =>
    edits.flatMap(({ path, value }) => (path?.[0] === "gone" ? Object.keys(value) : [])),
  );

/** The note that a hotfix has a word which this line lacks. Most tests are about something else. */
export const isLackNote = ({ message }) => message.includes("which this line lacks");

/** `released` is the registry's key. A state is what `filesOf` takes. */
export function story(released, subfolder = ".") {
  const repo = folder().init();
  const self = {
    repo,
    git: repo.git,
    project: repo.sub(subfolder),
    write: (state) => self.project.write(filesOf({ released, ...state })),
    /** Commits a state that passes the check. */
    async commit(state, against) {
      const { ok, findings } = await generate({ cwd: self.write(state).path, against });
      if (!ok) throw new Error(findings.map(({ message }) => message).join("\n"));
      return repo.commit();
    },
    /** Commits a state with its lock, whatever the check says. */
    force: (state) => self.commit(state, "none"),
    /** Commits and tags. Under `HISTORY` the tag decides nothing. */
    async release(tag, state, against) {
      const id = await self.commit(state, against);
      repo.git("tag", tag);
      return id;
    },
    async findings(state, options) {
      if (state) self.write(state);
      const { findings } = await check({ cwd: self.project.path, ...options });
      return findings.filter(({ rule }) => rule !== "stale");
    },
    async errors(state, options) {
      const findings = await self.findings(state, options);
      return findings
        .filter(({ severity }) => severity === "error")
        .map(({ rule, word }) => [rule, word].filter(Boolean).join(" "));
    },
  };
  return self;
}
