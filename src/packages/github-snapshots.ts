import type { Diagnostic } from "../base/diagnostics.js";
import { UserError } from "../base/errors.js";
import { statIfExists } from "../base/files.js";
import { shortCommit } from "../base/text.js";
import { writeAtomically } from "../base/write.js";
import type { Workspace } from "../config/workspace.js";
import { gitOptions, isAncestor } from "./checkout.js";
import { type Clone, namesCommit, remoteRefs, withClone } from "./clone.js";
import type { GithubSource } from "./github.js";
import { withGithub } from "./github-login.js";
import type { CatalogPin, LockOwner } from "./lockfile.js";
import { keepSnapshot, restoreSnapshot, verifySnapshot } from "./snapshots.js";
import { sightingFile, snapshotFolder } from "./store.js";
import { whilePinning } from "./store-users.js";
import { treeHash } from "./tree-hash.js";

function noteSighting({ folders }: Workspace, { name }: GithubSource, commit: string): void {
  writeAtomically(sightingFile(folders, name, commit), "", { durable: false });
}

/** Moves a clone of the source's ref into the store. */
export function keepClone(workspace: Workspace, source: GithubSource, clone: Clone): CatalogPin {
  const { commit, hash } = keepSnapshot(workspace, { url: source.name }, clone);
  noteSighting(workspace, source, commit);
  return { commit, hash };
}

/** Asks the server, and fetches nothing. Undefined if it has no such branch or tag. */
export async function newestCommit(workspace: Workspace, source: GithubSource): Promise<string | undefined> {
  const refs = await withGithub(workspace, source, (fetcher) => remoteRefs(fetcher, source.url));
  return refs.get(source.remote.ref ?? "HEAD");
}

function withNewest<T>(
  workspace: Workspace,
  source: GithubSource,
  { withHistory }: { withHistory: boolean },
  use: (clone: Clone) => Promise<T>,
): Promise<T> {
  const request = { url: source.url, ref: source.remote.ref, withHistory };
  return withGithub(workspace, source, (fetcher) => withClone(fetcher, request, use));
}

/** Stores the newest commit of the source's ref, and has `pin` put it in the lock of `owner`. */
export function fetchNewest(
  workspace: Workspace,
  source: GithubSource,
  owner: LockOwner,
  pin: (newest: CatalogPin) => Promise<CatalogPin>,
): Promise<CatalogPin> {
  return withNewest(workspace, source, { withHistory: false }, (clone) =>
    whilePinning(workspace, owner, () => pin(keepClone(workspace, source, clone))),
  );
}

/** Makes sure that the store has exactly the pinned files. If it has, nothing is started or written. */
export async function fetchPinned(
  workspace: Workspace,
  source: GithubSource,
  content: CatalogPin,
  { repair }: { repair: boolean },
): Promise<Diagnostic[]> {
  const { name, url } = source;
  const pin = { ...content, url: name };
  const folder = snapshotFolder(workspace.folders, pin.commit);
  const isStored = statIfExists(folder) !== undefined;
  if (isStored && treeHash(folder) === pin.hash) return [];
  return withGithub(workspace, source, async (fetcher) => {
    if (isStored) return verifySnapshot(fetcher, name, pin, { fetchUrl: url, repair });
    await restoreSnapshot(fetcher, name, pin, url);
    return [];
  });
}

/** A server also gives out the commits of other branches, pull requests and forks, and a lock could name any. */
export function checkPinInHistory(workspace: Workspace, source: GithubSource, pin: CatalogPin): Promise<void> {
  return withNewest(workspace, source, { withHistory: true }, async (clone) => {
    const isNewest = clone.commit === pin.commit;
    const isEarlier =
      !namesCommit(source.remote.ref, clone.commit) &&
      (await isAncestor(pin.commit, clone.commit, gitOptions(workspace, clone.folder)));
    if (!isNewest && !isEarlier) {
      const message = `${source.name} is pinned to ${shortCommit(pin.commit)}, which is not in the history of its ref`;
      throw new UserError("PIN_REFUSED", message, {
        path: workspace.project.lockFile,
        hint: "Delete this pin to take the newest commit, or pass --trust to use it for one run.",
      });
    }
    if (isNewest && !statIfExists(snapshotFolder(workspace.folders, pin.commit))) keepClone(workspace, source, clone);
    else noteSighting(workspace, source, pin.commit);
  });
}
