import { shellWord } from "../base/text.js";
import type { ScannedSkill } from "./scan.js";

type PackageSkill = Pick<ScannedSkill, "id" | "aliasOf" | "source">;

/** Leaves room for a number within the 64 characters that hosts take. */
const LONGEST_SUGGESTION = 60;

/** `<package>-<id>`, with a number if that is taken. */
export function suggestedAlias(
  { id, aliasOf = id, source }: PackageSkill,
  isTaken: (alias: string) => boolean = () => false,
): string {
  const words = `${source.scope} ${aliasOf}`.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  const stem = words.join("-").slice(0, LONGEST_SUGGESTION).replace(/-$/, "");
  let alias = stem;
  for (let number = 2; alias === id || isTaken(alias); number++) alias = `${stem}-${number}`;
  return alias;
}

export function aliasCommand({ id, source }: PackageSkill, alias: string): string {
  return `kitbag alias ${shellWord(`@${source.scope}/${id}`)} ${alias}${source.package?.global ? " --global" : ""}`;
}
