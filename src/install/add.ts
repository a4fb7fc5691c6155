import { renameSync } from "node:fs";
import { join } from "node:path";
import { type Diagnostic, info } from "../base/diagnostics.js";
import { UserError } from "../base/errors.js";
import { isInside, realLocation } from "../base/paths.js";
import { editSettings, type SettingEdit } from "../config/edit-settings.js";
import { openWorkspace, type Workspace } from "../config/workspace.js";
import type { Host } from "../hosts/host.js";
import { trustIfEmpty } from "../library/ask-trust.js";
import { type ResolvedLibrary, resolveLibrary } from "../library/resolve.js";
import { packageRequest, recordTrust } from "../library/trust.js";
import type { Clone } from "../packages/clone.js";
import { readGlobalPackages } from "../packages/global-packages.js";
import { keepSnapshot } from "../packages/snapshots.js";
import { snapshotFolder } from "../packages/store.js";
import { whilePinning } from "../packages/store-users.js";
import { editCloneNotes } from "../packages/write-notes.js";
import { editPins } from "../packages/write-pins.js";
import { checkHostFiles } from "../prepare/plan.js";
import { withTargetLock } from "../prepare/run-plan.js";
import { targetOf } from "../prepare/target.js";
import { askForHosts, askForSkills, presumedHosts } from "./add-choice.js";
import { withRequestedFiles } from "./add-files.js";
import { previewPackage } from "./add-preview.js";
import {
  type AddRequest,
  isSameSource,
  joinSkills,
  knownPackages,
  nameTaken,
  otherRef,
  settleRequest,
  withAliases,
} from "./add-request.js";
import { aliasEdits, joinAliases, listingRenames } from "./aliases.js";
import { offerAliases } from "./clashes.js";
import { hostsEdit } from "./host-choice.js";
import { pinEdit, pinsFor } from "./listing-edits.js";
import { hostsInUse, redeliver } from "./redeliver.js";
import type { AddOptions, AddResult, PackagePreview } from "./types.js";

async function saveToProject(
  workspace: Workspace,
  { name, spec }: AddRequest,
  clone: Clone,
  edits: SettingEdit[],
): Promise<void> {
  const pin = keepSnapshot(workspace, spec, clone);
  await recordTrust(workspace, [packageRequest({ name, spec, pin })]);
  // The lock first: a pin without a package is harmless, while a package without its pin would float.
  editPins(workspace.project, (pins) => pins.set(name, pin));
  const own = Object.hasOwn(workspace.settings.packages, name)
    ? [
        ...(["ref", "skills"] as const).map((key) => ({ at: ["packages", name, key], value: spec[key] })),
        ...aliasEdits(name, workspace.settings.packages[name]?.aliases, spec.aliases),
      ]
    : [{ at: ["packages", name], value: spec }];
  editSettings(workspace.project.settingsFile, [...edits, ...own]);
}

async function saveGlobally(
  workspace: Workspace,
  { name, spec }: AddRequest,
  clone: Clone,
  edits: SettingEdit[],
): Promise<void> {
  const packages = await readGlobalPackages(workspace);
  const installed = packages.find((other) => other.name === name);
  const order = installed ? installed.order : Math.max(0, ...packages.map((other) => other.order ?? 0)) + 1;
  const { ref, path, skills, aliases } = spec;
  editCloneNotes(installed?.folder ?? clone.folder, { order, ref, path, skills, aliases });
  if (!installed) renameSync(clone.folder, join(workspace.folders.packages, name));
  if (edits.length > 0) editSettings(workspace.folders.settingsFile, edits);
}

