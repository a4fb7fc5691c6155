import { type Diagnostic, hasErrors, warning } from "../base/diagnostics.js";
import { toDiagnostic, UserError } from "../base/errors.js";
import { didYouMean } from "../base/nearest.js";
import { openWorkspace, type Workspace } from "../config/workspace.js";
import { deliver } from "../prepare/deliver.js";
import type { DeliveryResult } from "../prepare/types.js";
import { hostsInUse } from "./redeliver.js";
import type { PackageUpdate, UpdateOptions } from "./types.js";
import { type UpdatableRemote, updatableRemotes, updateRemote } from "./update-remote.js";

export interface CatalogUpdates {
  packages: PackageUpdate[];
  /** For the project (false) and the user's folders (true): whether `prepareAgain` is due. */
  toPrepare: Set<boolean>;
  diagnostics: Diagnostic[];
}

/** As a plain `prepare` does, for the hosts that are in use. */
export async function prepareAgain(options: UpdateOptions, dryRun = false): Promise<DeliveryResult | undefined> {
  const deliverTo = hostsInUse(openWorkspace(options), options.global);
  if (deliverTo.length === 0) return undefined;
  return (await deliver({ ...options, dryRun }, { deliverTo, withdrawFrom: [], concern: "everything" })).result;
}

/** What was chosen with flags is on no record, and a plain `prepare` would take it away. */
async function isPlainlyPrepared(options: UpdateOptions): Promise<boolean> {
  const planned = await prepareAgain(options, true);
  if (!planned) return true;
  const { changes, diagnostics } = planned;
  return (
    changes.length === 0 && !hasErrors(diagnostics) && !diagnostics.some(({ code }) => code === "SELECTION_MISSING")
  );
}

function remotesNamed(remotes: UpdatableRemote[], typed: string): UpdatableRemote[] {
  const wanted = `github://${typed.replace(/^github:\/\//, "")}`;
  const found = remotes.filter(({ name }) => name === wanted || name.startsWith(`${wanted}@`));
  if (found.length > 0) return found;
  const names = remotes.map(({ name }) => name);
  throw new UserError("PACKAGE_NOT_FOUND", `No catalog here has the source ${wanted}`, {
    hint: didYouMean(wanted, names) ?? "`kitbag packages` lists them.",
  });
}

/** Fast-forwards the `github://` sources of the catalogs in line, or the one that `name` is. */
export async function updateCatalogs(workspace: Workspace, options: UpdateOptions): Promise<CatalogUpdates> {
  const { remotes, diagnostics, faults } = await updatableRemotes(workspace, options.global);
  const packages: PackageUpdate[] = [];
  const wasPlain = new Map<boolean, boolean>();
  for (const updatable of options.name === undefined ? remotes : remotesNamed(remotes, options.name)) {
    const { name, global, remote } = updatable;
    const beforeMove = async (): Promise<void> => {
      const isDelivered = options.prepare !== false && (global || remote.lock === "project");
      if (isDelivered && !wasPlain.has(global)) wasPlain.set(global, await isPlainlyPrepared({ ...options, global }));
    };
    try {
      packages.push(await updateRemote(updatable, options.confirm, (found) => diagnostics.push(...found), beforeMove));
    } catch (error) {
      diagnostics.push(toDiagnostic(error));
      packages.push({ name, global, status: "failed", skills: [], hooks: [], servers: [] });
    }
  }

  const updated = packages.filter(({ status }) => status === "updated");
  // They were found before the update, which may have mended them.
  if (updated.length === 0) diagnostics.push(...faults);
  const scopes = [...new Set(updated.map(({ global }) => global))];
  for (const global of scopes.filter((scope) => wasPlain.get(scope) === false)) {
    const command = `kitbag prepare${global ? " --global" : ""}`;
    const message = `The hosts' files were not refreshed, as they are not what a plain \`${command}\` writes`;
    diagnostics.push(warning("NOT_DELIVERED", message, { hint: "Run it with the flags that you used before." }));
  }
  return { packages, toPrepare: new Set(scopes.filter((global) => wasPlain.get(global))), diagnostics };
}
