import { aliasCommand, suggestedAlias } from "../library/alias-offer.js";
import type { LibrarySkill } from "../library/library-skill.js";
import type { ResolvedLibrary } from "../library/resolve.js";
import type { ScannedSkill } from "../library/scan.js";
import { type Aliases, ownId } from "./aliases.js";
import { isSourceOf, type PackageName } from "./find-package.js";
import type { AliasOffer, SkillNaming } from "./types.js";

/** A skill of a package, and the skill from elsewhere that has its id now. */
export interface Clash {
  skill: ScannedSkill;
  holder: LibrarySkill;
  /** Whether the holder outranks the package. */
  keepsId: boolean;
  /** A free id for the package's skill. Absent when the two are the same, so that nothing is lost. */
  alias?: string;
}

/** `skills` are all that the package would bring. */
export function findClashes(library: ResolvedLibrary, which: PackageName, skills: ScannedSkill[]): Clash[] {
  const sources = library.scans.map(({ source }) => source);
  const ownPlace = sources.findIndex((source) => isSourceOf(which, source));
  const outranksIt = ({ source, trusted }: LibrarySkill): boolean =>
    trusted &&
    (ownPlace === -1
      ? source.layer !== "builtin" && (which.global || !source.package?.global)
      : sources.indexOf(source) < ownPlace);
  const taken = new Set([...library.skills, ...skills].map(({ id }) => id));

  return skills.flatMap((skill) => {
    const holder = library.byName.get(skill.id);
    if (!holder || isSourceOf(which, holder.source)) return [];
    const alias = holder.hash === skill.hash ? undefined : suggestedAlias(skill, (id) => taken.has(id));
    if (alias) taken.add(alias);
    return [{ skill, holder, keepsId: outranksIt(holder), alias }];
  });
}

export function namingOf(skill: ScannedSkill, clashes: Clash[]): SkillNaming {
  const found = clashes.find((clash) => clash.skill.id === skill.id);
  return {
    aliasOf: skill.aliasOf,
    clash: found && { qualifiedId: found.holder.qualifiedId, keepsId: found.keepsId, trusted: found.holder.trusted },
    suggestedAlias: found?.alias,
  };
}

export function aliasesFor(clashes: Clash[]): Aliases {
  return Object.fromEntries(clashes.flatMap(({ skill, alias }) => (alias ? [[ownId(skill), alias]] : [])));
}

/** The aliases that the user takes for the skills which would otherwise have no id of their own. */
export async function offerAliases(
  clashes: Clash[],
  confirm: ((offers: AliasOffer[]) => Promise<boolean>) | undefined,
): Promise<Aliases | undefined> {
  const lost = clashes.filter(({ keepsId }) => keepsId);
  const offers = lost.flatMap(({ skill, holder, alias }) =>
    alias ? [{ id: skill.id, heldBy: holder.qualifiedId, alias, command: aliasCommand(skill, alias) }] : [],
  );
  return offers.length > 0 && (await confirm?.(offers)) ? aliasesFor(lost) : undefined;
}
