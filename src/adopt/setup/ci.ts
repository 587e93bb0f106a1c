import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import github from "../../../templates/github.yml.hbs";
import gitlab from "../../../templates/gitlab.yml.hbs";
import { readText } from "../../base/files.js";
import { relativePath } from "../../base/paths.js";
import { openRepository } from "../../check/git/repository.js";
import { mainBranch } from "../../check/git/target.js";
import type { Plan } from "./change.js";
import { argument, foldersUp, registryFlag, type Workspace } from "./workspace.js";

const SERVICES = {
  github: { sign: ".github", file: ".github/workflows/capword.yml", template: github },
  gitlab: { sign: ".gitlab-ci.yml", file: ".gitlab/capword.yml", template: gitlab },
};
export type Service = keyof typeof SERVICES;

export function servicesInUse({ root }: Workspace): Service[] {
  return (["github", "gitlab"] as const).filter((name) =>
    existsSync(join(root, SERVICES[name].sign)),
  );
}

function readsSubmodule({ project: { paths }, root }: Workspace): boolean {
  const files = [...paths.protos, ...(paths.descriptors ? [paths.descriptors] : [])];
  return files.some((file) =>
    foldersUp(dirname(file), root).some((each) => each !== root && existsSync(join(each, ".git"))),
  );
}

export function planCi(workspace: Workspace, service: Service): Plan {
  const { project, root, home, installIn, cwd, manager } = workspace;
  const { released, paths } = project;
  const branch =
    ("branch" in released ? released.branch : undefined) ??
    (paths.repository && mainBranch(openRepository(paths.repository)));
  const folder = (path: string) => (path === root ? "" : argument(relativePath(root, path)));
  const { file, template } = SERVICES[service];
  const text = template({
    branch: argument(branch ?? "main"),
    submodules: readsSubmodule(workspace),
    install: manager.install,
    installIn: folder(installIn),
    home: folder(home),
    homeFromInstall: home === installIn ? "" : argument(relativePath(installIn, home)),
    exec: manager.exec,
    flag: registryFlag(workspace),
  });

  const path = join(root, file);
  const read = (path: string) => readText(path, relativePath(cwd, path));
  const present = read(path);
  const advice: string[] = [];
  if (present !== undefined && present !== text)
    advice.push(`${relativePath(cwd, path)} holds another job, and was left as it is.`);
  if (service === "gitlab" && !read(join(root, ".gitlab-ci.yml"))?.includes(file))
    advice.push(`In .gitlab-ci.yml, add \`- local: ${file}\` under \`include:\`.`);
  return { changes: present === undefined ? [{ path, text, what: "add the CI job" }] : [], advice };
}
