import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sandbox } from "./sandbox.js";
import { writeTree } from "./tree.js";

export const CHECKS_FILE = ".kitbag/verify.toml";

/** The text of a verify.toml. Each value is a command, or a check's keys. */
export function checksToml(checks) {
  const tables = Object.entries(checks).map(([id, check]) => {
    const keys = { id, kind: "unit", ...(typeof check === "string" ? { command: check } : check) };
    return ["[[checks]]", ...Object.entries(keys).map(([key, value]) => `${key} = ${JSON.stringify(value)}`)];
  });
  return `${["schema_version = 1", ...tables.flat()].join("\n")}\n`;
}

/** A sandbox with these checks. Commands keep their own notes in `..`, outside the tree, where `file` reads them. */
export function withChecks(checks, files = {}) {
  const box = sandbox({ project: { [CHECKS_FILE]: checksToml(checks), "a.txt": "a", ...files } });
  return Object.assign(box, {
    trusted: { ...box.options, trust: true },
    write: (more) => writeTree(box.project, more),
    file: (name) => (existsSync(join(box.root, name)) ? readFileSync(join(box.root, name), "utf8") : undefined),
  });
}
