import { type Diagnostic, warning } from "../base/diagnostics.js";
import { UserError } from "../base/errors.js";
import { groupBy } from "../base/records.js";
import type { Host } from "../hosts/host.js";
import { HOSTS, hostPlaces } from "../hosts/hosts.js";
import { settingsReader } from "../hosts/read-settings.js";
import type { LibrarySkill } from "../library/library-skill.js";
import { claimedPaths, readRecord } from "../ownership/record.js";
import type { PlanContext } from "./plan-context.js";
import { type FolderPlan, planFolder } from "./plan-folder.js";
import { planRecord, type RecordPlan } from "./plan-record.js";
import { planSetting, type SettingChange, type SettingPlan } from "./plan-setting.js";
import type { FolderChange } from "./plan-skill.js";
import { NOTHING } from "./select.js";
import type { Target } from "./target.js";
import type { HostDelivery } from "./types.js";

/** All that a run will write, as data, so that a dry run sees exactly what the real one does. */
export interface Plan {
  target: Target;
  skillsFolders: string[];
  folders: FolderChange[];
  settings: SettingChange[];
  record: RecordPlan;
  hosts: HostDelivery[];
  keptEdits: string[];
  withheld: LibrarySkill[];
  diagnostics: Diagnostic[];
}

/** A host's skills folder, then its settings files; nothing for a host whose paths kitbag refuses to write through. */
function placesOf(target: Target, host: Host): string[] {
  try {
    return [target.skillsFolder(host), ...host.skills.settings.map(target.settingFile)];
  } catch (error) {
    if (error instanceof UserError) return [];
    throw error;
  }
}

/** The hosts that an earlier run delivered to. */
export function preparedHosts(target: Target): Host[] {
  const record = readRecord(target.recordFile);
  const claimed = record ? claimedPaths(record) : [];
  return HOSTS.filter((host) =>
    placesOf(target, host).some((place) => claimed.some((path) => `${path}/`.startsWith(`${target.relative(place)}/`))),
  );
}

/** The hosts whose files kitbag may write at all. */
export function reachableHosts(target: Target): Host[] {
  return HOSTS.filter((host) => placesOf(target, host).length > 0);
}

/** Throws what planning would throw for a broken or misdirected host file, before a job changes anything else. */
export function checkHostFiles(target: Target, hosts: Host[]): void {
  readRecord(target.recordFile);
  for (const host of hosts) {
    target.skillsFolder(host);
    for (const setting of host.skills.settings) planSetting(target, setting, false);
  }
}

function planSettings({ workspace, target }: PlanContext, host: Host, isWanted: boolean): SettingPlan[] {
  const places = hostPlaces(workspace);
  return host.skills.settings.map((setting) => {
    const plan = planSetting(target, setting, isWanted);
    if (!plan.inForce || target.scope === "global") return plan;
    const step = setting.stepLeft(places, settingsReader(places, plan.diagnostics));
    if (step) plan.diagnostics.push(warning("HOST_NEEDS_TRUST", step.message, { hint: step.hint }));
    return plan;
  });
}

/** Plans the selection for the hosts in `deliverTo`, and the removal of kitbag's files for those in `withdrawFrom`. */
export async function planDelivery(context: PlanContext, deliverTo: Host[], withdrawFrom: Host[]): Promise<Plan> {
  const { target } = context;
  const hosts = HOSTS.filter((host) => deliverTo.includes(host) || withdrawFrom.includes(host));
  const folderPlans: FolderPlan[] = [];
  const settingPlans: SettingPlan[] = [];
  const deliveries: HostDelivery[] = [];

  // A link can make two hosts' folders one, so the plan is by folder, and for every host that reads it.
  const byFolder = groupBy(hosts, target.skillsFolder);
  for (const [folder, named] of byFolder) {
    const readers = HOSTS.filter((host) => placesOf(target, host)[0] === folder);
    const selection = named.some((host) => deliverTo.includes(host)) ? context.selection : NOTHING;
    const plan = await planFolder({ ...context, selection }, folder, readers);
    folderPlans.push(plan);
    for (const host of named) {
      const delivers = deliverTo.includes(host);
      if (delivers) deliveries.push({ host: host.id, folder: target.relative(folder), skills: plan.skills });
      settingPlans.push(...planSettings(context, host, delivers && plan.skills.length + plan.claims.size > 0));
    }
  }

  const folders = folderPlans.flatMap(({ changes }) => changes);
  const settings = settingPlans.flatMap(({ change }) => change ?? []);
  const claims = {
    changed: [...folders.map(({ folder }) => folder), ...settings.map(({ file }) => file)],
    folders: [...byFolder.keys()],
    files: hosts.flatMap((host) => host.skills.settings.map(target.settingFile)),
    skills: new Map(folderPlans.flatMap((plan) => [...plan.claims])),
    settings: settingPlans.flatMap(({ claim }) => claim ?? []),
  };
  const record = planRecord(
    context,
    claims,
    HOSTS.flatMap((host) => placesOf(target, host)),
  );
  return {
    target,
    skillsFolders: claims.folders,
    folders,
    settings,
    record,
    hosts: deliveries,
    keptEdits: folderPlans.flatMap(({ keptEdits }) => keptEdits),
    withheld: [...new Set(folderPlans.flatMap(({ withheld }) => withheld))],
    diagnostics: [...folderPlans, ...settingPlans, record].flatMap(({ diagnostics }) => diagnostics),
  };
}
