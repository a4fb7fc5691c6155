import { type Diagnostic, warning } from "../base/diagnostics.js";
import { editSettings } from "../config/edit-settings.js";
import { openWorkspace, type WorkspaceOptions } from "../config/workspace.js";
import { HOSTS, hostsNamed } from "../hosts/hosts.js";
import { trustIfEmpty } from "../library/ask-trust.js";
import { resolveLibrary } from "../library/resolve.js";
import { readTrustRecord } from "../library/trust-store.js";
import { configuredHosts, deliver } from "../prepare/deliver.js";
import type { RuleOptions } from "../prepare/options.js";
import { checkHostFiles } from "../prepare/plan.js";
import { withTargetLock } from "../prepare/run-plan.js";
import { targetOf } from "../prepare/target.js";
import type { DeliveryResult } from "../prepare/types.js";
import { defaultHosts, hostsEdit } from "./host-choice.js";

export interface InitOptions extends WorkspaceOptions, RuleOptions {
  /** Default: the installed ones, unless the project has chosen already. */
  hosts?: string[];
  /** False leaves the hosts' files for a later `prepare`. */
  prepare?: boolean;
}

export interface InitResult {
  path: string;
  hosts: string[];
  trusted: boolean;
  /** Of the gateway and what else is kitbag's own. Absent when nothing was delivered. */
  delivery?: DeliveryResult;
  diagnostics: Diagnostic[];
}

/** Writes `kitbag.json`, or adds hosts to the one that is there, and leads those hosts to the library. */
export async function init(options: InitOptions = {}): Promise<InitResult> {
  const workspace = openWorkspace(options);
  const path = workspace.project.settingsFile;
  const named = hostsNamed(options.hosts ?? []);
  const chosen = named.length > 0 || configuredHosts(workspace).length > 0 ? named : defaultHosts(workspace);
  const target = targetOf(workspace);
  if (options.prepare !== false) checkHostFiles(target, [...configuredHosts(workspace), ...chosen]);
  const library = await resolveLibrary(workspace);
  await trustIfEmpty(library);
  await withTargetLock(workspace, target, async () =>
    editSettings(path, hostsEdit(openWorkspace(options), false, chosen)),
  );

  const deliverTo = configuredHosts(openWorkspace(options));
  const hosts = deliverTo.map(({ id }) => id);
  const isDelivered = options.prepare !== false && hosts.length > 0;
  const delivery = isDelivered
    ? (await deliver(options, { deliverTo, withdrawFrom: [], concern: "own" })).result
    : undefined;
  const diagnostics = [
    ...(delivery ?? workspace).diagnostics,
    ...library.diagnostics.filter(({ code }) => code === "REPOSITORY_UNTRUSTED"),
  ];
  if (hosts.length === 0) {
    const message = `None of ${HOSTS.map(({ program }) => program).join(", ")} is installed`;
    diagnostics.push(warning("NO_HOSTS", message, { hint: "Name one anyway with `kitbag init --host <host>`." }));
  }
  return { path, hosts, trusted: readTrustRecord(workspace).trusted === true, delivery, diagnostics };
}
