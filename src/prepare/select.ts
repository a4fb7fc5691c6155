import { asWarning, type Diagnostic } from "../base/diagnostics.js";
import { packageParts } from "../library/package-parts.js";
import { type ResolvedLibrary, withoutSkillsAt } from "../library/resolve.js";
import type { Source } from "../library/sources.js";
import type { Origin } from "../portable/artifact.js";
import type { PrepareOptions } from "./options.js";
import { type Choice, choose, nothingChosen } from "./select-catalog.js";
import { selectParts } from "./select-parts.js";
import { doublesOfChosen, selectSkills } from "./select-skills.js";
import type { Selection } from "./selection.js";

/** What a run looks after: `packages` is all but what a catalog brings, and `catalog` is only that. */
export type Concern = "everything" | "packages" | "catalog";

export interface Selected extends Omit<Choice, "diagnostics"> {
  /** Less the repository's doubles of the chosen skills. */
  library: ResolvedLibrary;
  selection: Selection;
  /** The catalog cannot be delivered as asked, so nothing may be written. The selection's errors say why. */
  blocked: boolean;
}

const LENIENT_CODES = ["DANGLING_ID", "BODY_MISSING"];

function scopeOf({ source }: Origin): string {
  return source.slice(1, source.indexOf("/"));
}

function isAboutUnreadPart({ severity, code }: Diagnostic): boolean {
  return severity !== "info" && code !== "PLUGIN_ID_TAKEN";
}

/** The operator's skills play no part in a project, so every clone agrees. */
function sourcesFor(concern: Concern, global = false): (source: Source) => boolean {
  if (!global) return (source) => source.layer === "repository" || source.package?.global === false;
  // A change to a global package is no reason to copy the operator's own skills about.
  return ({ layer }) => concern === "everything" || layer === "package";
}

function isOtherBusiness(origin: Origin, concern: Concern, global = false): boolean {
  if (concern === "catalog") return !origin.catalog;
  return concern === "packages" && (origin.catalog || (global && ["operator", "builtin"].includes(scopeOf(origin))));
}

/** What a run is to deliver from a library of the view that fits its target. */
export async function select(whole: ResolvedLibrary, concern: Concern, options: PrepareOptions): Promise<Selected> {
  const { global } = options;
  const choice: Choice =
    concern === "packages" ? { chosen: nothingChosen(), diagnostics: [] } : await choose(whole, options);
  const { catalog, chosen } = choice;
  const library = withoutSkillsAt(whole, doublesOfChosen(whole, choice));
  const includes = sourcesFor(concern, global);
  const skill = selectSkills(library, includes, choice);
  const packages = packageParts(
    library.workspace,
    library.scans.filter(({ source }) => includes(source)),
  );
  const { hook, server } = selectParts(library, packages, choice);

  const takenByOperator = (id: string): boolean =>
    library.all.some((other) => other.id === id && other.source.layer === "operator" && !other.source.catalog);
  const skills =
    global && concern === "packages" ? skill.skills.filter(({ id }) => !takenByOperator(id)) : skill.skills;
  const delivered = {
    skill: new Set(skills.map(({ qualifiedId }) => qualifiedId)),
    hook: new Set(hook.parts.map(({ source }) => source)),
    server: new Set(server.parts.map(({ source }) => source)),
  };
  const unusable = { skill: new Set(skill.unusable), hook: new Set(hook.unusable), server: new Set(server.unusable) };
  const absent = library.projectPackages.filter(({ accepted, folder }) => !accepted || !folder).map(({ name }) => name);
  const faulty = packages
    .filter(({ diagnostics }) => diagnostics.some(isAboutUnreadPart))
    .map(({ source }) => source.scope);
  const isCatalogWhole =
    !catalog || (catalog.complete && (catalog.place.owner !== "repository" || library.repositoryTrusted));

  const soften = (diagnostic: Diagnostic): Diagnostic =>
    options.lenient && LENIENT_CODES.includes(diagnostic.code) ? asWarning(diagnostic) : diagnostic;
  const diagnostics = [
    ...[choice, skill, hook, server].flatMap(({ diagnostics }) => diagnostics.map(soften)),
    ...packages.flatMap(({ diagnostics }) => diagnostics.filter(({ severity }) => severity !== "info")),
  ];
  const selection: Selection = {
    skills,
    untrusted: skill.untrusted,
    hooks: hook.parts,
    servers: server.parts,
    leaves(kind, origin) {
      if (delivered[kind].has(origin.source)) return undefined;
      if (isOtherBusiness(origin, concern, global)) return "other-business";
      const unreadScopes = [...absent, ...(kind === "skill" ? skill.unreadScopes : faulty)];
      const isUnread = origin.catalog ? !isCatalogWhole : unreadScopes.includes(scopeOf(origin));
      return isUnread || unusable[kind].has(origin.source) ? "unusable" : undefined;
    },
    diagnostics,
  };
  const blocked = diagnostics.some(({ severity, code }) => severity === "error" && code !== "HELD_BACK");
  return { library, catalog, chosen, selection, blocked };
}