/** The caller holds the target's lock. */
async function save(
  library: ResolvedLibrary,
  request: AddRequest,
  clone: Clone,
  hosts: Host[],
  options: AddOptions,
): Promise<void> {
  const global = options.global === true;
  // Read again, since another run may have added something while this one fetched.
  const current = openWorkspace(options);
  const rival = (await knownPackages(current, global)).find(
    ({ name }) => name.toLowerCase() === request.name.toLowerCase(),
  );
  if (rival && (rival.name !== request.name || !isSameSource(current, rival.spec, request.spec)))
    throw nameTaken(rival.name);
  if (rival && global && rival.spec.ref !== request.spec.ref) throw otherRef(rival.name);
  // The clone was made from the installed one, and has no origin to take its place with.
  if (!rival && global && request.commit)
    throw new UserError("PACKAGE_CHANGED", `${request.name} was removed meanwhile`, { hint: "Add it again." });
  const skills = rival ? joinSkills(rival.spec.skills, request.spec.skills) : request.spec.skills;
  const aliases = joinAliases(rival?.spec.aliases, request.newAliases);
  const joined = { ...request, spec: { ...request.spec, skills, aliases } };
  if (!global) await trustIfEmpty(library);
  const renames = listingRenames(current, { name: request.name, global }, rival?.spec.aliases, aliases);
  const pins = pinEdit(current, global, pinsFor(request, options.all), renames);
  const edits = [...hostsEdit(current, global, hosts), ...renames, ...pins];
  if (global) await saveGlobally(current, joined, clone, edits);
  else await whilePinning(current, "project", () => saveToProject(current, joined, clone, edits));
}

/** Delivery meets the package's faults again, under their paths in the store. */
function wasPreviewed({ folders }: Workspace, preview: PackagePreview, { code, path }: Diagnostic): boolean {
  const folder = preview.global ? join(folders.packages, preview.name) : snapshotFolder(folders, preview.commit);
  return (
    path !== undefined &&
    isInside(realLocation(folder), path) &&
    preview.diagnostics.some((shown) => shown.code === code)
  );
}

/**
 * Fetches a git repository of skills or Claude Code plugins, has `confirm` accept what it holds, pins it and delivers it.
 * `source` is a git URL, a GitHub `owner/repo` or browser URL, or a path. Nothing from the package runs.
 */
export async function addPackage(source: string, options: AddOptions): Promise<AddResult> {
  const global = options.global === true;
  const workspace = openWorkspace(options);
  const target = targetOf(workspace, global);
  const checkedHosts = (added: Host[]): Host[] => {
    const hosts = options.prepare === false ? [] : hostsInUse(workspace, global, added);
    checkHostFiles(target, hosts);
    return hosts;
  };
  const presumed = presumedHosts(workspace, options);
  // Before the fetch, which can be long.
  checkedHosts(presumed);
  const whole = await settleRequest(workspace, source, options);
  const library = await resolveLibrary(workspace, global ? "personal" : "everything");

  const outcome = await withRequestedFiles(workspace, whole, global, async (clone) => {
    const request = await askForSkills(workspace, whole, clone, options);
    const chosen = await askForHosts(workspace, options, presumed);
    const hosts = checkedHosts(chosen);
    const look = (asked: AddRequest) =>
      previewPackage(library, asked, clone, { target, hosts, pins: pinsFor(asked, options.all) });
    const { preview, clashes } = await look(request);
    if (!(await options.confirm(preview))) return { declined: true, package: preview };
    const aliases = await offerAliases(clashes, options.confirmAliases);
    const accepted = aliases ? withAliases(request, aliases) : request;
    const added = aliases ? (await look(accepted)).preview : preview;
    await withTargetLock(workspace, target, () => save(library, accepted, clone, chosen, options));
    return { declined: false, package: added };
  });

  const delivery = outcome.declined ? undefined : await redeliver(options);
  const later = (delivery ?? workspace).diagnostics.filter((found) => !wasPreviewed(workspace, outcome.package, found));
  const diagnostics = [...outcome.package.diagnostics, ...later];
  if (!outcome.declined && !delivery && options.prepare !== false) {
    const hint = `Run \`kitbag prepare${global ? " --global" : ""} <host>\` to deliver it.`;
    diagnostics.push(info("NO_HOSTS", "The package is in your library, but no host is chosen", { hint }));
  }
  return { ...outcome, delivery, diagnostics };
}
