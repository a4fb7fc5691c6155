import { type Diagnostic, errorDiagnostic } from "../../base/diagnostics.js";
import { toDiagnostic, UsageError } from "../../base/errors.js";
import { shortCommit } from "../../base/text.js";
import { openWorkspace, type Workspace } from "../../config/workspace.js";
import { type Clone, discardClone } from "../../packages/clone.js";
import { type Fetched, fetchEach, valueOrThrow } from "../../packages/fetch-each.js";
import { checkHostFiles } from "../../prepare/plan.js";
import { targetOf } from "../../prepare/target.js";
import type { DeliveryResult } from "../../prepare/types.js";
import { joinAliases } from "../aliases.js";
import { offerAliases } from "../clashes.js";
import { hostsInUse } from "../redeliver.js";
import { findCandidates } from "./candidates.js";
import { deliverUpdates, isPlainlyPrepared, notDelivered } from "./delivery.js";
import { withReview } from "./review.js";
import type { PackageUpdate, UpdateChanges, UpdateOptions, UpdateResult } from "./types.js";
import type { Candidate, Undo, Updatable } from "./updatable.js";

/** There is no clone when there is nothing new. */
type Look = { updatable: Updatable; clone?: Clone } | Diagnostic[];

interface Run {
  options: UpdateOptions;
  diagnostics: Diagnostic[];
  moved: { candidate: Candidate; update: PackageUpdate; undo: Undo }[];
  /** The remote catalogs whose pins the hosts' files follow. */
  deliveredCatalogs: Set<Candidate>;
  /** For the project (false) and the user's folders (true), before the first of those moved. */
  wasPlain: Map<boolean, boolean>;
}

const noChanges = (): UpdateChanges => ({ skills: [], hooks: [], servers: [], findings: [] });

async function look(workspace: Workspace, candidate: Candidate, options: UpdateOptions): Promise<Look> {
  const { global, isCatalog } = candidate;
  if (!isCatalog && options.prepare !== false && !options.dryRun)
    checkHostFiles(targetOf(workspace, global), hostsInUse(workspace, global));
  const updatable = await candidate.open();
  if (Array.isArray(updatable)) return updatable;
  if (updatable.isPinned) return { updatable };
  const upstream = await updatable.newest(workspace);
  if (upstream && (await updatable.has(upstream))) return { updatable };
  return { updatable, clone: await updatable.fetch(workspace) };
}

function decide(run: Run, candidate: Candidate, updatable: Updatable, clone: Clone): Promise<PackageUpdate> {
  const { options, wasPlain } = run;
  const { global } = candidate;
  return withReview(updatable, clone, options, async ({ preview, needsAnswer, aliases, clashes, diff }) => {
    const { diagnostics, ...change } = preview;
    run.diagnostics.push(...diagnostics);
    if (options.dryRun) return { ...change, status: "available" };
    if (needsAnswer && !(await options.confirm(preview, diff))) return { ...change, status: "declined" };
    const taken = await offerAliases(clashes, options.confirmAliases);
    if (run.deliveredCatalogs.has(candidate) && !wasPlain.has(global))
      wasPlain.set(global, await isPlainlyPrepared({ ...options, global }));
    const added = joinAliases(aliases, taken);
    const update: PackageUpdate = { ...change, aliases: added, status: "updated" };
    run.moved.push({ candidate, update, undo: await updatable.advance(clone, added) });
    return update;
  });
}

async function updateOne(run: Run, fetched: Fetched<Candidate, Look>): Promise<PackageUpdate> {
  const { name, global } = fetched.item;
  try {
    const found = valueOrThrow(fetched);
    if (Array.isArray(found)) run.diagnostics.push(...found);
    else {
      const { updatable, clone } = found;
      const { url, commit, isPinned } = updatable;
      if (clone && clone.commit !== commit) return await decide(run, fetched.item, updatable, clone);
      return { name, global, url, from: commit, to: commit, ...noChanges(), status: isPinned ? "pinned" : "current" };
    }
  } catch (error) {
    run.diagnostics.push(toDiagnostic(error));
  }
  return { name, global, status: "failed", ...noChanges() };
}

/** Refreshes the hosts' files of one scope or, if that fails, takes its updates back. */
async function deliverOrUndo(run: Run, global: boolean): Promise<DeliveryResult | undefined> {
  const options = { ...run.options, global };
  const moved = run.moved.filter(({ candidate }) => candidate.global === global);
  const movedCatalog = moved.some(({ candidate }) => run.deliveredCatalogs.has(candidate));
  const withCatalog = movedCatalog && run.wasPlain.get(global) === true;
  if (movedCatalog && !withCatalog) run.diagnostics.push(notDelivered(global));
  if (!withCatalog && moved.every(({ candidate }) => candidate.isCatalog)) return undefined;
  const { delivery, failures } = await deliverUpdates(options, { withCatalog });
  if (!failures) return delivery;

  run.diagnostics.push(...failures);
  for (const { update, undo } of moved.toReversed()) {
    try {
      await undo();
      Object.assign(update, { status: "failed", aliases: undefined });
      const message = `${update.name} stays at ${shortCommit(update.from ?? "")}, as its update could not be delivered`;
      const hint = "Mend that and update again, or pass --no-prepare to move only the pin.";
      run.diagnostics.push(errorDiagnostic("UPDATE_UNDONE", message, { hint }));
    } catch (error) {
      run.diagnostics.push(toDiagnostic(error));
    }
  }
  // Some of the new files may have been written before the failure.
  const restored = await deliverUpdates(options, { withCatalog });
  run.diagnostics.push(...(restored.failures ?? []).filter((one) => !failures.some(({ code }) => code === one.code)));
  return undefined;
}

/**
 * Fast-forwards packages and remote catalogs to the newest commit of their ref. All are fetched before the first
 * question. One that fails, also in delivery, is an error diagnostic and stays as it was.
 */
export async function updatePackages(options: UpdateOptions): Promise<UpdateResult> {
  if (options.allowRewrite && options.name === undefined)
    throw new UsageError("USAGE", "--allow-rewrite is for one package", { hint: "Give its name." });
  const workspace = openWorkspace(options);
  const found = await findCandidates(options, { fetch: true, dryRun: options.dryRun });
  const { packages, remotes, diagnostics } = found;
  const delivered = remotes.filter(({ global, remote }) => global || remote.lock === "project");
  const deliveredCatalogs = new Set(options.prepare === false ? [] : delivered);
  const run: Run = { options, diagnostics, moved: [], deliveredCatalogs, wasPlain: new Map() };

  // Catalogs first, while the hosts' files still match the packages' pins.
  const looks = await fetchEach(workspace, [...remotes, ...packages], (fetcher, one) => look(fetcher, one, options));
  const updates: PackageUpdate[] = [];
  try {
    for (const fetched of looks) updates.push(await updateOne(run, fetched));
  } finally {
    for (const { value } of looks.filter((fetched) => fetched.status === "fulfilled"))
      if (!Array.isArray(value) && value.clone) discardClone(value.clone);
  }
  // They were found before the update, which may have mended them.
  if (!run.moved.some(({ candidate }) => candidate.isCatalog)) diagnostics.push(...found.faults);

  const deliveries: DeliveryResult[] = [];
  for (const global of [false, true]) {
    const delivery = await deliverOrUndo(run, global);
    if (delivery) deliveries.push(delivery);
  }
  return {
    packages: [...updates.slice(remotes.length), ...updates.slice(0, remotes.length)],
    deliveries,
    diagnostics: [...diagnostics, ...(deliveries[0] ? deliveries : [workspace]).flatMap((one) => one.diagnostics)],
  };
}
