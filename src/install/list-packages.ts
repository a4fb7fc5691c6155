import { openWorkspace, type WorkspaceOptions } from "../config/workspace.js";
import { resolveLibrary } from "../library/resolve.js";
import type { InstalledPackage, PackageList } from "./types.js";

/** The project's packages, then the global ones, in order of precedence. Fetches nothing. */
export async function listPackages(options: WorkspaceOptions & { global?: boolean } = {}): Promise<PackageList> {
  const workspace = openWorkspace(options);
  const library = await resolveLibrary(workspace, options.global ? "personal" : "everything");
  const idsOf = (name: string, global: boolean): string[] => {
    const scan = library.scans.find(({ source }) => source.package?.name === name && source.package.global === global);
    return [...new Set(scan?.skills.map(({ id }) => id))].sort();
  };

  const inProject = library.projectPackages.map(({ name, spec, pin, folder, accepted }): InstalledPackage => {
    const status = !accepted ? "untrusted" : folder ? "ready" : "not-fetched";
    const { ref, path } = spec;
    return {
      name,
      global: false,
      url: spec.url,
      ref,
      path,
      commit: pin?.commit,
      status,
      skills: idsOf(name, false),
    };
  });
  const global = library.globalPackages.map(
    ({ name, url, ref, path, commit }): InstalledPackage => ({
      name,
      global: true,
      url,
      ref,
      path,
      commit,
      status: "ready",
      skills: idsOf(name, true),
    }),
  );
  const waiting = library.diagnostics.filter(
    ({ code }) => code === "PACKAGE_NOT_FETCHED" || code === "REPOSITORY_UNTRUSTED",
  );
  return { packages: [...inProject, ...global], diagnostics: [...workspace.diagnostics, ...waiting] };
}
