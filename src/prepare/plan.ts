import { type Diagnostic, warning } from "../base/diagnostics.js";
import { unlessBroken } from "../base/errors.js";
import type { Host } from "../hosts/host.js";
import { HOSTS, hostPlaces } from "../hosts/hosts.js";
import { settingsReader } from "../hosts/read-settings.js";
import type { LibrarySkill } from "../library/library-skill.js";
import { readRecord } from "../ownership/record.js";
import { readersOf, settingFilesOf, skillsFolderOf } from "./places.js";
import type { PlanContext } from "./plan-context.js";
import { type FolderPlan, planFolder } from "./plan-folder.js";
import { planRecord, type RecordPlan } from "./plan-record.js";
import { planSetting, planSettingRemoval, type SettingChange, type SettingPlan } from "./plan-setting.js";
import type { FolderChange } from "./plan-skill.js";
import { NOTHING } from "./selection.js";
import type { Target } from "./target.js";
import type { HostDelivery } from "./types.js";

/** All that a run will write, as data, so that a dry run sees exactly what the real one does. */
export interface Plan {
  target: Target;
  skillsFolders: string[];
  settingFiles: string[];
  folders: FolderChange[];
  settings: SettingChange[];
  record: RecordPlan;
  hosts: HostDelivery[];
  keptEdits: string[];
  withheld: LibrarySkill[];
  diagnostics: Diagnostic[];
}

/** Throws what planning would throw for a broken or misdirected host file, before a job changes anything else. */
export function checkHostFiles(target: Target, hosts: Host[]): void {
  readRecord(target.recordFile);
  for (const host of hosts) {
    target.skillsFolder(host);
    for (const setting of host.skills.settings) planSetting(target, setting);
  }
}

function planSettings({ workspace, target }: PlanContext, host: Host, isWanted: boolean): SettingPlan[] {
  if (!isWanted) {
    const reachable = host.skills.settings.filter((setting) => unlessBroken(() => target.settingFile(setting)));
    return reachable.map((setting) => planSettingRemoval(target, setting));
  }
  const places = hostPlaces(workspace);
  return host.skills.settings.map((setting) => {
    const plan = planSetting(target, setting);
    if (!plan.inForce || target.scope === "global") return plan;
    const arrivals = { scope: target.scope, skills: true, servers: false, hooks: false };
    for (const step of host.stepsLeft(arrivals, places, settingsReader(places, plan.diagnostics)))
      plan.diagnostics.push(warning("HOST_NEEDS_TRUST", step.message, { hint: step.hint }));
    return plan;
  });
}

/** Plans the selection for the hosts in `deliverTo`, and the removal of kitbag's files for those in `withdrawFrom`. */
export async function planDelivery(context: PlanContext, deliverTo: Host[], withdrawFrom: Host[]): Promise<Plan> {
  const { target } = context;
  const hosts = HOSTS.filter((host) => deliverTo.includes(host) || withdrawFrom.includes(host));
  const deliveredFolders = deliverTo.map(target.skillsFolder);
  const skillsFolders = [...new Set(hosts.flatMap((host) => skillsFolderOf(target, host) ?? []))];
  const settingFiles = settingFilesOf(target, hosts);

  // A link can make two hosts' folders one, so the plan is by folder, and for every host that reads it.
  const byFolder = new Map<string, FolderPlan>();
  for (const folder of skillsFolders) {
    const selection = deliveredFolders.includes(folder) ? context.selection : NOTHING;
    byFolder.set(folder, await planFolder({ ...context, selection }, folder, readersOf(target, folder)));
  }
  const folderPlans = [...byFolder.values()];

  const settingPlans: SettingPlan[] = [];
  const deliveries: HostDelivery[] = [];
  for (const host of hosts) {
    const folder = deliverTo.includes(host) ? target.skillsFolder(host) : undefined;
    const plan = folder && byFolder.get(folder);
    if (plan) deliveries.push({ host: host.id, folder: target.relative(folder), skills: plan.skills });
    settingPlans.push(...planSettings(context, host, Boolean(plan && plan.skills.length + plan.claims.size > 0)));
  }

  const record = planRecord(context, [...skillsFolders, ...settingFiles], {
    skills: Object.fromEntries(folderPlans.flatMap((plan) => [...plan.claims])),
    settings: settingPlans.flatMap(({ claim }) => claim ?? []),
  });
  return {
    target,
    skillsFolders,
    settingFiles,
    folders: folderPlans.flatMap(({ changes }) => changes),
    settings: settingPlans.flatMap(({ change }) => change ?? []),
    record,
    hosts: deliveries,
    keptEdits: folderPlans.flatMap(({ keptEdits }) => keptEdits),
    withheld: [...new Set(folderPlans.flatMap(({ withheld }) => withheld))],
    diagnostics: [...folderPlans, ...settingPlans, record].flatMap(({ diagnostics }) => diagnostics),
  };
}
