// The tags by which the AIR CLI knows the hooks that it has registered.

import { entriesAt, listOf, valueAt } from "../base/records.js";
import { parseToml } from "../base/toml.js";
import { withinLimit } from "./entries.js";
import { HOOKS_KEY, hookEntries } from "./hook-entries.js";
import { parseTomlTree } from "./toml-lines.js";
import { cutTable } from "./toml-tables.js";

/** AIR tags each hook that it registers, under one name in JSON and another in TOML. */
function airHookId(item: unknown): string | undefined {
  const id = valueAt(item, ["_airHookId"]) ?? valueAt(item, ["_air_hook_id"]);
  return typeof id === "string" ? id : undefined;
}

function tomlItems(text: string, path: string): { id?: string; at: (string | number)[]; isAlone: boolean }[] {
  const found = entriesAt(parseToml(text, path), [HOOKS_KEY]).flatMap(([event, groups]) =>
    listOf(groups).flatMap((group, groupIndex) =>
      listOf(valueAt(group, [HOOKS_KEY])).map((item, index, items) => ({
        id: airHookId(item),
        at: [HOOKS_KEY, event, groupIndex, HOOKS_KEY, index],
        isAlone: items.length === 1,
      })),
    ),
  );
  return withinLimit(found, HOOKS_KEY, path);
}

/** The ids of the hooks that AIR has registered in a settings file. */
export function airHooksIn(text: string, path: string): string[] {
  if (!/_airHookId|_air_hook_id/.test(text)) return [];
  if (!path.endsWith(".toml")) return [...hookEntries(path, airHookId).read(text).keys()];
  return [...new Set(tomlItems(text, path).flatMap(({ id }) => id ?? []))];
}

/** In TOML, an item that someone has rewritten as an inline table stays. */
export function withoutAirHook(text: string, path: string, id: string): string {
  if (!path.endsWith(".toml")) return hookEntries(path, airHookId).remove(text, id);
  const item = tomlItems(text, path).findLast((found) => found.id === id);
  const doomed = item && (item.isAlone ? item.at.slice(0, -2) : item.at);
  const tables = parseTomlTree(text, path).body[0].body.filter((node) => node.type === "TOMLTable");
  const rest = tables
    .filter(({ resolvedKey }) => doomed?.every((key, index) => key === resolvedKey[index]))
    .reduceRight(cutTable, text);
  return rest === text ? text : withoutAirHook(rest, path, id);
}
