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
import { isForeign } from "./folder-contents.js";
import { hostCopy } from "./host-copy.js";
import { findsInPlace, inPlaceWarnings } from "./in-place.js";
import type { PlanContext } from "./plan-context.js";
import { type FolderChange, planSkill, type SkillPlan } from "./plan-skill.js";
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

interface FolderContext extends PlanContext {
  readers: Host[];
  isInPlace(skill: LibrarySkill): boolean;
  sharedNames: Set<string>;
  wereEmpty: Set<string>;
}

/** One name in the skills folder: what kitbag has there, and the skill that belongs there. */
interface Slot {
  path: string;
  /** The path as the record spells it. */
  key: string;
  marker?: Marker;
  skill?: LibrarySkill;
}

interface SlotPlan {
  delivered?: DeliveredSkill;
  change?: FolderChange;
  claim?: string;
  keptEdits?: string[];
  diagnostics: Diagnostic[];
}

/** Some hosts list skills by `name`, so a name that another skill has as its name or id would hide one of them. */
function sharedNames(skills: LibrarySkill[]): Set<string> {
  const names = skills.flatMap(({ id, declaredName = id }) => [...new Set([id, declaredName])]);
  return new Set([...groupBy(names, (name) => name)].filter(([, users]) => users.length > 1).map(([name]) => name));
}

function slotPlan({ path, key }: Slot, skillPlan: SkillPlan, conflictMessage: string): SlotPlan {
  const { change, marker, edited, conflicts, added } = skillPlan;
  const hint = marker && `Pass --force to discard it after a backup. To own the skill, delete its ${MARKER_FILE}.`;
  const about = (file: string) => ({ path: join(path, file), hint });
  const diagnostics = [
    ...edited.map((file) => warning("FILE_EDITED", "Your edit of this delivered file was kept", about(file))),
    ...conflicts.map((file) => warning("FILE_CONFLICT", conflictMessage, about(file))),
  ];
  if (change && added.length > 0) {
    diagnostics.push(info("FILES_KEPT", `Your own files were kept: ${nameSome(added)}`, { path }));
  }
  const keptEdits = [...edited, ...conflicts].map((file) => `${key}/${file}`);
  return { change, claim: marker && sha256(marker), keptEdits, diagnostics };
}

function planCopy(context: FolderContext, slot: Slot, skill: LibrarySkill): SlotPlan {
  const { path, marker } = slot;
  if (!marker && isForeign(path)) {
    const message = `This is yours, so ${skill.qualifiedId} was not delivered here`;
    const hint = "Rename or remove yours to get the other.";
    return { diagnostics: [warning("FOLDER_NOT_OURS", message, { path, hint })] };
  }
  const nameIsShared = context.sharedNames.has(skill.declaredName ?? skill.id);
  const { form, files } = hostCopy(skill, context.readers, nameIsShared, context.workspace.settings);
  const wanted = { id: skill.id, source: skill.qualifiedId, scope: context.target.scope, files };
  const skillPlan = planSkill(path, marker, wanted, context.force);
  return {
    ...slotPlan(slot, skillPlan, "Your version was kept, though the source now has something else here"),
    delivered: { ...provenanceOf(skill), form },
  };
}

function planRemoval({ record, force, wereEmpty }: FolderContext, slot: Slot): SlotPlan {
  const { path, key, marker } = slot;
  if (!marker) return { diagnostics: [] };
  if (!Object.hasOwn(record.skills, key)) {
    const message = "This copy was delivered elsewhere, so it was left alone";
    const hint = `Delete the folder, or delete its ${MARKER_FILE} to make it your own.`;
    return { diagnostics: [warning("COPY_UNCLAIMED", message, { path, hint })] };
  }
  const skillPlan = planSkill(path, marker, undefined, force);
  // The folder itself is the user's, so only its files go.
  if (skillPlan.change && wereEmpty.has(key)) skillPlan.change.whole = false;
  return slotPlan(slot, skillPlan, "You edited this, so it was not removed");
}

function planSlot(context: FolderContext, slot: Slot): SlotPlan {
  const { path, key, marker, skill } = slot;
  const reasonToLeave = marker && context.selection.leaves("skill", marker);
  if (marker && reasonToLeave) {
    const note = info("COPY_KEPT", `This earlier copy stays while ${marker.source} cannot be used`, { path });
    return { claim: context.record.skills[key], diagnostics: reasonToLeave === "unusable" ? [note] : [] };
  }
  if (!skill) return planRemoval(context, slot);
  if (!context.isInPlace(skill)) return planCopy(context, slot, skill);

  const removal = planRemoval(context, slot);
  return {
    ...removal,
    delivered: { ...provenanceOf(skill), form: "in-place" },
    diagnostics: [...removal.diagnostics, ...context.readers.flatMap((host) => inPlaceWarnings(host, skill))],
  };
}

export async function planFolder(planContext: PlanContext, folder: string, readers: Host[]): Promise<FolderPlan> {
  const { target, selection, record } = planContext;
  const finders = readers.map((host) => findsInPlace(host, target.foldersReadBy(host)));
  const isInPlace = (skill: LibrarySkill): boolean => finders.every((finds) => finds(skill));
  const context: FolderContext = {
    ...planContext,
    readers,
    isInPlace,
    sharedNames: sharedNames([...selection.skills, ...selection.untrusted.filter(isInPlace)]),
    wereEmpty: new Set(record.wereEmpty),
  };
  const selected = new Map(selection.skills.map((skill) => [skill.id, skill]));
  const present = new Set(listFolder(folder).flatMap((entry) => (entry.isDirectory() ? [entry.name] : [])));

  const slots = new Map<string, SlotPlan>();
  const pause = pacer();
  for (const id of new Set([...selected.keys(), ...present])) {
    const path = join(folder, id);
    const key = target.relative(path);
    try {
      const found = present.has(id) ? readMarker(path) : undefined;
      const marker = found?.scope === target.scope ? found : undefined;
      slots.set(key, planSlot(context, { path, key, marker, skill: selected.get(id) }));
    } catch (error) {
      slots.set(key, { claim: record.skills[key], diagnostics: [toDiagnostic(error, path)] });
    }
    await pause();
  }

  const plans = [...slots.values()];
  return {
    skills: plans.flatMap(({ delivered }) => delivered ?? []),
    changes: plans.flatMap(({ change }) => change ?? []),
    claims: new Map([...slots].flatMap(([key, { claim }]) => (claim ? [[key, claim]] : []))),
    keptEdits: plans.flatMap(({ keptEdits }) => keptEdits ?? []),
    withheld: selection.untrusted.filter((skill) => !isInPlace(skill)),
    diagnostics: plans.flatMap(({ diagnostics }) => diagnostics),
  };
}
