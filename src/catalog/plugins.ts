import { join } from "node:path";
import { type Diagnostic, warning } from "../base/diagnostics.js";
import { overLimit, UserError } from "../base/errors.js";
import { stringsAt } from "../base/records.js";
import type { CatalogItem } from "./catalog.js";
import { isStringList, readJsonFile } from "./json-file.js";
import { ID_LISTS, PLUGIN_FILE, PLUGIN_MEMBERS } from "./kinds.js";
import { refuseMore } from "./limits.js";
import type { Draft } from "./load-entries.js";
import type { Places } from "./places.js";

const METADATA = ["title", "version", "author", "homepage", "repository", "license", "logo", "keywords"];
const DEEPEST_NESTING = 64;

function isBodyField(field: string): boolean {
  return METADATA.includes(field) || Object.hasOwn(ID_LISTS.plugins, field);
}

/** Adds the fields of a plugin's `.plugin/plugin.json` that its entry lacks. */
export function fillPlugin(draft: Draft, places: Places, diagnostics: Diagnostic[]): void {
  const { item, place, at } = draft;
  if (!place && Object.keys(item.entry).some(isBodyField)) {
    // Scripts that call AIR know these two sentences.
    const message = `Plugin "${item.id}" declares its body inline. Inline plugin bodies are deprecated as of v0.13.0.`;
    const hint = `For later versions of AIR, move its lists to <folder>/${PLUGIN_FILE} and set "path" to that folder.`;
    diagnostics.push(warning("PLUGIN_INLINE", message, { ...at(), hint }));
  }
  if (!place || place === "left-out") return;
  const path = join(place.path, PLUGIN_FILE);
  const subject = `The plugin ${item.qualifiedId}`;
  if (![place, { ...place, path }].every((part) => places.admits(part, subject, () => at("path")))) return;

  const file = readJsonFile(path);
  if (!file) {
    throw new UserError("PLUGIN_INVALID", `${subject} has no body: there is no file ${path}`, {
      ...at("path"),
      hint: `Create it, or set "path" to the folder that holds ${PLUGIN_FILE}.`,
    });
  }
  const taken = new Set<PropertyKey | undefined>();
  for (const [field, value] of Object.entries(file.data)) {
    if (Object.hasOwn(ID_LISTS.plugins, field) && !isStringList(value)) {
      throw new UserError("PLUGIN_INVALID", `"${field}" must be a list of ids`, {
        ...file.at(field),
        hint: `Write it as "${field}": ["an-id"].`,
      });
    }
    if (!isBodyField(field) || Object.hasOwn(item.entry, field)) continue;
    item.entry[field] = value;
    taken.add(field);
  }
  item.body = place.path;
  draft.at = (...keys) => (taken.has(keys[0]) ? file.at(...keys) : at(...keys));
}

function keepLast(ids: string[]): string[] {
  return [...new Set(ids.toReversed())].reverse();
}

/** Gives each plugin the members of the plugins that it names. The ids must be qualified already. */
export function flattenPlugins(plugins: Draft[]): void {
  const byId = new Map(plugins.map((draft) => [draft.item.qualifiedId, draft]));
  const heights = new Map<CatalogItem, number>();
  let listedIds = 0;

  /** Returns how many levels of plugins lie below this one. */
  function flatten({ item, at }: Draft, trail: string[]): number {
    const known = heights.get(item);
    if (known !== undefined) return known;
    if (trail.includes(item.qualifiedId)) {
      const cycle = [...trail.slice(trail.indexOf(item.qualifiedId)), item.qualifiedId].join(" -> ");
      const hint = 'Take one of them out of a "plugins" list.';
      throw new UserError("PLUGIN_CYCLE", `Circular plugin dependency: ${cycle}`, { ...at("plugins"), hint });
    }
    const tooDeep = () =>
      overLimit(`Plugins are nested more than ${DEEPEST_NESTING} deep`, {
        ...at("plugins"),
        hint: "Name the inner plugins directly.",
      });
    if (trail.length > DEEPEST_NESTING) throw tooDeep();
    const children = stringsAt(item.entry, ["plugins"]).flatMap((id) => byId.get(id) ?? []);
    const height = children.reduce(
      (most, child) => Math.max(most, 1 + flatten(child, [...trail, item.qualifiedId])),
      0,
    );
    if (height > DEEPEST_NESTING) throw tooDeep();
    for (const field of children.length > 0 ? Object.keys(PLUGIN_MEMBERS) : []) {
      const owners = [...children.map((child) => child.item), item];
      const ids = keepLast(
        owners.flatMap(({ entry }) => {
          const members = stringsAt(entry, [field]);
          listedIds += members.length;
          refuseMore(listedIds, "listed id", () => at("plugins"));
          return members;
        }),
      );
      if (ids.length > 0) item.entry[field] = ids;
      else delete item.entry[field];
    }
    heights.set(item, height);
    return height;
  }

  for (const plugin of plugins) flatten(plugin, []);
}
