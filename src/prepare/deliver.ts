import { resolve } from "node:path";
import type { Diagnostic } from "../base/diagnostics.js";
import { toDiagnostic } from "../base/errors.js";
import { witnessOther } from "../base/witness.js";
import type { ChosenArtifacts } from "../catalog/catalog.js";
import type { CatalogPlace } from "../catalog/locate.js";
import { openWorkspace, type Workspace } from "../config/workspace.js";
import { refreshIndex } from "../disclosure/current-library.js";
import type { Host } from "../hosts/host.js";
import { hostsNamed } from "../hosts/hosts.js";
import { askForTrust, awaitsTrust } from "../library/ask-trust.js";
import type { LibrarySkill } from "../library/library-skill.js";
import { resolveCatalogAlone, resolveLibrary } from "../library/resolve.js";
import { trustJudge } from "../library/trust.js";
import type { Server } from "../portable/artifact.js";
import { fetchPackages } from "./fetch-packages.js";
import { offerRules } from "./offer-rules.js";
import type { PrepareOptions } from "./options.js";
import { otherWinnerWarnings, shippedSkillWarnings } from "./other-winners.js";
import { cameFrom, holdsOnly } from "./owned.js";
import { checkHostFiles } from "./plan.js";
import { planAndApply, withTargetLock } from "./run-plan.js";
import { type Concern, type Selected, select } from "./select.js";
import { selectionNotes } from "./select-notes.js";
import type { Selection } from "./selection.js";
import { type Target, targetOf } from "./target.js";
import type { DeliveryResult } from "./types.js";

export interface DeliveryScope {
  deliverTo: Host[];
  withdrawFrom: Host[];
  concern: Concern;
  /** The one catalog of a run that concerns nothing else. The project's settings and lock are then not read. */
  place?: CatalogPlace;
  /** A package that has just left the library, and whose copies must go. */
  removedPackage?: string;
}

export interface Delivery {
  result: DeliveryResult;
  chosen: ChosenArtifacts;
  selection: Selection;
}

/** A project's output must not depend on the operator, so each target has the hosts of its own settings file. */
export function configuredHosts({ declared, folders, project }: Workspace, global = false): Host[] {
  return global
    ? hostsNamed(declared.operator.hosts ?? [], folders.settingsFile)
    : hostsNamed(declared.project.hosts ?? [], project.settingsFile);
}

/** Sees the library from the project's root, so that the output is the same from any folder in it. */
function openAtRoot(options: PrepareOptions, { place }: DeliveryScope): Workspace {
  const workspace = openWorkspace({ ...options, global: options.global || place !== undefined });
  // Hosts list every skill of such a run by themselves, so weighing its words can wait for a session's standing index.
  const ranksNothing = options.all && workspace.settings["index.enabled"];
  return { ...workspace, cwd: workspace.project.root, ranksNothing };
}

async function selectFor(
  workspace: Workspace,
  options: PrepareOptions,
  scope: DeliveryScope,
  fetch: boolean,
): Promise<Selected> {
  const { global, frozen, dryRun } = options;
  const fetching = { fetch: fetch && ["everything", "catalog"].includes(scope.concern), frozen, dryRun };
  const library = await (scope.place
    ? resolveCatalogAlone(workspace, scope.place, fetching)
    : resolveLibrary(workspace, global ? "personal" : "everything", fetching));
  return select(library, scope.concern, options);
}

async function askIfNeeded(
  workspace: Workspace,
  target: Target,
  options: PrepareOptions,
  scope: DeliveryScope,
): Promise<void> {
  if (!options.confirmTrust || options.global || options.dryRun) return;
  let { library, catalog } = await selectFor(workspace, options, scope, false);
  // Only the whole catalog tells which of the repository's skills are mere copies of its own.
  if (awaitsTrust(library) && catalog?.place.owner === "named" && !catalog.complete)
    ({ library } = await withTargetLock(workspace, target, () => selectFor(workspace, options, scope, true)));
  if (!awaitsTrust(library)) return;
  witnessOther();
  await askForTrust(library, options.confirmTrust);
}

/** kitbag's own parts leave with the last package, so that `remove` undoes `add`. */
function isLastToLeave(target: Target, selection: Selection, { removedPackage }: DeliveryScope): boolean {
  const isEmpty = [selection.skills, selection.hooks, selection.servers].every((parts) => parts.length === 0);
  return removedPackage !== undefined && isEmpty && holdsOnly(target, removedPackage);
}

