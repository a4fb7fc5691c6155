import { join } from "node:path";
import { sandbox } from "../../support/sandbox.js";
import { skill, writeTree } from "../../support/tree.js";

const json = (value) => JSON.stringify(value, null, 2);
const entries = (items, defaults) =>
  Object.fromEntries(Object.entries(items).map(([id, entry]) => [id, { ...defaults(id), ...entry }]));

/** The files of a catalog under `folder`. Each skill and hook gets a body, which `files` may replace. */
export function catalog(
  { skills = {}, references = {}, hooks = {}, mcp = {}, plugins = {}, roots = {}, ...more },
  folder = "",
) {
  const { manifest, files } = more;
  const described = (id) => ({ description: `Listed ${id}.` });
  const tree = {
    "air.json": json({ name: "team", catalogs: ["."], ...manifest }),
    "skills.json": json(entries(skills, (id) => ({ ...described(id), path: `bodies/${id}` }))),
    "references.json": json(entries(references, described)),
    "hooks.json": json(entries(hooks, (id) => ({ ...described(id), path: `hooks/${id}` }))),
    "mcp.json": json(entries(mcp, (id) => ({ type: "stdio", command: `${id}-server` }))),
    "plugins.json": json(entries(plugins, described)),
    "roots.json": json(entries(roots, described)),
  };
  for (const [id, { path }] of Object.entries(skills))
    if (!path) tree[`bodies/${id}/SKILL.md`] = skill(id, { body: `Listed steps of ${id}.` });
  for (const [id, { path }] of Object.entries(hooks)) {
    if (path) continue;
    tree[`hooks/${id}/HOOK.json`] = json({ event: "pre_tool_call", command: "node", args: ["./run.mjs"] });
    tree[`hooks/${id}/run.mjs`] = `// ${id}\n`;
  }
  return Object.fromEntries(Object.entries({ ...tree, ...files }).map(([path, content]) => [folder + path, content]));
}

/** A sandbox with a catalog beside the project. `named` are the options that name it. */
export function withNamedCatalog(contents, setup) {
  const box = sandbox(setup);
  const team = writeTree(join(box.root, "team"), catalog(contents));
  const config = join(team, "air.json");
  return { ...box, team, config, named: { ...box.options, config } };
}

/** Makes `github://acme/<name>` a repository in the sandbox, for either protocol. */
export function remoteCatalog(box, name, files) {
  const rewrites = ["git@github.com:", "https://github.com/"].map((prefix) => `\tinsteadOf = ${prefix}\n`);
  writeTree(box.home, { ".gitconfig": `[url "file://${box.root}/github/"]\n${rewrites.join("")}` });
  return box.repository(`github/acme/${name}.git`, files);
}
