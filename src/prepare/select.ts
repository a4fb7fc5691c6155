import type { Diagnostic } from "../base/diagnostics.js";
import { leniently } from "../catalog/lenient.js";
import type { LibraryCatalog } from "../library/library-catalog.js";
import type { LibrarySkill } from "../library/library-skill.js";
import { type PackageParts, packageParts } from "../library/package-parts.js";
import { type ResolvedLibrary, withAllEnabled, withoutSkillsAt } from "../library/resolve.js";
import type { Source } from "../library/sources.js";
import type { Origin } from "../portable/artifact.js";
import type { PrepareOptions } from "./options.js";
import { OWN_SOURCE, ownParts } from "./own-parts.js";
import { type Choice, choose, noChoice } from "./select-catalog.js";
import { chooseNative } from "./select-native.js";
import { selectParts } from "./select-parts.js";
import { doublesOfChosen, selectSkills } from "./select-skills.js";
import type { Selection } from "./selection.js";

/**
 * What a run looks after: `packages` is all but what a catalog brings, `catalog` is only that, and `own` is only the
 * gateway and what else kitbag brings itself.
 */
export type Concern = "everything" | "packages" | "catalog" | "own";

export interface Selected extends Omit<Choice, "diagnostics"> {
  /** The repository's skills that give way to chosen ones, as their sources or as copies of them. */
  doubles: LibrarySkill[];
  /** Without the doubles. */
  library: ResolvedLibrary;
  selection: Selection;
  /** The catalog cannot be delivered as asked, so nothing may be written. The selection's errors say why. */
  blocked: boolean;
}

function scopeOf({ source }: Origin): string {
  return source.slice(1, source.indexOf("/"));
}

function isAboutUnreadPart({ severity, code }: Diagnostic): boolean {
  return severity !== "info" && code !== "PLUGIN_ID_TAKEN";
}

/** The operator's skills play no part in a project, so every clone agrees. */
function sourcesFor(concern: Concern, global = false): (source: Source) => boolean {
  if (concern === "own") return () => false;
  if (!global) return (source) => source.layer === "repository" || source.package?.global === false;
  // A change to a global package is no reason to copy the operator's own skills about.
  return ({ layer }) => concern === "everything" || layer === "package";
}

function isOtherBusiness(origin: Origin, concern: Concern, global = false): boolean {
  if (concern === "catalog") return !origin.catalog;
  if (origin.source === OWN_SOURCE) return false;
  if (concern === "own") return true;
  return concern === "packages" && (origin.catalog || (global && ["operator", "builtin"].includes(scopeOf(origin))));
}

/** The scopes of the packages that may hold more than this run can see. */
function unreadPackages(
  { projectPackages }: ResolvedLibrary,
  packages: PackageParts[],
): Record<"absent" | "faulty", string[]> {
  return {
    absent: projectPackages.filter(({ accepted, folder }) => !accepted || !folder).map(({ name }) => name),
    faulty: packages.filter(({ diagnostics }) => diagnostics.some(isAboutUnreadPart)).map(({ source }) => source.scope),
  };
}

/** An untrusted repository's catalog is read no further than the repository. */
function isReadWhole({ repositoryTrusted }: ResolvedLibrary, { complete, place }: LibraryCatalog): boolean {
  return complete && (place.owner !== "repository" || repositoryTrusted);
}

function unlessOperatorHas({ all }: ResolvedLibrary, skills: LibrarySkill[]): LibrarySkill[] {
  const own = new Set(
    all
      .filter(({ source, disabled }) => source.layer === "operator" && !source.catalog && !disabled)
      .map(({ id }) => id),
  );
  return skills.filter(({ id }) => !own.has(id));
}

/** What a run is to deliver from a library of the view that fits its target. */
export async function select(visible: ResolvedLibrary, concern: Concern, options: PrepareOptions): Promise<Selected> {
  const { global, lenient } = options;
  const whole = global ? visible : withAllEnabled(visible);
  const choice = concern === "packages" || concern === "own" ? noChoice() : await choose(whole, options);
  const doubles = doublesOfChosen(whole, choice);
  const library = withoutSkillsAt(whole, doubles);
  const includes = sourcesFor(concern, global);
  const scans = library.scans.filter(({ source }) => !source.catalog && includes(source));
  const packages = packageParts(library.workspace, scans);
  const skill = selectSkills(library, scans, choice);
  const { hook, server } = selectParts(library, packages, choice);
  const skills = global && concern === "packages" ? unlessOperatorHas(library, skill.skills) : skill.skills;

  const delivered = {
    skill: new Set(skills.map(({ qualifiedId }) => qualifiedId)),
    hook: new Set(hook.parts.map(({ source }) => source)),
    server: new Set(server.parts.map(({ source }) => source)),
  };
  const unusable = { skill: new Set(skill.unusable), hook: new Set(hook.unusable), server: new Set(server.unusable) };
  const { absent, faulty } = unreadPackages(library, packages);
  const leaves: Selection["leaves"] = (kind, origin) => {
    if (delivered[kind].has(origin.source)) return undefined;
    if (kind === "skill" && library.byName.get(origin.source)?.disabled) return undefined;
    if (isOtherBusiness(origin, concern, global)) return "other-business";
    // A forgotten --root or --config must not take a team's guards away. AIR's callers expect just that, though.
    if (origin.catalog && choice.isUnsaid && concern === "everything") return "unasked";
    const isUnread = origin.catalog
      ? choice.catalog && !isReadWhole(library, choice.catalog)
      : [...absent, ...(kind === "skill" ? skill.unreadScopes : faulty)].includes(scopeOf(origin));
    return isUnread || unusable[kind].has(origin.source) ? "unusable" : undefined;
  };

  const found = { skills, untrusted: skill.untrusted, hooks: hook.parts, servers: server.parts };
  // AIR's callers get what they chose, and nothing else.
  const listing = concern === "catalog" ? undefined : chooseNative(library, skills, options);
  const own = concern === "catalog" ? undefined : ownParts(library.workspace, found, global);
  const diagnostics = [
    ...[choice, skill, hook, server, listing, own].flatMap((part) => part?.diagnostics ?? []),
    // What kitbag does not carry of a plugin was said when it was added.
    ...packages.flatMap(({ diagnostics }) => diagnostics.filter(({ severity }) => severity !== "info")),
  ].map((diagnostic) => (lenient ? leniently(diagnostic) : diagnostic));
  return {
    library,
    catalog: choice.catalog,
    chosen: choice.chosen,
    doubles: whole.all.filter(({ entry, source }) => !source.catalog && doubles.has(entry.path)),
    selection: { ...found, native: listing?.native, own: own?.own, leaves, diagnostics },
    blocked: diagnostics.some(({ severity, code }) => severity === "error" && code !== "HELD_BACK"),
  };
}