/** The delivery is done, whatever is wrong with the rest of the library here. The next reading command names that. */
async function indexForFirstPrompt({
  cwd = ".",
  target = ".",
  env = process.env,
  onProgress,
}: PrepareOptions): Promise<void> {
  await refreshIndex({ cwd: resolve(cwd, target), env, onProgress }).catch(toDiagnostic);
}

/** `kitbag trust` gets neither this run's `--config` nor its secrets, and would take such entries for a stranger's. */
async function recordOneOffServers(
  workspace: Workspace,
  hosts: Host[],
  delivered: Server[],
  catalog: CatalogPlace | undefined,
): Promise<void> {
  const servers = delivered.filter((server) => server.secrets || (server.catalog && catalog?.owner === "named"));
  if (servers.length === 0) return;
  const { recordDeliveries } = await import("../disclosure/probe/delivered-servers.js");
  await recordDeliveries(workspace, hosts, servers);
}

function nothingWritten({ scope, root }: Target, diagnostics: Diagnostic[], dryRun = false): DeliveryResult {
  return { scope, root, dryRun, hosts: [], changes: [], keptEdits: [], unsetVariables: [], diagnostics };
}

/** Asks for trust, fetches, plans and applies. */
export async function deliver(options: PrepareOptions, scope: DeliveryScope): Promise<Delivery> {
  const outer = openAtRoot(options, scope);
  const target = targetOf(outer, options.global);
  checkHostFiles(target, scope.deliverTo);
  if (scope.concern !== "own") await askIfNeeded(outer, target, options, scope);
  const rules = await offerRules(outer, target, scope.place ? [] : scope.deliverTo, options);

  const work = async (): Promise<Delivery> => {
    // Read again, since another run may have changed the settings while this one waited.
    const workspace = openAtRoot(options, scope);
    const hasPackages = !options.global && !scope.place && scope.concern !== "own";
    const fetchDiagnostics = hasPackages ? await fetchPackages(workspace, options) : [];
    const selected = await selectFor(workspace, options, scope, true);
    const { library, catalog, chosen, selection } = selected;
    if (selected.blocked) {
      const diagnostics = [...workspace.diagnostics, ...fetchDiagnostics, ...selection.diagnostics];
      return { result: nothingWritten(target, diagnostics, options.dryRun), chosen, selection };
    }
    const { plan, result, servers } = await planAndApply({
      workspace,
      target,
      selection: isLastToLeave(target, selection, scope) ? { ...selection, own: undefined } : selection,
      deliverTo: scope.deliverTo,
      withdrawFrom: scope.withdrawFrom,
      isOwnCopy: cameFrom(library, scope.removedPackage),
      asAir: scope.place !== undefined,
      trusted: options.global || trustJudge(workspace).trusted,
      catalog: catalog?.catalog,
      acceptedRules: rules.accepted,
      force: options.force,
      dryRun: options.dryRun,
      diff: options.diff,
      secretsFile: options.secretsFile && resolve(options.cwd ?? ".", options.secretsFile),
    });
    if (!options.global && !options.dryRun)
      await recordOneOffServers(workspace, scope.deliverTo, servers, catalog?.place);
    const listedBy = ({ id }: Host): LibrarySkill[] => {
      const onDemand = new Set(plan.hosts.find(({ host }) => host === id)?.onDemand);
      return selection.skills.filter((skill) => !onDemand.has(skill.id));
    };
    const diagnostics = [
      ...workspace.diagnostics,
      ...fetchDiagnostics,
      ...selectionNotes(selected, plan),
      ...scope.deliverTo.flatMap((host) => shippedSkillWarnings(host, listedBy(host))),
      ...(options.global || scope.place
        ? []
        : scope.deliverTo.flatMap((host) => otherWinnerWarnings(library, host, listedBy(host)))),
      ...result.diagnostics,
      ...rules.diagnostics,
    ];
    return { result: { ...result, diagnostics }, chosen, selection };
  };
  const delivery = await withTargetLock(outer, target, work, options.dryRun);
  if (!scope.place && !options.dryRun && !outer.ranksNothing) await indexForFirstPrompt(options);
  return delivery;
}
