// The tests must not depend on the CI, the hook or the git settings that they run under.
import { fileURLToPath } from "node:url";
import { TARGET_VARIABLES } from "../../src/check/git/target.js";

for (const name of Object.keys(process.env)) {
  if (/^(CI$|GIT_|GITHUB_|NO_COLOR|FORCE_COLOR)/.test(name) || TARGET_VARIABLES.includes(name))
    delete process.env[name];
}
Object.assign(process.env, {
  GIT_CONFIG_GLOBAL: fileURLToPath(new URL("gitconfig", import.meta.url)),
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "test",
  GIT_AUTHOR_EMAIL: "test@example.com",
  GIT_COMMITTER_NAME: "test",
  GIT_COMMITTER_EMAIL: "test@example.com",
});

// Node reads these certificates at every start, which more than doubles the time that it takes.
if (process.env.NODE_EXTRA_CA_CERTS) process.env.CAPWORD_CA_CERTS = process.env.NODE_EXTRA_CA_CERTS;
delete process.env.NODE_EXTRA_CA_CERTS;
