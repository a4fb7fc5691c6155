import { sha256 } from "../base/hash.js";
import { compareText } from "../base/text.js";
import { fieldEntries } from "./fields.js";
import type { Manifest, Resource } from "./manifest.js";

const byFirst = ([a = ""]: string[], [b = ""]: string[]): number => compareText(a, b);

/**
 * Identifies a skill's content, whatever its layer, format or line endings. Journals store it, so it must not
 * change between releases: fields at their default are left out, which lets later ones be added.
 */
export function contentHash(manifest: Manifest, resources: readonly Resource[]): string {
  const head = JSON.stringify({
    id: manifest.id,
    description: manifest.description,
    license: manifest.license,
    compatibility: manifest.compatibility,
    allowedTools: manifest.allowedTools,
    metadata: [...Object.entries(manifest.metadata), ...fieldEntries(manifest)].sort(byFirst),
    resources: resources.map(({ path, kind, hash }) => [path, kind, hash]).sort(byFirst),
  });
  // Escaping the instructions would take twice as long as hashing them, and JSON shows where it ends.
  return sha256(head + manifest.instructions);
}
