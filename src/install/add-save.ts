import { renameSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../base/errors.js";
import { editSettings, type SettingEdit } from "../config/edit-settings.js";
import { openWorkspace, type Workspace } from "../config/workspace.js";
import type { Host } from "../hosts/host.js";
import { trustIfEmpty } from "../library/ask-trust.js";
import type { ResolvedLibrary } from "../library/resolve.js";
import { packageRequest, recordTrust } from "../library/trust.js";
import type { Clone } from "../packages/clone.js";
import { readGlobalPackages } from "../packages/global-packages.js";
import { keepSnapshot } from "../packages/snapshots.js";
import { whilePinning } from "../packages/store-users.js";
import { editCloneNotes } from "../packages/write-notes.js";
import { editPins } from "../packages/write-pins.js";
import { type AddRequest, isSameSource, joinSkills, knownPackages, nameTaken, otherRef } from "./add-request.js";
import { aliasEdits, joinAliases, listingRenames } from "./aliases.js";
import { hostsEdit } from "./host-choice.js";
import { pinEdit, pinsFor } from "./listing-edits.js";
import type { AddOptions } from "./types.js";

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
export async function savePackage(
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
