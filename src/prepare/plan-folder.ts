import { join } from "node:path";
import { type Diagnostic, info, warning } from "../base/diagnostics.js";
import { toDiagnostic } from "../base/errors.js";
import { listFolder } from "../base/files.js";
import { sha256 } from "../base/hash.js";
import { pacer } from "../base/pacer.js";
import { groupBy } from "../base/records.js";
import { nameSome } from "../base/text.js";
import type { Host } from "../hosts/host.js";
import { type LibrarySkill, provenanceOf } from "../library/library-skill.js";
import { MARKER_FILE, type Marker, readMarker } from "../ownership/marker.js";
import { hostCopy } from "./host-copy.js";
import { findsInPlace, inPlaceWarnings } from "./in-place.js";
import type { PlanContext } from "./plan-context.js";
import { type FolderChange, isForeign, planSkill, type SkillPlan } from "./plan-skill.js";
import type { DeliveredSkill } from "./types.js";

/** The plan for one skills folder, which several hosts may read. */
export interface FolderPlan {
  skills: DeliveredSkill[];
  changes: FolderChange[];
  /** The record's claims on this folder once the changes are made. */
  claims: Map<string, string>;
  keptEdits: string[];
  /** Untrusted skills that a reader of this folder goes without. */
  withheld: LibrarySkill[];
  diagnostics: Diagnostic[];
}

/** Some hosts list skills by `name`, so a name that another skill has as its name or id would hide one of them. */
function sharedNames(skills: LibrarySkill[]): Set<string> {
  const names = skills.flatMap(({ id, declaredName = id }) => [...new Set([id, declaredName])]);
  return new Set([...groupBy(names, (name) => name)].filter(([, users]) => users.length > 1).map(([name]) => name));
}

function keptFileDiagnostics(
  path: string,
  { edited, conflicts, added, marker, change }: SkillPlan,
  isWanted: boolean,
): Diagnostic[] {
  const hint = `--force replaces it after a backup. To make the skill your own, delete its ${MARKER_FILE}.`;
  const conflict = isWanted
    ? "Your version was kept, though the source has changed"
    : "You edited this, so it was not removed";
  return [
    ...edited.map((file) =>
      warning("FILE_EDITED", "Your edit of this delivered file was kept", { path: join(path, file), hint }),
    ),
    ...conflicts.map((file) => warning("FILE_CONFLICT", conflict, { path: join(path, file), hint: marker && hint })),
    ...(change && added.length > 0
      ? [info("FILES_KEPT", `Your own files were kept: ${nameSome(added)}`, { path })]
      : []),
  ];
}

export async function planFolder(context: PlanContext, folder: string, readers: Host[]): Promise<FolderPlan> {
  const { target, selection, record, force, workspace } = context;
  const finders = readers.map((host) => findsInPlace(host, target.foldersReadBy(host)));
  const isInPlace = (skill: LibrarySkill): boolean => finders.every((finds) => finds(skill));
  const withheld = selection.untrusted.filter((skill) => !isInPlace(skill));
  const plan: FolderPlan = { skills: [], changes: [], claims: new Map(), keptEdits: [], withheld, diagnostics: [] };
  const shared = sharedNames([...selection.skills, ...selection.untrusted.filter(isInPlace)]);
  const selected = new Map(selection.skills.map((skill) => [skill.id, skill]));
  const folders = new Set(listFolder(folder).flatMap((entry) => (entry.isDirectory() ? [entry.name] : [])));

  function keepClaim(path: string): void {
    const claim = record?.skills[target.relative(path)];
    if (claim) plan.claims.set(target.relative(path), claim);
  }

  function adopt(path: string, skillPlan: SkillPlan, isWanted: boolean): void {
    if (skillPlan.change) plan.changes.push(skillPlan.change);
    if (skillPlan.marker) plan.claims.set(target.relative(path), sha256(skillPlan.marker));
    plan.keptEdits.push(
      ...[...skillPlan.edited, ...skillPlan.conflicts].map((file) => target.relative(join(path, file))),
    );
    plan.diagnostics.push(...keptFileDiagnostics(path, skillPlan, isWanted));
  }

  function deliver(path: string, marker: Marker | undefined, skill: LibrarySkill): void {
    if (!marker && isForeign(path)) {
      const hint = "Rename or remove yours to get the other.";
      plan.diagnostics.push(
        warning("FOLDER_NOT_OURS", `This is yours, so ${skill.qualifiedId} was not delivered here`, { path, hint }),
      );
      return;
    }
    const { form, files } = hostCopy(skill, readers, shared.has(skill.declaredName ?? skill.id), workspace.settings);
    adopt(
      path,
      planSkill(path, marker, { id: skill.id, source: skill.qualifiedId, scope: target.scope, files }, force),
      true,
    );
    plan.skills.push({ ...provenanceOf(skill), form });
  }

  function withdraw(path: string, marker: Marker): void {
    if (!record || Object.hasOwn(record.skills, target.relative(path))) {
      adopt(path, planSkill(path, marker, undefined, force), false);
      return;
    }
    const hint = `Delete the folder, or delete its ${MARKER_FILE} to make it your own.`;
    plan.diagnostics.push(
      warning("COPY_UNCLAIMED", "This copy was delivered elsewhere, so it was left alone", { path, hint }),
    );
  }

  function planOne(id: string, path: string): void {
    const found = folders.has(id) ? readMarker(path) : undefined;
    const marker = found?.scope === target.scope ? found : undefined;
    const skill = selected.get(id);
    if (marker && selection.leaves(marker)) keepClaim(path);
    else if (skill && !isInPlace(skill)) deliver(path, marker, skill);
    else {
      if (marker) withdraw(path, marker);
      if (!skill) return;
      plan.skills.push({ ...provenanceOf(skill), form: "in-place" });
      plan.diagnostics.push(...readers.flatMap((host) => inPlaceWarnings(host, skill)));
    }
  }

  const pause = pacer();
  for (const id of new Set([...selected.keys(), ...folders])) {
    const path = join(folder, id);
    try {
      planOne(id, path);
    } catch (error) {
      keepClaim(path);
      plan.diagnostics.push(toDiagnostic(error, path));
    }
    await pause();
  }
  return plan;
}
