import { join } from "node:path";
import { warning } from "../base/diagnostics.js";
import { statIfExists } from "../base/files.js";
import { pacer } from "../base/pacer.js";
import { pathBelow } from "../base/paths.js";
import { compareText, nameSome } from "../base/text.js";
import type { KnownCopies } from "../disclosure/native-listing.js";
import type { Host } from "../hosts/host.js";
import { HOSTS } from "../hosts/hosts.js";
import { bundleFolder, type LibrarySkill, provenanceOf } from "../library/library-skill.js";
import { isOnboardedFor } from "../library/onboarded.js";
import { MARKER_FILE } from "../ownership/marker-file.js";
import type { Ownership } from "../portable/artifact.js";
import type { WantedFiles } from "../portable/files.js";
import { SKILL_FILE } from "../skill/bundle.js";
import { gatewayFiles } from "./gateway.js";
import { hostCopy } from "./host-copy.js";
import { inPlaceWarnings } from "./in-place.js";
import { originalInPlaceWarning } from "./onboarded.js";
import { sameNameWarnings } from "./other-winners.js";
import { OWN_ID, OWN_SOURCE } from "./own-parts.js";
import { onDemandFor, planBudget } from "./plan-budget.js";
import type { PlanContext } from "./plan-context.js";
import { attempt, emptyFolder, fillFolder, isLeftAlone, keepFolder, type Slot, slotsOf } from "./plan-folder.js";
import { NOTHING } from "./selection.js";
import { type Placement, placeSkills, type SkillsFolder } from "./skill-placement.js";
import type { DeliveredSkill, HostDelivery } from "./types.js";

export interface SkillsPlan {
  /** For each host that the run delivers to. */
  byHost: Map<Host, Pick<HostDelivery, "folder" | "skills" | "onDemand" | "gateway">>;
  /** What each of them will list of the target. */
  listedBytes: Map<Host, number>;
  /** The copies that every host will show just as the library has read them. */
  plainCopies: KnownCopies;
  /** Untrusted skills that a host goes without. */
  withheld: LibrarySkill[];
}

/** Plans one folder for all the hosts that get skills there. Gives the ids that arrive. */
async function planSkillsFolder(
  context: PlanContext,
  { path, readers, hasGateway, nameOf, textOf }: SkillsFolder,
  skills: LibrarySkill[],
): Promise<Set<string>> {
  const wanted = new Map<string, { owner: Ownership; files: () => WantedFiles }>(
    skills.map((skill) => [
      skill.id,
      {
        owner: { source: skill.qualifiedId, catalog: skill.source.catalog },
        files() {
          const text = textOf(skill);
          return hostCopy(text ?? skill, readers, nameOf(skill), context.workspace.settings, !text);
        },
      },
    ]),
  );
  if (hasGateway) wanted.set(OWN_ID, { owner: { source: OWN_SOURCE }, files: gatewayFiles });

  function planSlot(slot: Slot): boolean {
    const copy = wanted.get(slot.id);
    if (slot.marker && isLeftAlone(context, slot, slot.marker, copy?.owner.source)) keepFolder(context, slot);
    else if (!copy) emptyFolder(context, slot);
    else return fillFolder(context, slot, copy.owner, copy.files);
    return false;
  }

  const arrived = new Set<string>();
  const pause = pacer();
  for (const slot of slotsOf(context, "skill", path, [...wanted.keys()].sort(compareText))) {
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

function deliveredTo(
  context: PlanContext,
  placement: Placement,
  folders: SkillsFolder[],
  arrived: Map<string, Set<string>>,
): DeliveredSkill[] {
  const { selection, draft, target } = context;
  const onboarded = selection.skills.filter((skill) => isOnboardedFor(skill, placement.host.id));
  const originals = onboarded.filter(placement.isInPlace).flatMap(({ original }) => original ?? []);
  draft.diagnostics.push(...originalInPlaceWarning(placement.host, originals));
  const inPlace = new Set(selection.skills.filter(placement.isInPlace));
  draft.diagnostics.push(
    ...sameNameWarnings(
      placement.host,
      [...inPlace].map((skill) => skill.original ?? skill),
    ),
  );
  return selection.skills.flatMap((skill): DeliveredSkill[] => {
    if (inPlace.has(skill)) {
      const read = skill.original ?? skill;
      draft.diagnostics.push(...inPlaceWarnings(placement.host, read));
      return [
        { ...provenanceOf(read), form: "in-place", folder: target.relative(bundleFolder(read) ?? read.entry.path) },
      ];
    }
    const folder = placement.folderFor(skill);
    if (!folder || !arrived.get(folder)?.has(skill.id)) return [];
    const form = folders.find(({ path }) => path === folder)?.textOf(skill) ? "copy" : "stub";
    return [{ ...provenanceOf(skill), form, folder: target.relative(pathBelow(folder, skill.id)) }];
  });
}

/** Whether no file of it could hide it from a host, or pass for another skill. */
function isPlain({ portable, header, resources }: LibrarySkill): boolean {
  const matters = (path: string): boolean =>
    path.endsWith(SKILL_FILE) || HOSTS.some(({ skills }) => skills.hiddenBy?.file === path);
  return portable && header.implicitActivation && !resources.some(({ path }) => matters(path));
}

/** Several hosts share a folder, so the plan is by folder, and for every host that gets its skills there. */
export async function planSkills(context: PlanContext): Promise<SkillsPlan> {
  const { target, selection } = context;
  const { served, folders } = placeSkills(context);
  const budget = await planBudget(context, folders);
  const arrived = new Map<string, Set<string>>();
  const plainCopies: KnownCopies = new Map();
  for (const folder of folders) {
    const scoped = folder.isServed ? context : { ...context, selection: NOTHING };
    const skills = budget.native.get(folder.path) ?? [];
    const ids = await planSkillsFolder(scoped, folder, skills);
    arrived.set(folder.path, ids);
    for (const skill of skills) {
      const [path, text] = [pathBelow(folder.path, skill.id), folder.textOf(skill)];
      if (text && isPlain(text) && ids.has(skill.id) && !context.draft.mixed.has(path))
        plainCopies.set(path, { name: folder.nameOf(skill), description: text.header.description });
    }
  }

  const byHost: SkillsPlan["byHost"] = new Map();
  for (const placement of served) {
    const folder = placement.folders[0] ?? target.pathOf(placement.host.skills.folder);
    byHost.set(placement.host, {
      folder: target.relative(folder),
      skills: deliveredTo(context, placement, folders, arrived),
      onDemand: onDemandFor(placement, selection.skills, budget),
      gateway: selection.own?.gateway === true && arrived.get(folder)?.has(OWN_ID) === true,
    });
    noteHidden(context, placement, [...arrived.keys()]);
  }
  const withheld = selection.untrusted.filter((skill) => served.some((user) => !user.isInPlace(skill)));
  return { byHost, listedBytes: budget.bytes, plainCopies, withheld };
}
