import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { addPackage } from "../../../src/install/add.js";
import { listPackages } from "../../../src/install/list-packages.js";
import { removePackage } from "../../../src/install/remove.js";
import { updatePackages } from "../../../src/install/update/update.js";
import { accept, sandbox, turnOwnPartsOff } from "../../support/sandbox.js";
import { readTree, skill, writeTree } from "../../support/tree.js";

export const skills = (...ids) => Object.fromEntries(ids.map((id) => [`skills/${id}/SKILL.md`, skill(id)]));

/** A sandbox with the package jobs at hand. Its git refuses every transport but local files. */
export function packageBox(setUp = {}) {
  const box = sandbox({ ...setUp, env: { GIT_ALLOW_PROTOCOL: "file", ...setUp.env } });
  const store = join(box.home, ".local/share/kitbag/packages");
  const read = (path) => readFileSync(join(box.project, path), "utf8");
  // Only now, so that an add which fails earlier is seen to write nothing.
  const acceptPlainly = async ({ global }) => {
    turnOwnPartsOff(global ? join(box.home, ".config/kitbag/config.json") : join(box.project, "kitbag.json"));
    return true;
  };
  return {
    ...box,
    store,
    read,
    add: (source, options = {}) => addPackage(source, { ...box.options, confirm: acceptPlainly, ...options }),
    update: (options = {}) => updatePackages({ ...box.options, confirm: accept, ...options }),
    remove: (name, options = {}) => removePackage(name, { ...box.options, ...options }),
    packages: async () => (await listPackages(box.options)).packages,
    settings: () => JSON.parse(read("kitbag.json")),
    pins: () => JSON.parse(read("kitbag.lock")).packages,
    configureGit: (key, value) => box.git(box.home, "config", "--global", "--add", key, value),
    /** The ids in a host's folder. */
    delivered(folder = join(box.project, ".claude/skills")) {
      return existsSync(folder) ? readdirSync(folder).sort() : [];
    },
    /** The files of a delivered skill, less kitbag's marker. */
    copyOf(id) {
      const files = Object.entries(readTree(join(box.project, ".claude/skills", id)));
      return Object.fromEntries(files.filter(([path]) => !path.startsWith(".kitbag")));
    },
    cloneByHand(url, name, ...flags) {
      box.git(box.root, "clone", ...flags, url, join(store, name));
      return join(store, name);
    },
    commitIn(folder, files) {
      box.git(writeTree(folder, files), "add", "--all");
      box.git(folder, "commit", "--message", "Mine");
      return box.git(folder, "rev-parse", "HEAD");
    },
  };
}
