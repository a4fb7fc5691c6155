import { basename } from "node:path";
import { asWarning, hasErrors } from "../base/diagnostics.js";
import { groupBy } from "../base/records.js";
import { compareText } from "../base/text.js";
import { shadowWarning } from "../library/precedence.js";
import type { ResolvedLibrary } from "../library/resolve.js";
import { allDiagnostics, type Scan } from "../library/scan.js";
import type { Source } from "../library/sources.js";
import type { Origin } from "../portable/artifact.js";
import type { Selection } from "./selection.js";

function scopeOf({ source }: Origin): string {
  return source.slice(1, source.indexOf("/"));
}

/** Whether skills may be missing whose ids are unknown: a flat manifest, or a package's root, names itself. */
function hidesUnknownIds({ source, refused, diagnostics }: Scan): boolean {
  return hasErrors(diagnostics) || refused.some(({ path }) => path === source.folder || /\.(ya?ml|toml)$/i.test(path));
}

/** The qualified ids of what is there but cannot be read, such as a link into a submodule that is not checked out. */
function unreadIds({ source, refused, diagnostics }: Scan): string[] {
  const links = diagnostics.flatMap(({ code, path }) => (code.startsWith("LINK_") && path ? [path] : []));
  const ids = [...refused.map(({ id }) => id), ...links.map((path) => basename(path, ".md"))];
  return ids.map((id) => `@${source.scope}/${id}`);
}

function select(
  library: ResolvedLibrary,
  includes: (source: Source) => boolean,
  { absentScopes = [], otherScopes = [] }: { absentScopes?: string[]; otherScopes?: string[] } = {},
): Selection {
  const scans = library.scans.filter(({ source }) => includes(source));
  const candidates = library.all.filter(({ source }) => includes(source));
  const groups = [...groupBy(candidates, ({ id }) => id).values()];
  const untrusted = candidates.filter(({ trusted }) => !trusted);
  const unusable = new Set([
    ...untrusted.map(({ id, source }) => `@${source.scope}/${id}`),
    ...scans.flatMap(unreadIds),
  ]);
  const unreadScopes = [...absentScopes, ...scans.filter(hidesUnknownIds).map(({ source }) => source.scope)];
  const skills = groups.map(([first]) => first).filter(({ trusted }) => trusted);
  const selected = new Set(skills.map(({ qualifiedId }) => qualifiedId));

  return {
    skills: skills.sort((a, b) => compareText(a.id, b.id)),
    untrusted,
    hooks: [],
    servers: [],
    leaves(_kind, marker) {
      if (selected.has(marker.source)) return undefined;
      if (otherScopes.includes(scopeOf(marker))) return "other-business";
      return unusable.has(marker.source) || unreadScopes.includes(scopeOf(marker)) ? "unusable" : undefined;
    },
    diagnostics: [
      // A package's lesser faults were shown when it was added, and are not the user's to mend.
      ...scans.flatMap((scan) =>
        scan.source.package ? scan.refused.flatMap((skill) => skill.diagnostics) : allDiagnostics(scan),
      ),
      ...groups.flatMap(([winner, ...losers]) => losers.map((loser) => shadowWarning(winner, loser))),
    ].map(asWarning),
  };
}

/** The repository's own skills and the project's packages. The operator's play no part, so every clone agrees. */
export function selectForProject(library: ResolvedLibrary): Selection {
  const absent = library.projectPackages.filter(({ accepted, folder }) => !accepted || !folder).map(({ name }) => name);
  return select(library, (source) => source.layer === "repository" || source.package?.global === false, {
    absentScopes: absent,
  });
}

export function selectPersonal(library: ResolvedLibrary): Selection {
  return select(library, () => true);
}

/** For a change to a global package, which is no reason to copy the operator's own skills about. */
export function selectGlobalPackages(library: ResolvedLibrary): Selection {
  const selection = select(library, ({ layer }) => layer === "package", { otherScopes: ["operator", "builtin"] });
  const winners = new Set(library.skills);
  return { ...selection, skills: selection.skills.filter((skill) => winners.has(skill)) };
}
