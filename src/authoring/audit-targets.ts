// Which files stand for a skill, a package's parts or a catalog.
import { readlinkSync } from "node:fs";
import { basename, dirname } from "node:path";
import type { KnownId } from "../audit/known-ids.js";
import type { Target } from "../audit/rule.js";
import { unlessBroken } from "../base/errors.js";
import { isInside, portableRelative, realLocation } from "../base/paths.js";
import { groupBy } from "../base/records.js";
import type { Layer } from "../library/digest.js";
import { resourceFile } from "../library/library-skill.js";
import { scopedId } from "../library/precedence.js";
import type { ScannedSkill } from "../library/scan.js";
import { declarationsOf, findPlugins, HOOKS_FILE } from "../plugins/find-plugins.js";
import { attempt, type Findings } from "../plugins/findings.js";
import type { Hook, Server } from "../portable/artifact.js";

const STANDING: Record<Layer, number> = { repository: 0, package: 1, operator: 2, builtin: 3 };

export function knownIdOf({ id, source }: Pick<ScannedSkill, "id" | "source">): KnownId {
  return {
    id,
    qualifiedId: scopedId({ id, source }),
    source: `${source.layer} ${source.scope}`,
    standing: STANDING[source.layer],
  };
}

/** A link as it is written, without opening what it leads to. Without `root`, it is known to lead out. */
export function linkTarget(path: string, root?: string): Target {
  const real = unlessBroken(() => realLocation(path));
  // A clone's settings are its user's, and can hold credentials.
  const leavesSource =
    !root || !real || !isInside(root, real) || portableRelative(root, real).split("/").includes(".git");
  return { path, link: { text: unlessBroken(() => readlinkSync(path)) ?? "", leavesSource } };
}

export function skillTargets(skill: ScannedSkill, within?: string): Target[] {
  const { entry, resources, declaredName, source } = skill;
  const { qualifiedId: artifact, ...known } = knownIdOf(skill);
  const root = (): string =>
    within ?? source.boundary?.folder ?? realLocation(source.catalog ? dirname(entry.path) : source.folder);
  const links = entry.diagnostics.flatMap(({ code, path }) =>
    path && (code === "LINK_OUTSIDE" || code === "LINK_BROKEN") ? [{ code, ...linkTarget(path, root()) }] : [],
  );
  const targets: Target[] = [
    { path: entry.file, role: "instructions", pathInBundle: basename(entry.file), skill: { ...known, declaredName } },
    ...resources.map(({ path }) => ({ path: resourceFile(skill, path), pathInBundle: path })),
    // A link that is broken here may lead somewhere on another machine.
    ...links
      .filter(({ code, link }) => code === "LINK_OUTSIDE" || link?.leavesSource)
      .map(({ path, link }) => ({ path, link, pathInBundle: portableRelative(dirname(entry.file), path) })),
  ];
  return targets.map((target) => ({ ...target, artifact }));
}

export function partTargets(part: Hook | Server): Target[] {
  const files = "files" in part ? [...(part.files?.values() ?? [])] : [];
  return files.flatMap((file) => ("copyOf" in file ? [{ path: file.copyOf, artifact: part.source }] : []));
}

/** The files that declare the hooks and servers of a package's plugins, whatever their names. */
export function declarationTargets(name: string, folder: string, boundary: string): Target[] {
  // Reading the parts has reported these faults already.
  const ignored: Findings = { notCarried: [], diagnostics: [] };
  return attempt(ignored, name, () => findPlugins(name, folder, boundary, ignored))
    .flatMap((plugin) => [
      ...declarationsOf(plugin, "hooks", HOOKS_FILE, ignored),
      ...declarationsOf(plugin, "mcpServers", ".mcp.json", ignored),
    ])
    .map(({ path }) => ({ path, role: "settings" }));
}

/** One for each file, and one for each link. What an earlier target says of it wins. */
export function mergeTargets(targets: Target[]): Target[] {
  return [...groupBy(targets, ({ path, link }) => `${link ? "link" : "file"} ${path}`).values()].map((same) =>
    Object.assign({}, ...same.toReversed()),
  );
}
