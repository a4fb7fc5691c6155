import type { Diagnostic } from "../base/diagnostics.js";
import type { SelectionRequest } from "../catalog/catalog.js";
import type { Host } from "../hosts/host.js";
import type { LibrarySkill } from "../library/library-skill.js";
import type { ResolvedLibrary } from "../library/resolve.js";
import { changesOf } from "../prepare/changes.js";
import { otherWinnerWarnings, shippedSkillWarnings } from "../prepare/other-winners.js";
import { OWN_SOURCE } from "../prepare/own-parts.js";
import { cameFrom } from "../prepare/owned.js";
import { type Plan, planDelivery } from "../prepare/plan.js";
import { type Concern, type Selected, select } from "../prepare/select.js";
import { selectionNotes } from "../prepare/select-notes.js";
import type { DeliveredKind, Selection } from "../prepare/selection.js";
import type { Target } from "../prepare/target.js";
import type { Change } from "../prepare/types.js";
import { unsetVariables } from "../prepare/variables.js";
import { identityOf } from "./check.js";
import type { Delivered } from "./delivered.js";

/** The flags of `prepare` that can be told from what it wrote. */
export interface Flags extends SelectionRequest {
  all?: boolean;
}

/** A run of `prepare` that neither fetches nor writes. */
export interface Rehearsal {
  selected: Selected;
  /** Absent when the catalog cannot be delivered as asked. */
  plan?: Plan;
  changes: Change[];
  /** What the run would say, beyond what the library does. */
  said: Diagnostic[];
}

interface Stage {
  library: ResolvedLibrary;
  target: Target;
  deliverTo: Host[];
  delivered: Delivered[];
}

/** Without the secrets file, nothing can be said of what was filled from it. */
function leavingSecrets(selection: Selection, delivered: Delivered[]): Selection {
  const filled = delivered.filter(({ secrets }) => secrets);
  const isFilled = (kind: DeliveredKind, source: string): boolean =>
    filled.some((part) => part.kind === kind && part.source === source);
  return {
    ...selection,
    hooks: selection.hooks.filter(({ source }) => !isFilled("hook", source)),
    servers: selection.servers.filter(({ source }) => !isFilled("server", source)),
    leaves: (kind, origin) => (isFilled(kind, origin.source) ? "other-business" : selection.leaves(kind, origin)),
  };
}

/** `add --global` delivers only packages, and the user's other skills are then not missing. */
function concernOf(target: Target, delivered: Delivered[]): Concern {
  const isPackages = ({ source, catalog }: Delivered): boolean =>
    !catalog && (source === OWN_SOURCE || !/^@(operator|builtin)\//.test(source ?? ""));
  return target.scope === "global" && delivered.length > 0 && delivered.every(isPackages) ? "packages" : "everything";
}

/** `kitbag air` brings none of kitbag's own parts, and they are then not missing. */
function isAirsWork(target: Target, delivered: Delivered[]): boolean {
  const isCatalogs = ({ source, catalog }: Delivered): boolean => catalog === true || source === undefined;
  return target.hosts.length === 0 && delivered.some(({ catalog }) => catalog) && delivered.every(isCatalogs);
}

function winnerWarnings({ library, selection }: Selected, plan: Plan, host: Host): Diagnostic[] {
  const onDemand = new Set(plan.hosts.find((delivery) => delivery.host === host.id)?.onDemand);
  const listed: LibrarySkill[] = selection.skills.filter(({ id }) => !onDemand.has(id));
  return [
    ...shippedSkillWarnings(host, listed),
    ...(plan.target.scope === "project" ? otherWinnerWarnings(library, host, listed) : []),
  ];
}

export async function rehearse({ library, target, deliverTo, delivered }: Stage, flags: Flags): Promise<Rehearsal> {
  const { workspace } = library;
  const global = target.scope === "global";
  // Lenient, so that one missing body does not hide all other findings.
  const selected = await select(library, concernOf(target, delivered), { ...flags, global, lenient: true });
  const known = new Set(library.diagnostics.map(identityOf));
  const news = (said: Diagnostic[]): Diagnostic[] =>
    said.filter((diagnostic) => diagnostic.severity !== "info" && !known.has(identityOf(diagnostic)));
  if (selected.blocked) return { selected, changes: [], said: news(selected.selection.diagnostics) };

  const asAir = isAirsWork(target, delivered);
  const selection = leavingSecrets({ ...selected.selection, ...(asAir && { own: undefined }) }, delivered);
  const plan = await planDelivery({
    workspace,
    target,
    selection,
    deliverTo,
    withdrawFrom: [],
    asAir,
    isOwnCopy: cameFrom(selected.library),
    trusted: global || library.repositoryTrusted,
    catalog: selected.catalog?.catalog,
  });
  const said = [
    ...selectionNotes(selected, plan),
    ...deliverTo.flatMap((host) => winnerWarnings(selected, plan, host)),
    ...plan.diagnostics,
    ...unsetVariables(selection, workspace.env).diagnostics,
  ];
  return { selected, plan, changes: changesOf(plan), said: news(said) };
}
