import { rmSync } from "node:fs";
import { join } from "node:path";
import { openWorkspace } from "../../src/config/workspace.js";
import { sandbox } from "./sandbox.js";
import { writeTree } from "./tree.js";

/** A sandbox whose project has one commit of `files`, or none without them. */
export function worktree(files) {
  const box = sandbox({ project: files });
  const run = (...args) => box.git(box.project, ...args);
  const commit = (folder = box.project) => {
    box.git(folder, "add", "--all");
    box.git(folder, "commit", "--quiet", "--allow-empty", "--message", "Change");
    return box.git(folder, "rev-parse", "HEAD");
  };
  /** A file that is null is deleted. */
  const write = (changes) => {
    for (const [name, content] of Object.entries(changes)) {
      rmSync(join(box.project, name), { recursive: true, force: true });
      if (content !== null) writeTree(box.project, { [name]: content });
    }
  };
  const addSubmodule = (name, content) =>
    run("-c", "protocol.file.allow=always", "submodule", "add", "--quiet", box.repository(name, content).path, name);
  const placeAt = (cwd, env) => openWorkspace({ cwd, env: { ...box.env, ...env } });
  const at = (name) => join(box.project, name);
  return {
    ...box,
    run,
    commit,
    write,
    addSubmodule,
    at,
    placeAt,
    place: placeAt(box.project),
    base: files && commit(),
  };
}
