import { join } from "node:path";
import { UsageError, UserError } from "../base/errors.js";
import { editSettings } from "../config/edit-settings.js";
import { openWorkspace, type Workspace } from "../config/workspace.js";
import { resolveLibrary } from "../library/resolve.js";
import { packageRequest, recordTrust, trustJudge } from "../library/trust.js";
import { readProjectPackage } from "../packages/project-packages.js";
import { editCloneNotes } from "../packages/write-notes.js";
import { checkHostFiles } from "../prepare/plan.js";
import { withTargetLock } from "../prepare/run-plan.js";
import { targetOf } from "../prepare/target.js";
import {
  type Aliases,
  aliasEdits,
  aliasTaken,
  checkAliasForms,
  joinAliases,
  listingRenames,
  noSuchSkill,
  ownId,
} from "./aliases.js";
import { findPackage, isSourceOf, type PackageName } from "./find-package.js";
import { hostsInUse, redeliver } from "./redeliver.js";
import type { AliasResult, PackageJobOptions } from "./types.js";

/** The user's own change needs no second yes, but must not accept a package that was waiting for one. */
async function carryTrust(workspace: Workspace, name: string, aliases: Aliases | undefined): Promise<void> {
  const found = readProjectPackage(workspace, name);
  if (found && trustJudge({ ...workspace, trustedForThisRun: false }).judge(packageRequest(found)).accepted)
    await recordTrust(workspace, [packageRequest({ ...found, spec: { ...found.spec, aliases } })]);
}

/** Gives the id that the package itself has for the skill. The caller holds the target's lock. */
async function saveAlias(workspace: Workspace, which: PackageName, typedId: string, alias: string): Promise<string> {
  const { name, global } = which;
  const library = await resolveLibrary(workspace, global ? "personal" : "everything");
  const scan = library.scans.find(({ source }) => isSourceOf(which, source));
  if (!scan) {
    throw new UserError("PACKAGE_NOT_FETCHED", `Package ${name} is not in use yet`, { hint: "Run `kitbag prepare`." });
  }
  const skill = scan.skills.find(({ id }) => id === typedId) ?? scan.skills.find((one) => ownId(one) === typedId);
  if (!skill) throw noSuchSkill(name, typedId, scan.skills);
  const id = ownId(skill);
  checkAliasForms({ [id]: alias });
  const rivals = alias === id ? library.all.filter(({ source }) => isSourceOf(which, source)) : library.all;
  const holder = alias === skill.id ? undefined : rivals.find((other) => other.id === alias);
  if (holder) throw aliasTaken(alias, holder.qualifiedId);

  const present = scan.source.renaming?.aliases;
  const aliases = joinAliases(present, { [id]: alias });
  const edits = [
    ...(global ? [] : aliasEdits(name, present, aliases)),
    ...listingRenames(workspace, which, present, aliases),
  ];
  if (global) editCloneNotes(join(workspace.folders.packages, name), { aliases });
  else await carryTrust(workspace, name, aliases);
  if (edits.length > 0) editSettings((global ? workspace.folders : workspace.project).settingsFile, edits);
  return id;
}

/**
 * Gives the skill `@package/id` another id, and delivers it under that. The id that the package gives it takes an alias
 * away again. Needs no network.
 */
export async function aliasSkill(skill: string, alias: string, options: PackageJobOptions = {}): Promise<AliasResult> {
  const [, typedName, typedId] = /^@([^/]+)\/([^/]+)$/.exec(skill) ?? [];
  if (!typedName || !typedId) {
    throw new UsageError("USAGE", `"${skill}" does not name a package's skill`, { hint: "Write @<package>/<id>." });
  }
  const workspace = openWorkspace(options);
  const which = findPackage(workspace, typedName, options.global);
  const scoped = { ...options, global: which.global };
  const target = targetOf(workspace, which.global);
  if (options.prepare !== false) checkHostFiles(target, hostsInUse(workspace, which.global));
  const id = await withTargetLock(workspace, target, () => saveAlias(openWorkspace(scoped), which, typedId, alias));
  const delivery = await redeliver(scoped);
  return { ...which, id, alias, delivery, diagnostics: (delivery ?? workspace).diagnostics };
}
