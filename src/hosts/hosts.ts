import { type Environment, findOnPath } from "../base/environment.js";
import { UsageError, UserError } from "../base/errors.js";
import { statIfExists } from "../base/files.js";
import { didYouMean } from "../base/nearest.js";
import { mainRepositoryRoot } from "../config/project.js";
import type { Workspace } from "../config/workspace.js";
import { claude } from "./claude/host.js";
import { codex } from "./codex/host.js";
import { copilot } from "./copilot/host.js";
import { cursor } from "./cursor/host.js";
import { gemini } from "./gemini/host.js";
import type { Host } from "./host.js";
import { opencode } from "./opencode/host.js";
import { pi } from "./pi/host.js";
import type { HostPlaces } from "./places.js";

export const HOSTS: readonly Host[] = [claude, codex, pi, gemini, opencode, cursor, copilot];

/** The named hosts in kitbag's fixed order. `settingsFile` says where the names came from, if not from an argument. */
export function hostsNamed(ids: readonly string[], settingsFile?: string): Host[] {
  const known = HOSTS.map(({ id }) => id);
  const unknown = ids.find((id) => !known.includes(id));
  if (unknown !== undefined) {
    const Failure = settingsFile ? UserError : UsageError;
    throw new Failure("HOST_UNKNOWN", `"${unknown}" is not a host that kitbag supports`, {
      path: settingsFile,
      hint: didYouMean(unknown, known) ?? `The hosts are ${known.join(", ")}.`,
    });
  }
  return HOSTS.filter(({ id }) => ids.includes(id));
}

/** The host that was named, else the one whose session this is running in. One host started from another is neither. */
export function currentHost(id: string | undefined, env: Environment): Host | undefined {
  const hosts =
    id === undefined
      ? HOSTS.filter(({ sessionVariable }) => sessionVariable && env[sessionVariable])
      : hostsNamed([id]);
  return hosts.length === 1 ? hosts[0] : undefined;
}

export function projectFoldersOf({ skills }: Host): string[] {
  return [skills.folder.project, ...skills.alsoReads.project];
}

export function userFoldersOf({ skills }: Host, places: HostPlaces): string[] {
  return [skills.folder.user(places), ...skills.alsoReads.user(places)];
}

export function hostPlaces({ env, folders, project }: Pick<Workspace, "env" | "folders" | "project">): HostPlaces {
  return {
    env,
    home: folders.home,
    projectRoot: project.root,
    repositoryRoot: project.repositoryRoot,
    mainRepositoryRoot: mainRepositoryRoot(project),
  };
}

/** The skills folders of the user's that any host reads by itself. */
export function allUserFolders(workspace: Pick<Workspace, "env" | "folders" | "project">): string[] {
  const places = hostPlaces(workspace);
  return HOSTS.flatMap((host) => userFoldersOf(host, places));
}

/** Runs nothing. A settings folder counts too, because editor extensions put no program on PATH. */
export function installedHosts(workspace: Workspace): Host[] {
  const places = hostPlaces(workspace);
  return HOSTS.filter((host) => findOnPath(host.program, places.env) ?? statIfExists(host.configFolder(places)));
}
