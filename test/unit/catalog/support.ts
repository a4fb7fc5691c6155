import { join } from "node:path";
import { resolveCatalog } from "../../../src/catalog/resolve-catalog.js";
import { skill, tempTree } from "../../support/tree.js";

/** One line for each key, so that a test can count to the line that it expects. */
export const json = (value) => `${JSON.stringify(value, null, 2)}\n`;

const BODIES = {
  skills: (id) => [`skills/${id}`, { [`skills/${id}/SKILL.md`]: skill(id) }],
  hooks: (id) => [`hooks/${id}`, { [`hooks/${id}/HOOK.json`]: json({ event: "stop", command: "true" }) }],
  references: (id) => [`references/${id}.md`, { [`references/${id}.md`]: `About ${id}.\n` }],
};

/** The files of a catalog with one index for each kind given, and a body for each entry that names none. */
export function catalogFiles(indexes, manifest = {}) {
  const files = {};
  for (const [kind, entries] of Object.entries(indexes)) {
    const filled = Object.entries(entries).map(([id, entry]) => {
      if (!BODIES[kind] || "path" in entry || "file" in entry) return [id, entry];
      const [path, body] = BODIES[kind](id);
      Object.assign(files, body);
      return [id, { path, ...entry }];
    });
    files[`${kind}.json`] = json(Object.fromEntries(filled));
  }
  const lists = Object.fromEntries(Object.keys(indexes).map((kind) => [kind, [`./${kind}.json`]]));
  return { ...files, "air.json": json({ name: "test", ...lists, ...manifest }) };
}

/** `remotes` maps `owner/repo[@ref]` to its files; any other remote is left out. */
export async function resolveTree(files, { remotes = {}, sources = ["air.json"], boundary } = {}) {
  const root = tempTree(files);
  const folders = Object.fromEntries(Object.entries(remotes).map(([name, tree]) => [name, tempTree(tree)]));
  const located = [];
  const catalog = await resolveCatalog({
    sources: sources.map((source) => (source.includes("://") ? source : join(root, source))),
    boundary: boundary === undefined ? undefined : join(root, boundary),
    async locate({ owner, repository, ref }, protocol) {
      const name = `${owner}/${repository}${ref ? `@${ref}` : ""}`;
      located.push([name, protocol]);
      return folders[name];
    },
  });
  return {
    ...catalog,
    root,
    folders,
    located,
    ids: (kind) => [...catalog.items[kind].keys()],
    item: (kind, id) => catalog.items[kind].get(id.startsWith("@") ? id : `@local/${id}`),
  };
}

export const resolveIndexes = (indexes, manifest, options) => resolveTree(catalogFiles(indexes, manifest), options);
