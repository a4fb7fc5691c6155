import { type Diagnostic, warning } from "../base/diagnostics.js";
import { editSettings } from "../config/edit-settings.js";
import { openWorkspace, type WorkspaceOptions } from "../config/workspace.js";
import { HOSTS, hostsNamed } from "../hosts/hosts.js";
import { trustIfEmpty } from "../library/ask-trust.js";
import { resolveLibrary } from "../library/resolve.js";
import { readTrustRecord } from "../library/trust-store.js";
import { configuredHosts } from "../prepare/deliver.js";
import { withTargetLock } from "../prepare/run-plan.js";
import { targetOf } from "../prepare/target.js";
import { defaultHosts, hostsEdit } from "./host-choice.js";

export interface InitOptions extends WorkspaceOptions {
  /** Default: the installed ones, unless the project has chosen already. */
  hosts?: string[];
}

export interface InitResult {
  path: string;
  hosts: string[];
  trusted: boolean;
  diagnostics: Diagnostic[];
}

/** Writes `kitbag.json`, or adds hosts to the one that is there. */
export async function init(options: InitOptions = {}): Promise<InitResult> {
  const workspace = openWorkspace(options);
  const path = workspace.project.settingsFile;
  const named = hostsNamed(options.hosts ?? []);
  const chosen = named.length > 0 || configuredHosts(workspace).length > 0 ? named : defaultHosts(workspace);
  const target = targetOf(workspace);
  const library = await resolveLibrary(workspace);
  await trustIfEmpty(library);
  await withTargetLock(workspace, target, async () =>
    editSettings(path, hostsEdit(openWorkspace(options), false, chosen)),
  );

  const hosts = configuredHosts(openWorkspace(options)).map(({ id }) => id);
  const diagnostics = [
    ...workspace.diagnostics,
    ...library.diagnostics.filter(({ code }) => code === "REPOSITORY_UNTRUSTED"),
  ];
  if (hosts.length === 0) {
    const message = `None of ${HOSTS.map(({ program }) => program).join(", ")} is installed`;
    diagnostics.push(warning("NO_HOSTS", message, { hint: "Name one anyway with `kitbag init --host <host>`." }));
  }
  return { path, hosts, trusted: readTrustRecord(workspace).trusted === true, diagnostics };
}
