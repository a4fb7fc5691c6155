// AIR prepares a project from the operator's own catalog, which kitbag uses for a project only when it is named.
import { statIfExists } from "../base/files.js";
import { shellWord } from "../base/text.js";
import { HOSTS } from "../hosts/hosts.js";
import type { ResolvedLibrary } from "../library/resolve.js";
import { readAirManifest } from "../ownership/air-manifest.js";
import { byRunning } from "./check.js";
import { projectDelivery } from "./delivery.js";
import type { FileSurvey } from "./survey.js";
import type { Fix } from "./types.js";

/** The operator's manifest, where the project has no catalog and one --config would name all of theirs. */
export function unnamedCatalog(library: ResolvedLibrary | undefined): string | undefined {
  const { project, personal } = library?.catalogs ?? {};
  const [source, ...others] = personal?.place.sources ?? [];
  return !project && source && others.length === 0 && statIfExists(source)?.isFile() ? source : undefined;
}

export interface Takeover {
  /** Of the skills, hooks and servers that AIR wrote. */
  ids: string[];
  /** It has a blank to fill where kitbag cannot tell which catalog AIR had. */
  command: string;
  /** Absent then, and where nothing is left to take over. */
  fix?: Fix;
}

/** What AIR wrote in the project, for as long as kitbag has delivered nothing of a catalog there. */
export function pendingTakeover(survey: FileSurvey): Takeover | undefined {
  const { workspace, library, options } = survey;
  const manifest = readAirManifest(workspace);
  if (!manifest || projectDelivery(survey)?.delivered.some(({ catalog }) => catalog)) return undefined;
  const ids = [...manifest.skills, ...manifest.hooks, ...manifest.mcpServers];
  const host = HOSTS.find(({ id }) => id === manifest.adapter);
  const config = options.config ?? unnamedCatalog(library);
  if (!host) return undefined;
  const catalog = config ? shellWord(config) : library?.catalogs.project ? undefined : "<air.json>";
  const command = `kitbag prepare ${host.id}${catalog ? ` --config ${catalog}` : ""}`;
  const fix = byRunning(command, "to take them over, with any --root that you gave AIR");
  return { ids, command, fix: ids.length === 0 || catalog === "<air.json>" ? undefined : fix };
}
