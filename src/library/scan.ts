import { type Diagnostic, warning } from "../base/diagnostics.js";
import { didYouMean } from "../base/nearest.js";
import { groupBy } from "../base/records.js";
import type { Workspace } from "../config/workspace.js";
import { MARKER_FILE } from "../ownership/marker.js";
import { type Discovery, discoverSkills } from "../skill/discover.js";
import type { SkillEntry } from "../skill/entry.js";
import { parseSkillReference } from "../skill/ids.js";
import type { Skill } from "../skill/skill.js";
import { type CacheUse, readEntries } from "./cached-reading.js";
import { OWN_SKILLS_FOLDER, type Source } from "./sources.js";

export interface ScannedSkill extends Skill {
  id: string;
  entry: SkillEntry;
  source: Source;
  diagnostics: Diagnostic[];
}

/** A skill that could not be read. `id` is its folder or file name. */
export interface RefusedSkill {
  id: string;
  path: string;
  source: Source;
  diagnostics: Diagnostic[];
}

export interface Scan {
  source: Source;
  /** In order of precedence. */
  skills: ScannedSkill[];
  refused: RefusedSkill[];
  /** About the folder itself; each skill has its own. */
  diagnostics: Diagnostic[];
}

export function allDiagnostics({ skills, refused, diagnostics }: Scan): Diagnostic[] {
  return [...diagnostics, ...[...refused, ...skills].flatMap((skill) => skill.diagnostics)];
}

/** Keeps the chosen ids, and the dependencies that they could not load without. */
function narrow(scan: Scan, chosen: string[]): Scan {
  const byId = groupBy(scan.skills, ({ id }) => id);
  const wanted = new Set(chosen);
  for (const id of wanted) {
    for (const dependency of byId.get(id)?.[0].header.dependencies ?? [])
      wanted.add(parseSkillReference(dependency).id);
  }
  const refused = scan.refused.filter(({ id }) => wanted.has(id));
  const missing = chosen
    .filter((id) => !byId.has(id) && !refused.some((skill) => skill.id === id))
    .map((id) =>
      warning("PACKAGE_SKILL_MISSING", `Package ${scan.source.scope} has no skill "${id}"`, {
        hint: didYouMean(id, byId.keys()) ?? "Add the package without --skill to see what it has.",
      }),
    );
  const skills = scan.skills.filter(({ id }) => wanted.has(id));
  return { ...scan, skills, refused, diagnostics: [...scan.diagnostics, ...missing] };
}

export async function scanEntries(
  workspace: Workspace,
  source: Source,
  found: Discovery,
  cache?: CacheUse,
): Promise<Scan> {
  const scan: Scan = { source, skills: [], refused: [], diagnostics: found.diagnostics };
  for (const [entry, { skill, diagnostics: own }] of await readEntries(workspace, found.entries, cache)) {
    const diagnostics = [...own, ...entry.diagnostics];
    if (skill) scan.skills.push({ ...skill, id: skill.header.id, entry, source, diagnostics });
    else if (diagnostics.length > 0) scan.refused.push({ id: entry.name, path: entry.path, source, diagnostics });
  }
  return scan;
}

/** Finds and reads the skills of one source. Pass `cache: false` for a folder that will not last. */
export async function scanSource(workspace: Workspace, source: Source, { cache = true } = {}): Promise<Scan> {
  const cacheUse = cache ? { key: JSON.stringify([source.folder, source.rootName]), listedAt: Date.now() } : undefined;
  const found = discoverSkills(source.folder, { ...source, mostFiles: workspace.settings["limits.bundleFiles"] });
  const scan = await scanEntries(workspace, source, found, cacheUse);

  // kitbag never delivers into its own folders, so someone put a marked copy there and expects to see it.
  if (source.folder === workspace.folders.skills || source.label.endsWith(OWN_SKILLS_FOLDER)) {
    const hint = `Delete its ${MARKER_FILE} to make it your own.`;
    for (const path of found.deliveredCopies) {
      scan.diagnostics.push(warning("DELIVERED_COPY", "This is a delivered copy, so it is no source", { path, hint }));
    }
  }
  return source.only ? narrow(scan, source.only) : scan;
}
