import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { doctor } from "../../../src/doctor/doctor.js";
import { HOST_VERSIONS } from "../../../src/hosts/versions.js";
import { trustRepository } from "../../../src/library/review-trust.js";
import { prepare } from "../../../src/prepare/prepare.js";
import { accept, CLI, run, sandbox } from "../../support/sandbox.js";
import { executable, skill, writeTree } from "../../support/tree.js";

export const script = (text) => executable(`#!/bin/sh\n${text}\n`);
export const json = JSON.stringify;

const inRoots = (...roots) => ({ description: "For the team.", default_in_roots: roots });

/** Root `web` has a skill, a hook and a server; root `api` has another skill. */
export const CATALOG = {
  "air.json": json({ name: "team", catalogs: ["catalog"] }),
  "catalog/roots.json": json({ web: { description: "The site." }, api: { description: "The API." } }),
  "catalog/skills.json": json({ ship: { path: "ship", ...inRoots("web") }, tune: { path: "tune", ...inRoots("api") } }),
  "catalog/ship/SKILL.md": skill("ship"),
  "catalog/tune/SKILL.md": skill("tune"),
  "catalog/hooks.json": json({ guard: { path: "guard", ...inRoots("web") } }),
  "catalog/guard/HOOK.json": json({ event: "pre_tool_call", matcher: "Bash", command: "node", args: ["./guard.mjs"] }),
  "catalog/guard/guard.mjs": "// Guards.\n",
  "catalog/mcp.json": json({ db: { type: "stdio", command: "db-mcp", env: { URL: "${DB_URL}" }, ...inRoots("web") } }),
};

/** A project with a skill of its own. Each of its hosts is a script that prints the tested version. */
export function patient({ hosts = ["claude"], settings = {}, files = {}, home = {} } = {}) {
  const box = sandbox({
    env: { DB_URL: "postgres://secret-value" },
    home: { ".claude/settings.json": json({ enableAllProjectMcpServers: true }), ...home },
    project: { "kitbag.json": json({ hosts, ...settings }), ".kitbag/skills/lint/SKILL.md": skill("lint"), ...files },
  });
  const replace = (root) => (changes) => {
    for (const [path, content] of Object.entries(changes)) {
      rmSync(join(root, path), { recursive: true, force: true });
      if (content !== null) writeTree(root, { [path]: content });
    }
  };
  const install = replace(box.bin);
  install({ kitbag: script(`exec "${process.execPath}" "${CLI}" "$@"`), "db-mcp": script("exit 1") });
  for (const host of hosts) install({ [host]: script(`echo ${HOST_VERSIONS[host].tested}`) });
  for (const program of ["chmod", "sleep"]) symlinkSync(`/bin/${program}`, join(box.bin, program));

  const examine = (options = {}) => doctor({ ...box.options, ...options });
  return {
    ...box,
    install,
    /** Each replaces these paths; null deletes one. */
    write: replace(box.project),
    writeHome: replace(box.home),
    at: (path) => join(box.project, path),
    examine,
    found: async (options) => (await examine(options)).diagnostics.map(({ code }) => code),
    trust: () => trustRepository({ ...box.options, confirm: accept }),
    prepare: (options = {}) => prepare({ ...box.options, ...options }),
    /** The one finding, which must have this code. */
    async only(code, options) {
      const { diagnostics } = await examine(options);
      expect(diagnostics).toMatchObject([{ code }]);
      return diagnostics[0];
    },
    /** As a user would paste it. */
    async shell(command) {
      const result = await run("/bin/sh", ["-c", command], box.options);
      expect(result, result.stderr).toMatchObject({ status: 0 });
    },
  };
}

/** The same, trusted and prepared. */
export async function healthy({ flags, ...options } = {}) {
  const box = patient(options);
  await box.trust();
  await box.prepare(flags);
  return box;
}

export const withCatalog = (options = {}) =>
  healthy({ settings: { root: "web" }, ...options, files: { ...CATALOG, ...options.files } });

export function manySkills(folder, amount, description = "Does one long thing. ".repeat(10)) {
  const ids = Array.from({ length: amount }, (_, index) => `skill-${index}`);
  return Object.fromEntries(ids.map((id) => [`${folder}/${id}/SKILL.md`, skill(id, { description })]));
}
