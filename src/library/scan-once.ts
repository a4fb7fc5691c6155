// Reading without the stored index, for folders that will not last or are no source.
import { pacer } from "../base/pacer.js";
import type { Workspace } from "../config/workspace.js";
import { type Discovery, discoverSkills } from "../skill/discover.js";
import { readSkill } from "../skill/read-skill.js";
import { narrowing } from "./narrow.js";
import { discoverOptions, type ReadEntry, type Scan, scanOf, sourceDiagnostics } from "./scan.js";
import type { Source } from "./sources.js";

export async function scanEntries(
  workspace: Workspace,
  source: Source,
  found: Omit<Discovery, "watched">,
): Promise<Scan> {
  const pause = pacer((done) => workspace.onProgress?.(`Reading skills: ${done}/${found.entries.length}`));
  const read: ReadEntry[] = [];
  for (const entry of found.entries) {
    const { skill, diagnostics } = readSkill(entry, workspace.settings);
    read.push({ entry, skill, diagnostics: [...diagnostics, ...entry.diagnostics] });
    await pause();
  }
  return scanOf(source, read, sourceDiagnostics(workspace, source, found));
}

export async function scanSource(workspace: Workspace, source: Source): Promise<Scan> {
  const scan = await scanEntries(workspace, source, discoverSkills(source.folder, discoverOptions(workspace, source)));
  const { isWanted, missing } = narrowing(source, scan, ({ header }) => header.dependencies);
  return {
    source,
    skills: scan.skills.filter(isWanted),
    refused: scan.refused.filter(isWanted),
    diagnostics: [...scan.diagnostics, ...missing],
  };
}
