import { UserError } from "../base/errors.js";
import type { GitProtocol, RemoteSource } from "../catalog/catalog.js";
import type { Workspace } from "../config/workspace.js";

/** A `github://` repository and ref, with the way to reach it. */
export interface GithubSource {
  remote: RemoteSource;
  /** `github://owner/repo[@ref]`: its key in a lock, and its name in messages. */
  name: string;
  protocol: GitProtocol;
  url: string;
}

export function remoteName({ owner, repository, ref }: RemoteSource): string {
  return `github://${owner}/${repository}${ref === undefined || ref === "HEAD" ? "" : `@${ref}`}`;
}

function chosenProtocol({ gitProtocol, env }: Workspace, fromManifest: GitProtocol | undefined): GitProtocol {
  const protocol = gitProtocol ?? (env.AIR_GIT_PROTOCOL?.trim() || fromManifest) ?? "ssh";
  if (protocol === "ssh" || protocol === "https") return protocol;
  const setting = gitProtocol ? "The git protocol" : "AIR_GIT_PROTOCOL";
  throw new UserError("PROTOCOL_INVALID", `${setting} is "${protocol}"`, { hint: "Set it to ssh or https." });
}

export function githubSource(workspace: Workspace, remote: RemoteSource, fromManifest?: GitProtocol): GithubSource {
  const protocol = chosenProtocol(workspace, fromManifest);
  const path = `${remote.owner}/${remote.repository.replace(/\.git$/, "")}.git`;
  const url = protocol === "ssh" ? `git@github.com:${path}` : `https://github.com/${path}`;
  return { remote, name: remoteName(remote), protocol, url };
}
