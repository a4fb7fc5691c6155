import { entriesAt } from "../base/records.js";
import type { SettingsReader } from "./places.js";
import type { McpServer } from "./server-support.js";
import { settingIn } from "./steps.js";

/** The servers under `key` in `files`, strongest file first, less those whose `enabled` is false. */
export function listedServers(files: string[], key: string, read: SettingsReader): McpServer[] {
  const layers = files.map((file) => read(file));
  return files
    .flatMap((file, index) => entriesAt(layers[index], [key]).map(([name, entry]) => ({ name, file, entry })))
    .filter(({ name }) => settingIn(layers, [key, name, "enabled"]) !== false);
}
