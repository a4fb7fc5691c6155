import { basename, join } from "node:path";
import { unlessBroken } from "../base/errors.js";
import { leadsOutside } from "../base/files.js";
import { readFileSync, statSync } from "../base/read.js";
import { valueAt } from "../base/records.js";
import type { Limits } from "../config/settings.js";
import type { Host } from "../hosts/host.js";
import { firstParagraph } from "../skill/first-paragraph.js";
import { parseDocument } from "../skill/front-matter.js";
import { refuseOverLimit } from "../skill/limits.js";
import { HIDING_KEY } from "../skill/markdown-skill.js";
import { readYamlFile } from "../skill/yaml.js";
import type { FoundBundle } from "./native-listing-walk.js";

/** What a host shows its model of one skill. */
export interface Shown {
  name: string;
  description: string;
}

export function isHidden(
  { path }: FoundBundle,
  data: Record<string, unknown>,
  { skills }: Host,
  boundary?: string,
): boolean {
  const { canHide, hiddenBy } = skills;
  if (!hiddenBy) return canHide && data[HIDING_KEY] === true;
  const file = join(path, hiddenBy.file);
  if (boundary && leadsOutside(boundary, file)) return false;
  const parsed = readYamlFile(file);
  return parsed.ok && valueAt(parsed.value, hiddenBy.at) === hiddenBy.value;
}

const textOf = (value: unknown): string => (typeof value === "string" ? value.trim() : "");

/** A skill's file as a host reads it. `name` and `description` are empty where it declares none. */
export function readAsHost({ file }: FoundBundle, limits: Limits) {
  refuseOverLimit(limits, "limits.skillFileBytes", "The file", statSync(file).size);
  const text = readFileSync(file, "utf8");
  const { data, body } = parseDocument(text, "typed");
  return { text, data, body, name: textOf(data.name), description: textOf(data.description) };
}

/** Undefined for a skill that is hidden or unreadable. One that only some hosts would drop counts as shown. */
export function readShown(bundle: FoundBundle, host: Host, limits: Limits, boundary?: string): Shown | undefined {
  return unlessBroken(() => {
    const { data, body, name, description } = readAsHost(bundle, limits);
    if (isHidden(bundle, data, host, boundary)) return undefined;
    return { name: name || basename(bundle.path), description: description || firstParagraph(body) };
  });
}
