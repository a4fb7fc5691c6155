/** Ids are folder names as people chose them, so only what cannot be typed as an argument or stored safely is out. */
export function isSkillId(id: string): boolean {
  return (
    /^[^\s.@-]/u.test(id) && id.length <= 200 && !/@\d+$/.test(id) && !/[/\\`\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/u.test(id)
  );
}

export const SPEC_NAME_RULE = "1 to 64 lower-case letters, digits and single hyphens, with no hyphen at either end";

/** The Agent Skills rule for `name`. Like its reference validator, this accepts letters of any script. */
export function isSpecName(name: string): boolean {
  const normal = name.normalize("NFKC");
  return (
    [...normal].length <= 64 && normal === normal.toLowerCase() && /^[\p{L}\p{N}]+(-[\p{L}\p{N}]+)*$/u.test(normal)
  );
}

/** Splits `id@version`, `@scope/id@version` or either without a version. */
export function parseSkillReference(reference: string): { name: string; id: string; version?: number } {
  const [, name = reference, version] = /^(.+)@(\d+)$/s.exec(reference) ?? [];
  const id = name.startsWith("@") ? name.slice(name.lastIndexOf("/") + 1) : name;
  return { name, id, version: version === undefined ? undefined : Number(version) };
}
