import type { Diagnostic } from "../base/diagnostics.js";
import { toDiagnostic } from "../base/errors.js";
import type { Workspace } from "../config/workspace.js";
import type { Host } from "../hosts/host.js";
import { HOSTS } from "../hosts/hosts.js";
import type { Scope } from "../hosts/places.js";
import type { ResolvedLibrary } from "../library/resolve.js";
import { mergeClaims, type OwnershipRecord } from "../ownership/record.js";
import { configuredHosts } from "../prepare/deliver.js";
import { preparedHosts, readOwned } from "../prepare/owned.js";
import { checkHostFiles } from "../prepare/plan.js";
import { type Target, targetOf } from "../prepare/target.js";
import { type Delivered, deliveredTo } from "./delivered.js";
import { type Inference, inferFlags } from "./infer-flags.js";
import { noting } from "./open-safely.js";
import { rehearse } from "./rehearse.js";

/** What was delivered to a project or to the user's folders, and what `prepare` would do there now. */
export interface Delivery {
  target: Target;
  settingsFile: string;
  /** Those that the settings name. */
  configured: Host[];
  prepared: Host[];
  /** Those of either that are being checked. */
  hosts: Host[];
  record: OwnershipRecord;
  delivered: Delivered[];
  /** Absent when there is no host, or a broken file stands in the way. */
  inference?: Inference;
  isPlannedWhole: boolean;
}

interface DeliveryRequest {
  workspace: Workspace;
  scope: Scope;
  named: Host[];
  readLibrary(): Promise<ResolvedLibrary | undefined>;
  broken: Diagnostic[];
}

export async function surveyDelivery(request: DeliveryRequest): Promise<Delivery | undefined> {
  const { workspace, scope, named, broken } = request;
  const global = scope === "global";
  const target = noting(broken, () => targetOf(workspace, global));
  if (!target) return undefined;
  noting(broken, () => configuredHosts(workspace, global));
  const owned = noting(broken, () => readOwned(target));
  const record = owned ?? { ...mergeClaims([]), hosts: [], wereEmpty: [] };
  const [configured, prepared] = [target.hosts, preparedHosts(target, record)];
  const hosts = HOSTS.filter(
    (host) => (configured.includes(host) || prepared.includes(host)) && (named.length === 0 || named.includes(host)),
  );
  const delivered = hosts
    .filter((host) => prepared.includes(host))
    .flatMap((host) => deliveredTo(host, target, record));
  const settingsFile = global ? workspace.folders.settingsFile : workspace.project.settingsFile;
  const delivery = { target, settingsFile, configured, prepared, hosts, record, delivered };

  const isReadable = (host: Host): boolean | undefined =>
    noting(broken, () => {
      checkHostFiles(target, [host]);
      return true;
    });
  const deliverTo = owned ? hosts.filter(isReadable) : [];
  const library = deliverTo.length > 0 ? await request.readLibrary() : undefined;
  const held = delivered.filter(({ host }) => deliverTo.includes(host));
  const inference =
    library &&
    (await inferFlags({ delivered: held, record }, (flags) =>
      rehearse({ library, target, deliverTo, delivered: held }, flags),
    ).catch((error) => void broken.push(toDiagnostic(error))));
  const plan = inference?.rehearsal.plan;
  const isPlannedWhole =
    hosts.length === 0 ? owned !== undefined : deliverTo.length === hosts.length && plan?.unasked.length === 0;
  return { ...delivery, inference, isPlannedWhole };
}

export function projectDelivery({ deliveries }: { deliveries: Delivery[] }): Delivery | undefined {
  return deliveries.find(({ target }) => target.scope === "project");
}
