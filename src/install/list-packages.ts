import { asWarning } from "../base/diagnostics.js";
import { openWorkspace, type WorkspaceOptions } from "../config/workspace.js";
import type { OpenCatalog } from "../library/catalogs.js";
import { resolveLibrary } from "../library/resolve.js";
import { remoteName } from "../packages/github.js";
import { isSourceOf } from "./find-package.js";
import type { InstalledPackage, PackageList } from "./types.js";

const WAITING = ["PACKAGE_NOT_FETCHED", "CATALOG_NOT_FETCHED", "CATALOG_FALLBACK", "REPOSITORY_UNTRUSTED"];

function remotesOf(opened: OpenCatalog | undefined, global: boolean): InstalledPackage[] {
  const skills = [...(opened?.catalog.items.skills.values() ?? [])];
  return (opened?.remotes ?? []).map(({ name, url, remote, pin, folder, diagnostics }) => ({
    name,
    global,
    url,
    ref: remote.ref,
    commit: pin?.commit,
    status: folder ? "ready" : diagnostics.some(({ code }) => code === "HELD_BACK") ? "untrusted" : "not-fetched",
    skills: skills.flatMap((item) => (item.remote && remoteName(item.remote) === name ? [item.id] : [])).sort(),
  }));
}

/** The project's packages, then the global ones, in order of precedence; then remote catalogs. Fetches nothing. */
export async function listPackages(options: WorkspaceOptions & { global?: boolean } = {}): Promise<PackageList> {
  const workspace = openWorkspace(options);
  const library = await resolveLibrary(workspace, options.global ? "personal" : "everything");
  const idsOf = (name: string, global: boolean): string[] => {
    const scan = library.scans.find(({ source }) => isSourceOf({ name, global }, source));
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
      aliases: spec.aliases,
    };
  });
  const global = library.globalPackages.map(
    ({ name, url, ref, path, commit, aliases }): InstalledPackage => ({
      name,
      global: true,
      url,
      ref,
      path,
      commit,
      status: "ready",
      skills: idsOf(name, true),
      aliases,
    }),
  );
  const { project, personal } = library.catalogs;
  const remotes = [...remotesOf(project, options.global === true), ...remotesOf(personal, true)];
  const waiting = library.diagnostics.filter(({ code }) => WAITING.includes(code));
  // A catalog that cannot be read has no remotes to list, and that must not look like having none.
  const unread = [project, personal].flatMap((opened) => (opened?.broken ? opened.diagnostics.map(asWarning) : []));
  return {
    packages: [...inProject, ...global, ...remotes],
    diagnostics: [...workspace.diagnostics, ...waiting, ...unread],
  };
}
