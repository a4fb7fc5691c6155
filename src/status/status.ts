import { hasErrors } from "../base/diagnostics.js";
import { lstatIfExists } from "../base/files.js";
import { catalogPlaces } from "../catalog/locate.js";
import type { Workspace, WorkspaceOptions } from "../config/workspace.js";
import { listingOf, nativeListing } from "../disclosure/native-listing.js";
import { withCacheCopy } from "../doctor/cache-copy.js";
import type { Delivery } from "../doctor/delivery.js";
import { lostFiles } from "../doctor/lost-files.js";
import { noting } from "../doctor/open-safely.js";
import { type FileSurvey, surveyFiles } from "../doctor/survey.js";
import type { Host } from "../hosts/host.js";
import { installedHosts } from "../hosts/hosts.js";
import { cutAtBytes } from "../hosts/listing.js";
import type { ResolvedLibrary } from "../library/resolve.js";
import { summaryOf } from "../workflow/report.js";
import { activeWorkflow } from "../workflow/store.js";
import { nextStep } from "./next-step.js";
import type { DeliveryStatus, ProjectStatus } from "./types.js";

const EDITS = ["FILE_EDITED", "FILE_CONFLICT", "SETTING_EDITED"];

function projectOf({ workspace, trusted, library, deliveries }: FileSurvey): ProjectStatus["project"] {
  const { project, folders } = workspace;
  const isMarked =
    [project.commonFolder, project.settingsFile].some(lstatIfExists) ||
    library?.requests.length ||
    deliveries.some(({ target, hosts }) => target.scope === "project" && hosts.length > 0);
  if (!isMarked || project.root === folders.home) return null;
  return { root: project.root, trusted, awaitsTrust: library?.requests.some(({ accepted }) => !accepted) === true };
}

function stateOf(delivery: Delivery, library: ResolvedLibrary | undefined): DeliveryStatus["state"] {
  const { prepared, inference, isPlannedWhole } = delivery;
  if (prepared.length === 0 && inference?.rehearsal.changes.length !== 0) return "unprepared";
  const isHeldBack =
    library?.requests.some(({ accepted }) => !accepted) || library?.projectPackages.some(({ folder }) => !folder);
  if (!inference || (isHeldBack && delivery.target.scope === "project")) return "unknown";
  const { changes, said } = inference.rehearsal;
  const isEdited = said.some(({ code }) => EDITS.includes(code));
  if (changes.length > 0 || lostFiles(delivery, ["skill", "hook", "server"]).length > 0) return "stale";
  if (isEdited) return "edited";
  return isPlannedWhole && !hasErrors(said) ? "current" : "unknown";
}

function skillsByLayer(library: ResolvedLibrary | undefined): ProjectStatus["skills"] {
  const amounts = { repository: 0, operator: 0, package: 0, builtin: 0 };
  for (const { source } of library?.skills ?? []) amounts[source.layer] += 1;
  return amounts;
}

function packagesOf({ projectPackages, globalPackages }: ResolvedLibrary): ProjectStatus["packages"] {
  return [
    ...projectPackages.map(({ name, accepted, folder }) => {
      const status = !accepted ? "untrusted" : folder ? "ready" : "not-fetched";
      return { name, global: false, status } as const;
    }),
    ...globalPackages.map(({ name }) => ({ name, global: true, status: "ready" }) as const),
  ];
}

async function costliestListing(workspace: Workspace, hosts: Host[]): Promise<ProjectStatus["ownListing"]> {
  const budgetBytes = workspace.settings["listing.budgetBytes"];
  let costliest: ProjectStatus["ownListing"] = null;
  for (const host of hosts) {
    const { entries } = await nativeListing(workspace, host, { scope: "global" });
    const own = listingOf(entries.filter(({ delivered }) => !delivered));
    if (own.bytes <= (costliest?.bytes ?? 0)) continue;
    const cut = cutAtBytes(host.skills.listing, workspace.env, own);
    costliest = { host: host.id, skills: own.entries.length, bytes: own.bytes, cutAtBytes: cut, budgetBytes };
  }
  return costliest;
}

async function statusOf(survey: FileSurvey): Promise<ProjectStatus> {
  const { workspace, library, broken, env } = survey;
  const deliveries = survey.deliveries.filter(({ hosts }) => hosts.length > 0);
  const installed = noting(broken, () => installedHosts({ ...workspace, env })) ?? [];
  const inUse = deliveries.flatMap(({ hosts }) => hosts);
  const catalogs = noting(broken, () => catalogPlaces(workspace));
  const workflow = noting(broken, () => activeWorkflow(workspace));
  const unreadCatalogs = [library?.catalogs.project, library?.catalogs.personal].flatMap((opened) =>
    opened?.broken ? opened.diagnostics : [],
  );
  const standing = {
    project: projectOf(survey),
    installedHosts: installed.map(({ id }) => id),
    deliveries: deliveries.map((delivery) => ({
      scope: delivery.target.scope,
      hosts: delivery.hosts.map(({ id }) => id),
      state: stateOf(delivery, library),
    })),
    skills: skillsByLayer(library),
    packages: library ? packagesOf(library) : [],
    catalogs: [catalogs?.project, catalogs?.personal].flatMap((place) => place?.sources ?? []),
    ownListing: await costliestListing(workspace, [...new Set([...inUse, ...installed])]),
    workflow: workflow ? summaryOf(workflow, "active") : null,
    diagnostics: [...broken, ...unreadCatalogs, ...workspace.diagnostics],
  };
  return { ...standing, next: nextStep(standing, survey, catalogs) };
}

/**
 * Where things stand in the working directory, and the one step that leads on. It changes and fetches nothing, and
 * starts no host. A broken file is a diagnostic, beside what could still be read.
 */
export async function projectStatus(options: WorkspaceOptions = {}): Promise<ProjectStatus> {
  return withCacheCopy(options, async (cache) => statusOf(await surveyFiles(options, cache)));
}
