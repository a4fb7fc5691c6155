import type { Diagnostic } from "../base/diagnostics.js";
import type { Environment } from "../base/environment.js";
import { toDiagnostic } from "../base/errors.js";
import { catalogPlaces } from "../catalog/locate.js";
import type { Workspace } from "../config/workspace.js";
import { HOSTS, hostsNamed } from "../hosts/hosts.js";
import { type LibraryView, type ResolvedLibrary, resolveLibrary } from "../library/resolve.js";
import { type Delivery, projectDelivery, surveyDelivery } from "./delivery.js";
import { unnamedCatalog } from "./from-air.js";
import { type HostState, surveyHosts } from "./host-state.js";
import { type Opened, openSafely } from "./open-safely.js";
import { type Registration, readRegistrations } from "./registrations.js";
import type { DoctorOptions } from "./types.js";

/** All that the checks look at, read once. */
export interface Survey extends Opened {
  options: DoctorOptions;
  /** As the user has it, and so as a host will. Start programs with the workspace's instead. */
  env: Environment;
  /** What could not be read. */
  broken: Diagnostic[];
  /** As seen from the working directory; or only the personal part, if no more can be read. */
  library?: ResolvedLibrary;
  isLibraryWhole: boolean;
  /** The project's, unless this is the home folder, and the global one. */
  deliveries: Delivery[];
  hosts: HostState[];
  /** The hooks and servers that the hosts in use would start here, kitbag's and the user's. */
  registrations: Registration[];
}

/** The part that starts no host. */
export type FileSurvey = Omit<Survey, "hosts" | "registrations">;

async function surveyAsAsked(options: DoctorOptions, cache: string | undefined): Promise<FileSurvey> {
  const named = hostsNamed(options.hosts ?? []);
  const broken: Diagnostic[] = [];
  const opened = openSafely(options, broken, cache);
  const { workspace, isSound } = opened;
  // A --config that names nothing is the caller's mistake, and no finding.
  if (options.config !== undefined) catalogPlaces(workspace);
  const read = (from: Workspace, view: LibraryView): Promise<ResolvedLibrary | undefined> =>
    resolveLibrary(from, view).catch((error) => void broken.push(toDiagnostic(error)));

  const { project, folders } = workspace;
  const hasProject = project.root !== folders.home;
  const here = await read(workspace, hasProject ? "everything" : "personal");
  const atRoot = { ...workspace, cwd: project.root };
  const readers = {
    project: async () => (workspace.cwd === project.root ? here : read(atRoot, "everything")),
    global: () => read(atRoot, "personal"),
  };
  const deliveries: Delivery[] = [];
  for (const scope of hasProject ? (["project", "global"] as const) : (["global"] as const)) {
    const readLibrary = isSound[scope] ? readers[scope] : async () => undefined;
    const delivery = await surveyDelivery({ workspace: atRoot, scope, named, readLibrary, broken });
    if (delivery) deliveries.push(delivery);
  }

  return {
    ...opened,
    options,
    env: options.env ?? process.env,
    broken,
    library: here ?? (await readers.global()),
    isLibraryWhole: here !== undefined && isSound.project && isSound.global,
    deliveries,
  };
}

/**
 * A project that was prepared from the operator's own catalog, as AIR's users do, does not record that. It is taken
 * for granted only where that catalog gives exactly what is there.
 */
export async function surveyFiles(options: DoctorOptions, cache: string | undefined): Promise<FileSurvey> {
  const asAsked = await surveyAsAsked(options, cache);
  const config = projectDelivery(asAsked)?.inference?.rehearsal.plan?.unasked.length && unnamedCatalog(asAsked.library);
  if (!config) return asAsked;
  const withOwn = await surveyAsAsked({ ...options, config }, cache);
  const delivery = projectDelivery(withOwn);
  return delivery?.isPlannedWhole && delivery.inference?.rehearsal.changes.length === 0 ? withOwn : asAsked;
}

export async function takeSurvey(options: DoctorOptions, cache: string | undefined): Promise<Survey> {
  const files = await surveyFiles(options, cache);
  const hosts = await surveyHosts(files, options.hosts?.length ? hostsNamed(options.hosts) : HOSTS);
  const inUse = hosts.filter(({ isInUse }) => isInUse).map(({ host }) => host);
  return { ...files, hosts, registrations: readRegistrations(files.workspace, inUse, files.deliveries, files.broken) };
}

export const lacksLibrary = ({ isLibraryWhole }: Survey): boolean => !isLibraryWhole;

export function lacksPlan(survey: Survey): boolean {
  return lacksLibrary(survey) || survey.deliveries.some(({ isPlannedWhole }) => !isPlannedWhole);
}
