import { dirname } from "node:path";
import type { Diagnostic } from "../base/diagnostics.js";
import { unlessBroken } from "../base/errors.js";
import type { KnownCopies } from "../disclosure/native-listing.js";
import type { Host } from "../hosts/host.js";
import { HOSTS } from "../hosts/hosts.js";
import type { LibrarySkill } from "../library/library-skill.js";
import type { AirItem } from "../ownership/air-manifest.js";
import { mergeClaims, readRecord } from "../ownership/record.js";
import { readTomlEntry } from "../ownership/toml-entry.js";
import type { FolderChange } from "./compare-folder.js";
import { OWN_SOURCE } from "./own-parts.js";
import { preparedHosts, readOwned } from "./owned.js";
import { foldersOf, reachable, sectionsOf, settingsFileOf } from "./places.js";
import type { PlanContext, PlanDraft, PlanRequest } from "./plan-context.js";
import { planHooks, planServers } from "./plan-host.js";
import type { ProgramChange } from "./plan-program.js";
import { planRecord, type RecordPlan } from "./plan-record.js";
import { planRules } from "./plan-rules.js";
import { planSetting, planSettingRemoval } from "./plan-setting.js";
import { planSkills, type SkillsPlan } from "./plan-skills.js";
import { NOTHING } from "./selection.js";
import { finishDrafts, type SettingsDraft } from "./settings-draft.js";
import { noteStepsLeft } from "./steps-left.js";
import { inheritFromAir, unregisterAirHooks } from "./takeover.js";
import { readHostFile, type Target } from "./target.js";
import type { HostDelivery } from "./types.js";

/** All that a run will write, as data, so that a dry run sees exactly what the real one does. */
export interface Plan {
  target: Target;
  /** The folders and files of the run's hosts, where a killed run may have left something. */
  swept: { folders: string[]; files: string[] };
  folders: FolderChange[];
  programs: ProgramChange[];
  settings: SettingsDraft[];
  record: RecordPlan;
  hosts: HostDelivery[];
  /** What each host will list of the target. */
  listedBytes: Map<Host, number>;
  plainCopies: KnownCopies;
  unasked: string[];
  keptEdits: string[];
  holdingSecrets: string[];
  takenFromAir: AirItem[];
  withheld: LibrarySkill[];
  diagnostics: Diagnostic[];
}

/** Throws for a broken or misdirected host file, before a job changes anything else. */
export function checkHostFiles(target: Target, hosts: Host[]): void {
  const record = readRecord(target.recordFile);
  for (const host of hosts) {
    target.pathOf(host.skills.folder);
    for (const { file, at } of host.skills.settings) {
      const path = target.pathOf(file);
      readTomlEntry(readHostFile(target, path), at, path);
    }
    for (const { file, formatOf } of sectionsOf(host)) {
      // A link out of the project matters only once there is something to write through it.
      const path = unlessBroken(() => settingsFileOf(target, file, record));
      if (path) formatOf(path).read(readHostFile(target, path));
    }
  }
}

function planHost(context: PlanContext, host: Host, skillsPlan: SkillsPlan): HostDelivery[] {
  const { target, draft, record } = context;
  const served = skillsPlan.byHost.get(host);
  const scoped = served ? context : { ...context, selection: NOTHING };
  const hasCopies = served && Object.keys(draft.claims.folders).some((path) => path.startsWith(`${served.folder}/`));
  const needsSettings = hasCopies || (served?.skills.length ?? 0) > 0;
  for (const setting of host.skills.settings) (needsSettings ? planSetting : planSettingRemoval)(context, setting);
  const [servers, hooks] = [planServers(scoped, host).delivered, planHooks(scoped, host).delivered];
  const hasOwnServer = servers.some(({ source }) => source === OWN_SOURCE);
  const allowRules = planRules(scoped, host, hasOwnServer);
  if (!served) return [];
  unregisterAirHooks(
    context,
    host,
    hooks.map(({ id }) => id),
  );

  const files = [servers.length > 0 && host.mcp.file, hooks.length > 0 && host.hooks?.registry?.file];
  const settingsFiles = files.flatMap((file) => (file ? target.relative(settingsFileOf(target, file, record)) : []));
  const delivery = { host: host.id, ...served, hooks, servers, allowRules, settingsFiles: [...new Set(settingsFiles)] };
  noteStepsLeft(context, host, delivery);
  return [delivery];
}

/** Plans the selection for the hosts in `deliverTo`, and the removal of kitbag's files for those in `withdrawFrom`. */
export async function planDelivery(request: PlanRequest): Promise<Plan> {
  const { target, deliverTo, withdrawFrom } = request;
  const hosts = HOSTS.filter((host) => deliverTo.includes(host) || withdrawFrom.includes(host));
  const record = readOwned(target, request.isOwnCopy, deliverTo);
  const staying = preparedHosts(target, record).filter((host) => !hosts.includes(host));
  const draft: PlanDraft = {
    folders: [],
    programs: [],
    settings: new Map(),
    visited: new Set(),
    claims: mergeClaims([]),
    air: { folders: new Map(), entries: new Set(), disputed: new Set(), taken: [] },
    unasked: new Set(),
    keptEdits: [],
    mixed: new Set(),
    holdingSecrets: new Set(),
    diagnostics: [],
  };
  const context = { ...request, record, staying, draft };

  for (const host of deliverTo) inheritFromAir(context, host);
  const skillsPlan = await planSkills(context);
  const deliveries = hosts.flatMap((host) => planHost(context, host, skillsPlan));
  finishDrafts(context);
  const recordPlan = planRecord(context);
  const programs = hosts.flatMap(({ hooks }) => (hooks && reachable(target, hooks.program.file)) ?? []);
  return {
    target,
    swept: {
      folders: hosts.flatMap(foldersOf).flatMap((folder) => reachable(target, folder) ?? []),
      files: [dirname(target.recordFile), target.recordFile, ...draft.settings.keys(), ...programs],
    },
    folders: draft.folders,
    programs: draft.programs,
    settings: [...draft.settings.values()].filter(({ was, text }) => text !== was),
    record: recordPlan,
    hosts: deliveries,
    listedBytes: skillsPlan.listedBytes,
    plainCopies: skillsPlan.plainCopies,
    unasked: [...draft.unasked],
    keptEdits: draft.keptEdits,
    holdingSecrets: [...draft.holdingSecrets],
    takenFromAir: draft.air.taken,
    withheld: skillsPlan.withheld,
    diagnostics: [...draft.diagnostics, ...recordPlan.diagnostics],
  };
}
