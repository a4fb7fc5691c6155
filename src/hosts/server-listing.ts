import { entriesAt, valueAt } from "../base/records.js";
import type { SettingsReader } from "./places.js";
import type { McpServer } from "./server-support.js";

/** The servers under `key` in `files`, nearest file first, less those whose nearest `enabled` is false. */
export function listedServers(files: string[], key: string, read: SettingsReader): McpServer[] {
  const layers = files.map((file) => ({ file, data: read(file) }));
  const isOn = (name: string): boolean =>
    layers.map(({ data }) => valueAt(data, [key, name, "enabled"])).find((enabled) => enabled !== undefined) !== false;
  return layers.flatMap(({ file, data }) =>
    entriesAt(data, [key]).flatMap(([name]) => (isOn(name) ? [{ name, file }] : [])),
  );
}
