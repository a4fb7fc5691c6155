import { parseSkillReference } from "./ids.js";
import type { Manifest } from "./manifest.js";

/** The ids that the user has given to some skills of one package. */
export interface Renaming {
  /** The package's name. */
  scope: string;
  /** By the id that the package itself uses. */
  aliases: Record<string, string>;
}

export function aliasedId(aliases: Renaming["aliases"] | undefined, id: string): string {
  return (aliases && Object.hasOwn(aliases, id) && aliases[id]) || id;
}

function renameReference({ scope, aliases }: Renaming, reference: string): string {
  const { name, id } = parseSkillReference(reference);
  if (name !== id && name !== `@${scope}/${id}`) return reference;
  return name.slice(0, -id.length) + aliasedId(aliases, id) + reference.slice(name.length);
}

/** The skill as if its author had used the aliases, for itself and for the package's skills that it depends on. */
export function renameManifest(renaming: Renaming, manifest: Manifest): Manifest {
  const id = aliasedId(renaming.aliases, manifest.id);
  const dependencies = manifest.dependencies.map((reference) => renameReference(renaming, reference));
  return { ...manifest, id, name: id === manifest.id ? manifest.name : id, dependencies };
}
