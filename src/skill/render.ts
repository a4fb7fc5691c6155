import { sortedRecord } from "../base/records.js";
import { fieldEntries } from "./fields.js";
import type { Manifest } from "./manifest.js";
import { formatYaml } from "./yaml.js";

/** The Agent Skills spec's six keys and no others, with kitbag's fields folded into `metadata`. */
export function specFrontMatter(manifest: Manifest): Record<string, unknown> {
  const metadata = [...Object.entries(manifest.metadata), ...fieldEntries(manifest)];
  return {
    name: manifest.id,
    description: manifest.description,
    license: manifest.license,
    compatibility: manifest.compatibility,
    "allowed-tools": manifest.allowedTools.join(" ") || undefined,
    metadata: metadata.length > 0 ? sortedRecord(metadata) : undefined,
  };
}

/** The text of a SKILL.md. Keys whose value is undefined are left out. */
export function renderSkillFile(frontMatter: Record<string, unknown>, body: string): string {
  const present = Object.fromEntries(Object.entries(frontMatter).filter(([, value]) => value !== undefined));
  return `---\n${formatYaml(present)}---\n\n${body}\n`;
}
