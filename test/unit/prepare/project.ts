import { lstatSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { clean } from "../../../src/prepare/clean.js";
import { prepare } from "../../../src/prepare/prepare.js";
import { plainSettings, sandbox } from "../../support/sandbox.js";
import { readTree, writeTree } from "../../support/tree.js";

export const MARKER = ".kitbag-delivered.json";
export const RECORD = ".kitbag/prepared.json";
export const CODEX_CONFIG = ".codex/config.toml";
export const SETTING = "[features] # added by kitbag\nomit_skill_descriptions = false # added by kitbag\n";

const HOME = {
  ".config/kitbag/config.json": plainSettings(),
  ".codex/config.toml": "[features]\nomit_skill_descriptions = false\n",
};

/** A sandbox whose project is trusted and delivers to both hosts, unless `files` or a call says otherwise. */
export function project(files = {}, { home = HOME, env = {} } = {}) {
  const box = sandbox({
    home,
    env,
    project: { "kitbag.json": plainSettings({ hosts: ["claude", "codex"] }), ...files },
  });
  const at = (path) => join(box.project, path);
  return {
    ...box,
    at,
    prepare: (options = {}) => prepare({ ...box.options, trust: true, ...options }),
    clean: (options = {}) => clean({ ...box.options, ...options }),
    tree: (folder = "") => readTree(at(folder)),
    read: (path) => readFileSync(at(path), "utf8"),
    /** Replaces each path; null deletes it. */
    write(changes) {
      for (const [path, content] of Object.entries(changes)) {
        rmSync(at(path), { recursive: true, force: true });
        if (content !== null) writeTree(box.project, { [path]: content });
      }
    },
    /** A folder's files, less the markers. */
    delivered: (folder) =>
      Object.fromEntries(Object.entries(readTree(at(folder))).filter(([path]) => !path.endsWith(MARKER))),
    /** Each diagnostic as its code and its path in the project. */
    said: ({ diagnostics }) =>
      diagnostics.map(({ code, path }) => (path ? `${code} ${relative(box.project, path)}` : code)),
  };
}

export const changed = ({ changes }) => changes.map(({ action, path }) => `${action} ${path}`);

/** Differs once anything below `folder` has been written, even with the same bytes. */
export function writeTimes(folder) {
  return ["", ...readdirSync(folder, { recursive: true })].sort().map((path) => {
    const { ino, ctimeNs } = lstatSync(join(folder, path), { bigint: true });
    return `${path} ${ino} ${ctimeNs}`;
  });
}
