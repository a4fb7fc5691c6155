import { join } from "node:path";
import { warning } from "../base/diagnostics.js";
import { statIfExists } from "../base/files.js";
import { pacer } from "../base/pacer.js";
import { groupBy } from "../base/records.js";
import { nameSome } from "../base/text.js";
import type { Host } from "../hosts/host.js";
import { bundleFolder, type LibrarySkill, provenanceOf } from "../library/library-skill.js";
import { MARKER_FILE } from "../ownership/marker.js";
import { needsLoader } from "../skill/manifest.js";
import { hostCopy } from "./host-copy.js";
import { inPlaceWarnings } from "./in-place.js";
import { reachable, skillsFoldersOf } from "./places.js";
import type { PlanContext } from "./plan-context.js";
import { attempt, emptyFolder, fillFolder, isLeftAlone, keepFolder, type Slot, slotsOf } from "./plan-folder.js";
import { NOTHING } from "./selection.js";
import { type Placement, placementOf, readersByFolder } from "./skill-placement.js";
import type { DeliveredSkill } from "./types.js";

export interface SkillsPlan {
  /** For each host that the run delivers to. */
  byHost: Map<Host, { folder: string; skills: DeliveredSkill[] }>;
  /** Untrusted skills that a host goes without. */
  withheld: LibrarySkill[];
}

/** Some hosts list skills by `name`, so a name that another skill has as its name or id would hide one of them. */
function sharedNames(skills: LibrarySkill[]): Set<string> {
  const names = skills.flatMap(({ id, declaredName = id }) => [...new Set([id, declaredName])]);
  return new Set([...groupBy(names, (name) => name)].filter(([, users]) => users.length > 1).map(([name]) => name));
}

/** Plans one folder for all the hosts that get skills there. Gives the ids that arrive. */
async function planSkillsFolder(
  context: PlanContext,
  folder: string,
  users: Placement[],
  readers: Host[],
): Promise<Set<string>> {
  const { selection, workspace } = context;
  const belongs = (skill: LibrarySkill): boolean =>
    users.some((user) => user.folderFor(skill) === folder && !user.isInPlace(skill));
  const wanted = new Map(selection.skills.filter(belongs).map((skill) => [skill.id, skill]));
  const seenAnyway = selection.untrusted.filter((skill) => users.some((user) => user.isInPlace(skill)));
  const shared = sharedNames([...selection.skills, ...seenAnyway]);

  function planSlot(slot: Slot): boolean {
    const skill = wanted.get(slot.id);
    if (slot.marker && isLeftAlone(context, slot, slot.marker, skill?.qualifiedId)) keepFolder(context, slot);
    else if (!skill) emptyFolder(context, slot);
    else {
      const files = () => hostCopy(skill, readers, shared.has(skill.declaredName ?? skill.id), workspace.settings);
      return fillFolder(context, slot, { source: skill.qualifiedId, catalog: skill.source.catalog }, files);
    }
    return false;
  }

  const arrived = new Set<string>();
  const pause = pacer();
  for (const slot of slotsOf(context, "skill", folder, wanted.keys())) {
    if (attempt(context, slot, () => planSlot(slot))) arrived.add(slot.id);
    await pause();
  }
  return arrived;
}

/** Names the hidden skills that a host goes without, and those that it sees in a folder that this run leaves alone. */
function noteHidden(context: PlanContext, placement: Placement, planned: string[]): void {
  const { selection, draft, target } = context;
  const { host } = placement;
  const hidden = selection.skills.filter((skill) => !skill.header.implicitActivation && !placement.isInPlace(skill));
  const homeless = hidden.filter((skill) => !placement.folderFor(skill)).map(({ id }) => id);
  if (homeless.length > 0) {
    const reason = host.skills.canHide ? "another chosen host reads its folder and" : "it";
    const message = `${host.name} gets no hidden skills, as ${reason} would show them to the model: ${nameSome(homeless)}`;
    draft.diagnostics.push(warning("HIDDEN_SKILL_WITHHELD", message, { hint: "`kitbag load <id>` gives one." }));
  }
  const unplanned = host.skills.canHide ? [] : target.foldersReadBy(host).filter((folder) => !planned.includes(folder));
  for (const path of unplanned.flatMap((folder) => hidden.map(({ id }) => join(folder, id)))) {
    if (!statIfExists(join(path, MARKER_FILE))) continue;
    const hint = "Prepare all your hosts in one run, so that the skill is taken out of there.";
    draft.diagnostics.push(
      warning("HIDDEN_SKILL_SHOWN", `${host.name} shows this hidden skill to its model`, { path, hint }),
    );
  }
}

function deliveredTo(context: PlanContext, placement: Placement, arrived: Map<string, Set<string>>): DeliveredSkill[] {
  const { selection, draft, target } = context;
  return selection.skills.flatMap((skill): DeliveredSkill[] => {
    if (placement.isInPlace(skill)) {
      draft.diagnostics.push(...inPlaceWarnings(placement.host, skill));
      return [
        { ...provenanceOf(skill), form: "in-place", folder: target.relative(bundleFolder(skill) ?? skill.entry.path) },
      ];
    }
    const folder = placement.folderFor(skill);
    if (!folder || !arrived.get(folder)?.has(skill.id)) return [];
    const form = needsLoader(skill.header) ? "stub" : "copy";
    return [{ ...provenanceOf(skill), form, folder: target.relative(join(folder, skill.id)) }];
  });
}

/** Several hosts share a folder, so the plan is by folder, and for every host that gets its skills there. */
export async function planSkills(context: PlanContext): Promise<SkillsPlan> {
  const { target, selection, deliverTo, withdrawFrom, staying } = context;
  const readersOf = readersByFolder(context);
  const served = deliverTo.map((host) => placementOf(context, host, readersOf));
  const others = staying.map((host) => placementOf(context, host, readersOf));
  const folders = [...deliverTo, ...withdrawFrom]
    .flatMap(skillsFoldersOf)
    .flatMap((path) => reachable(target, path) ?? []);

  const arrived = new Map<string, Set<string>>();
  for (const folder of new Set(folders)) {
    const [own = [], theirs = []] = [served, others].map((list) =>
      list.filter((user) => user.folders.includes(folder)),
    );
    if (own.length === 0 && theirs.length > 0) continue;
    const isServed = deliverTo.some((host) => skillsFoldersOf(host).some((path) => reachable(target, path) === folder));
    const scoped = isServed ? context : { ...context, selection: NOTHING };
    arrived.set(folder, await planSkillsFolder(scoped, folder, [...own, ...theirs], readersOf(folder)));
  }

  const byHost: SkillsPlan["byHost"] = new Map();
  for (const placement of served) {
    const folder = placement.folders[0] ?? target.pathOf(placement.host.skills.folder);
    byHost.set(placement.host, { folder: target.relative(folder), skills: deliveredTo(context, placement, arrived) });
    noteHidden(context, placement, [...arrived.keys()]);
  }
  return { byHost, withheld: selection.untrusted.filter((skill) => served.some((user) => !user.isInPlace(skill))) };
}
