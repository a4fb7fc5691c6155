// How to know what the AIR CLI wrote in a project.
import { join } from "node:path";
import type { Environment } from "../base/environment.js";
import { unlessBroken } from "../base/errors.js";
import { readTextIfExists } from "../base/files.js";
import { sha256 } from "../base/hash.js";
import { parseJsonc } from "../base/jsonc.js";
import { entriesAt, stringsAt, valueAt } from "../base/records.js";
import { parseToml } from "../base/toml.js";
import { HOOKS_KEY, hookEntries } from "./hook-entries.js";
import { parseTomlTree } from "./toml-lines.js";
import { cutTable } from "./toml-tables.js";

export interface AirManifest {
  adapter?: unknown;
  /** Before version 2, it also lists a selected skill whose folder the user had made. */
  listsOnlyItsOwn: boolean;
  skills: string[];
  hooks: string[];
  mcpServers: string[];
}

/** As in AIR, a damaged one counts as absent. */
export function readAirManifest(root: string, home: string, env: Environment): AirManifest | undefined {
  const path = join(env.AIR_HOME || join(home, ".air"), "manifests", `${sha256(root)}.json`);
  const data = unlessBroken(() => parseJsonc(readTextIfExists(path) ?? "", path));
  if (data === undefined) return undefined;
  return {
    adapter: valueAt(data, ["adapter"]),
    listsOnlyItsOwn: Number(valueAt(data, ["version"])) >= 2,
    skills: stringsAt(data, ["skills"]),
    hooks: stringsAt(data, ["hooks"]),
    mcpServers: stringsAt(data, ["mcpServers"]),
  };
}

/** AIR tags each hook that it registers, under one name in JSON and another in TOML. */
function airHookId(item: unknown): string | undefined {
  const id = valueAt(item, ["_airHookId"]) ?? valueAt(item, ["_air_hook_id"]);
  return typeof id === "string" ? id : undefined;
}

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

function tomlItems(text: string, path: string): { id?: string; at: (string | number)[]; isAlone: boolean }[] {
  return entriesAt(parseToml(text, path), [HOOKS_KEY]).flatMap(([event, groups]) =>
    listOf(groups).flatMap((group, groupIndex) =>
      listOf(valueAt(group, [HOOKS_KEY])).map((item, index, items) => ({
        id: airHookId(item),
        at: [HOOKS_KEY, event, groupIndex, HOOKS_KEY, index],
        isAlone: items.length === 1,
      })),
    ),
  );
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
