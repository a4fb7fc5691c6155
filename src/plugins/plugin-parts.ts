import { type Diagnostic, info, warning } from "../base/diagnostics.js";
import { realLocation } from "../base/paths.js";
import { groupBy } from "../base/records.js";
import { compareText, nameSome } from "../base/text.js";
import { readFolder } from "../catalog/read-folder.js";
import type { Limits } from "../config/settings.js";
import type { Hook, Server } from "../portable/artifact.js";
import type { WantedFiles } from "../portable/files.js";
import { findPlugins, type Plugin, safeId } from "./find-plugins.js";
import { attempt, type Findings } from "./findings.js";
import { notCarriedNote, otherParts } from "./not-carried.js";
import { readHandlers } from "./plugin-hooks.js";
import { readServers } from "./plugin-servers.js";
import { folderUses } from "./plugin-skills.js";

interface PluginSource {
  /** The package's name. */
  name: string;
  /** The package's folder, after its `path`. */
  folder: string;
  /** The real folder that nothing may lead out of. Default: `folder`, which must then be no link of the package's. */
  boundary?: string;
  /** The skills that the user chose, and so all that they want of it. */
  only?: string[];
}

/** Hooks and servers are sorted by id. The diagnostics sum up `notCarried`, and none is an error. */
export interface PluginParts extends Findings {
  hooks: Hook[];
  servers: Server[];
}

/** The first of each id, in any letter case, since ids become folders. */
function firstOfEachId<T extends { id: string }>(
  kind: string,
  found: { plugin: Plugin; part: T }[],
  diagnostics: Diagnostic[],
): T[] {
  const groups = [...groupBy(found, ({ part }) => part.id.toLowerCase()).values()];
  const bringsFiles = (part: T): boolean => "files" in part;
  for (const [first, ...others] of groups) {
    for (const { plugin, part } of others) {
      if (!bringsFiles(part) && JSON.stringify(part) === JSON.stringify(first.part)) continue;
      const message = `The ${kind} ${part.id} of plugin ${plugin.name} was left out: plugin ${first.plugin.name} has one with that id`;
      const hint = "To choose, add one plugin's folder as the package.";
      diagnostics.push(warning("PLUGIN_ID_TAKEN", message, { path: plugin.folder, hint }));
    }
  }
  return groups.map(([{ part }]) => part).sort((a, b) => compareText(a.id, b.id));
}

function onlySkillsNote(name: string, { hooks, servers }: PluginParts): Diagnostic[] {
  const parts = [...hooks.map(({ id }) => `hook ${id}`), ...servers.map(({ id }) => `server ${id}`)];
  if (parts.length === 0) return [];
  const message = `Only chosen skills are taken from package ${name}, and not its ${nameSome(parts)}`;
  return [info("PLUGIN_PARTS_NOT_CHOSEN", message, { hint: "Add it again without --skill to take all of it." })];
}

function readParts(source: PluginSource, readFiles: (plugin: Plugin) => WantedFiles): PluginParts {
  const findings: Findings = { notCarried: [], diagnostics: [] };
  const plugins = attempt(findings, `Every plugin of package ${source.name}`, () =>
    findPlugins(source.name, source.folder, source.boundary ?? realLocation(source.folder), findings),
  );
  const read = new Map<Plugin, WantedFiles>();
  const filesOf = (plugin: Plugin): WantedFiles => {
    const files = read.get(plugin) ?? readFiles(plugin);
    read.set(plugin, files);
    return files;
  };
  const origin = (id: string) => ({ id, source: `@${source.name}/${id}` });

  const hooks = plugins.flatMap((plugin) =>
    attempt(findings, `Every hook of plugin ${plugin.name}`, () => {
      const handlers = readHandlers(plugin, findings);
      if (handlers.length === 0) return [];
      const id = safeId(plugin.name, safeId(source.name, "plugin"));
      return [{ plugin, part: { ...origin(id), files: filesOf(plugin), handlers, fromPlugin: true as const } }];
    }),
  );
  const servers = plugins.flatMap((plugin) =>
    readServers(plugin, () => filesOf(plugin), findings).map((server) => ({
      plugin,
      part: { ...origin(server.id), ...server },
    })),
  );
  const others = plugins.flatMap((plugin) =>
    attempt(findings, `A part of plugin ${plugin.name}`, () => [...otherParts(plugin), ...folderUses(plugin)]),
  );
  return {
    hooks: firstOfEachId("hook", hooks, findings.diagnostics),
    servers: firstOfEachId("server", servers, findings.diagnostics),
    notCarried: [...findings.notCarried, ...others],
    diagnostics: findings.diagnostics,
  };
}

/** The hooks and MCP servers of a package that is a Claude Code plugin or marketplace. */
export function readPluginParts(source: PluginSource, limits: Limits): PluginParts {
  if (source.only) {
    const all = readParts(source, () => new Map());
    const notCarried = all.notCarried.filter(({ skill }) => skill && source.only?.includes(skill));
    const diagnostics = [...onlySkillsNote(source.name, all), ...notCarriedNote(source.name, notCarried)];
    return { hooks: [], servers: [], notCarried, diagnostics };
  }
  const parts = readParts(source, ({ folder, boundary }) => readFolder(folder, { boundary, limits }));
  return { ...parts, diagnostics: [...parts.diagnostics, ...notCarriedNote(source.name, parts.notCarried)] };
}
