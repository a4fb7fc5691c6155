import { warning } from "../base/diagnostics.js";
import { lstatIfExists } from "../base/files.js";
import type { Host } from "../hosts/host.js";
import { ownHook } from "../hosts/own-hook.js";
import { ownServer } from "../hosts/own-server.js";
import type { HostPath } from "../hosts/places.js";
import { valueGaps } from "../hosts/server-variables.js";
import type { Ownership } from "../portable/artifact.js";
import { OWN_ID, OWN_SOURCE } from "./own-parts.js";
import { hookSection, reachable, type Section, serverSection, settingsFileOf } from "./places.js";
import type { PlanContext } from "./plan-context.js";
import { openSection } from "./plan-entry.js";
import { type PartsPlan, planParts, type WantedPart } from "./plan-parts.js";
import { planProgram } from "./plan-program.js";
import { serverApproval } from "./plan-rules.js";

const NO_PARTS: PartsPlan = { delivered: [], hasKept: false };

function ownerOf({ source, catalog, secrets }: Ownership): Ownership {
  return { source, catalog, secrets };
}

function noteGaps({ draft }: PlanContext, host: Host, source: string, arrives: boolean, gaps: string[]): void {
  if (gaps.length === 0) return;
  const message = `${source} ${arrives ? "works only in part in" : "was not delivered to"} ${host.name}: ${gaps.join("; ")}`;
  draft.diagnostics.push(warning(arrives ? "HOST_GAP" : "HOST_UNSUPPORTED", message));
}

/** A link can make two hosts' files one. They are then the first host's, as each host has its own syntax. */
function earlierOwner(
  context: PlanContext,
  host: Host,
  pathsOf: (host: Host) => (HostPath | undefined)[],
): Host | undefined {
  const { target, staying, deliverTo, withdrawFrom } = context;
  const real = (of: Host): string[] => pathsOf(of).flatMap((path) => (path && reachable(target, path)) ?? []);
  const own = real(host);
  const first = [...staying, ...deliverTo, ...withdrawFrom].find((other) =>
    real(other).some((path) => own.includes(path)),
  );
  return first === host ? undefined : first;
}

function planKind(
  context: PlanContext,
  host: Host,
  kind: "hook" | "server",
  placesIn: (host: Host) => { folder?: HostPath; section?: Section },
  wanted: Map<string, WantedPart>,
  isRunning?: boolean,
): PartsPlan | undefined {
  const { target, record, draft } = context;
  const pathsOf = (of: Host): (HostPath | undefined)[] => [placesIn(of).folder, placesIn(of).section?.file];
  const { folder, section } = placesIn(host);
  const owner = earlierOwner(context, host, pathsOf);
  if (owner && wanted.size > 0) {
    const message = `A link gives ${host.name} the ${kind}s of ${owner.name}, which it may read differently`;
    draft.diagnostics.push(warning("PLACE_SHARED", message, { hint: "Replace the link with a real file or folder." }));
  }
  const isOutOfReach = pathsOf(host).some((path) => path && !reachable(target, path));
  if (!folder || owner || (isOutOfReach && wanted.size === 0)) return undefined;

  const file = section && settingsFileOf(target, section.file, record);
  const open = section && file ? openSection(context, section, file, wanted.size > 0) : undefined;
  return planParts(context, kind, { folder: target.pathOf(folder), section: open, isRunning }, wanted);
}

export function planServers(context: PlanContext, host: Host): PartsPlan {
  const wanted = new Map<string, WantedPart>();
  if (context.selection.own?.serverFor.includes(host)) {
    const { entry, files } = host.mcp.translate(ownServer(host), context.target.scope);
    const value = { ...entry, ...serverApproval(context, host) };
    wanted.set(OWN_ID, { owner: { source: OWN_SOURCE }, files, value });
  }
  for (const server of context.selection.servers) {
    const translated = host.mcp.translate(server, context.target.scope);
    const { entry, files, gaps } = translated;
    noteGaps(context, host, server.source, entry !== undefined, [
      ...gaps,
      ...valueGaps(translated, context.workspace.env),
    ]);
    if (entry) wanted.set(server.id, { owner: ownerOf(server), files, value: entry });
  }
  return (
    planKind(context, host, "server", (of) => ({ folder: of.mcp.folder, section: serverSection(of) }), wanted) ??
    NO_PARTS
  );
}

export function planHooks(context: PlanContext, host: Host): PartsPlan {
  const { target, selection } = context;
  const wanted = new Map<string, WantedPart>();
  const unsupported = { files: undefined, registrations: [], gaps: ["kitbag delivers no hooks to it"] };
  // kitbag's own comes first, as it does when `init` or an untrusted run has gone before.
  for (const hook of [...(selection.own?.hook && host.hooks ? [ownHook()] : []), ...selection.hooks]) {
    const { files, registrations, gaps } = host.hooks?.translate(hook, target.scope) ?? unsupported;
    const arrives = files !== undefined || registrations.length > 0;
    noteGaps(context, host, hook.source, arrives, gaps);
    if (arrives) wanted.set(hook.id, { owner: ownerOf(hook), files, value: registrations });
  }
  const earlier = host.hooks && reachable(target, host.hooks.program.file);
  const isRunning = earlier !== undefined && lstatIfExists(earlier) !== undefined;
  const plan = planKind(
    context,
    host,
    "hook",
    (of) => ({ folder: of.hooks?.folder, section: hookSection(of) }),
    wanted,
    isRunning,
  );
  if (!plan || !host.hooks) return NO_PARTS;

  const { program } = host.hooks;
  // A folder that merely stays may be anyone's, so it keeps the program that runs it but never brings one.
  const isNeeded = plan.delivered.some(({ folder }) => folder) || (plan.hasKept && isRunning);
  const file = isNeeded ? target.pathOf(program.file) : earlier;
  if (file) planProgram(context, file, isNeeded ? program.text(target.scope) : undefined);
  return plan;
}
