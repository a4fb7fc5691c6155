import { type Diagnostic, warning } from "../base/diagnostics.js";
import type { Workspace } from "../config/workspace.js";
import { MARKER_FILE } from "../ownership/marker-file.js";
import type { DiscoverOptions, Discovery } from "../skill/discover.js";
import { presumedId, type SkillEntry } from "../skill/entry.js";
import type { Skill } from "../skill/skill.js";
import { OWN_SKILLS_FOLDER } from "./source-labels.js";
import type { Source } from "./sources.js";

/** `skill` is absent when it was refused, or turned out to be no skill. */
export interface ReadEntry {
  entry: SkillEntry;
  skill?: Skill;
  diagnostics: Diagnostic[];
}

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

export function scanOf(source: Source, read: ReadEntry[], diagnostics: Diagnostic[]): Scan {
  const scan: Scan = { source, skills: [], refused: [], diagnostics };
  for (const { entry, skill, diagnostics } of read) {
    if (skill) scan.skills.push({ id: skill.header.id, entry, source, diagnostics, ...skill });
    else if (diagnostics.length > 0)
      scan.refused.push({ id: presumedId(entry), path: entry.path, source, diagnostics });
  }
  return scan;
}

export function discoverOptions(
  { settings }: Workspace,
  { layout, boundary, rootName, renaming }: Source,
): DiscoverOptions {
  return { layout, boundary, rootName, renaming, mostFiles: settings["limits.bundleFiles"] };
}

export function sourceDiagnostics(
  { folders }: Workspace,
  source: Source,
  { diagnostics, deliveredCopies }: Pick<Discovery, "diagnostics" | "deliveredCopies">,
): Diagnostic[] {
  // kitbag never delivers into its own folders, so someone put a marked copy there and expects to see it.
  const isOwn = source.folder === folders.skills || source.label.endsWith(OWN_SKILLS_FOLDER);
  const hint = `Delete its ${MARKER_FILE} to make it your own.`;
  const strays = (isOwn ? deliveredCopies : []).map((path) =>
    warning("DELIVERED_COPY", "This is a delivered copy, so it is no source", { path, hint }),
  );
  return [...diagnostics, ...strays];
}
