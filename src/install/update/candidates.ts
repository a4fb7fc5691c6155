import type { Diagnostic } from "../../base/diagnostics.js";
import { UserError } from "../../base/errors.js";
import { didYouMean } from "../../base/nearest.js";
import { openWorkspace, type WorkspaceOptions } from "../../config/workspace.js";
import type { OpenOptions } from "../../library/catalogs-remote.js";
import { findPackage, isCatalogName, type PackageName, packageNames } from "../find-package.js";
import type { Candidate } from "./updatable.js";
import { updatableGlobal } from "./updatable-global.js";
import { updatableInProject } from "./updatable-project.js";
import { type RemoteCandidate, remoteCandidates } from "./updatable-remote.js";

interface Candidates {
  packages: Candidate[];
  remotes: RemoteCandidate[];
  diagnostics: Diagnostic[];
  /** Of catalogs that cannot be read as they are. */
  faults: Diagnostic[];
}

function remotesNamed(remotes: RemoteCandidate[], typed: string): RemoteCandidate[] {
  const wanted = `github://${typed.replace(/^github:\/\//, "")}`;
  const found = remotes.filter(({ name }) => name === wanted || name.startsWith(`${wanted}@`));
  if (found.length > 0) return found;
  const names = remotes.map(({ name }) => name);
  throw new UserError("PACKAGE_NOT_FOUND", `No catalog here has the source ${wanted}`, {
    hint: didYouMean(wanted, names) ?? "`kitbag packages` lists them.",
  });
}

/** The packages and the `github://` sources of the catalogs in line, or the one that `name` is. */
export async function findCandidates(
  options: WorkspaceOptions & { name?: string; global?: boolean },
  fetching: Pick<OpenOptions, "fetch" | "dryRun">,
): Promise<Candidates> {
  const reopen = () => openWorkspace(options);
  const workspace = reopen();
  const candidate = ({ name, global }: PackageName): Candidate => ({
    name,
    global,
    isCatalog: false,
    open: async () => (global ? updatableGlobal(workspace, name) : updatableInProject(reopen, name)),
  });
  const { name, global = false } = options;
  if (name !== undefined && !isCatalogName(name))
    return { packages: [candidate(findPackage(workspace, name, global))], remotes: [], diagnostics: [], faults: [] };
  const found = await remoteCandidates(workspace, global, fetching);
  if (name !== undefined) return { ...found, packages: [], remotes: remotesNamed(found.remotes, name) };
  return { ...found, packages: packageNames(workspace, global).map(candidate) };
}
