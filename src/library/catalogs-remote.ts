import { asWarning, type Diagnostic, warning } from "../base/diagnostics.js";
import { toDiagnostic, UserError } from "../base/errors.js";
import { statIfExists } from "../base/files.js";
import type { CatalogPlace } from "../catalog/locate.js";
import type { Workspace } from "../config/workspace.js";
import type { GithubSource } from "../packages/github.js";
import { type CatalogPin, type LockOwner, lockPath, namesOtherCommit, readLock } from "../packages/lockfile.js";
import { sightingFile, snapshotFolder } from "../packages/store.js";
import { heldBack, replaceTrust } from "./trust.js";
import type { TrustRequest } from "./trust-request.js";
import { fingerprintOf, type Request, type TrustJudge } from "./trust-rules.js";

export interface OpenOptions {
  /** Fetches what the store lacks, verifies the rest against its pin, and pins what has no pin yet. */
  fetch?: boolean;
  /**
   * `project` uses kitbag.lock alone, and is the only way to write it; the caller holds the project's lock.
   * `operator` uses the operator's lock, though a repository's own catalog still follows kitbag.lock where that has a
   * pin. By default a named catalog does so too, and so shows what `prepare` delivered.
   */
  lock?: LockOwner;
  frozen?: boolean;
  dryRun?: boolean;
}

export interface Opening {
  workspace: Workspace;
  place: CatalogPlace;
  trust: TrustJudge;
  options: OpenOptions;
}

export interface CatalogRemote extends GithubSource {
  pin?: CatalogPin;
  /** The lock that has the pin, or would get it. */
  lock: LockOwner;
  /** Absent when it was left out. */
  folder?: string;
  /** Only a repository's catalog has to ask. */
  request?: TrustRequest;
  diagnostics: Diagnostic[];
}

type Pinned = Pick<CatalogRemote, "pin" | "lock">;

export function remoteRequest({ name, remote }: GithubSource, pin?: CatalogPin): Request {
  const version = pin?.commit ?? `the newest commit of ${remote.ref ?? "its default branch"}`;
  return {
    kind: "package",
    name,
    summary: `a catalog at ${version}, with any hooks and MCP servers in it`,
    fingerprint: fingerprintOf([name, pin?.commit]),
  };
}

/**
 * Whether the yes to a pin in kitbag.lock, or to the lack of one, passes to the commit that kitbag puts in its place.
 * That holds whoever named the catalog of this run: the repository's own may have the same remote, and shares the pin.
 */
export function keepsTrust({ workspace, trust }: Opening, source: GithubSource, { pin, lock }: Pinned): boolean {
  return lock === "project" && !workspace.trustedForThisRun && trust.judge(remoteRequest(source, pin)).accepted;
}

/** A repository's lock may not choose a commit for the operator's catalog until kitbag has seen it on the ref. */
function needsHistoryCheck({ workspace, place }: Opening, { name }: GithubSource, { pin, lock }: Pinned): boolean {
  if (!pin || lock !== "project" || place.owner === "repository" || workspace.trustedForThisRun) return false;
  return !statIfExists(sightingFile(workspace.folders, name, pin.commit));
}

function findPin(opening: Opening, source: GithubSource): Pinned {
  const { workspace, place, options } = opening;
  const pinIn = (lock: LockOwner): Pinned => ({ lock, pin: readLock(workspace, lock).catalogs.get(source.name) });
  const followsProject = place.owner === "repository" || (place.owner === "named" && options.lock === undefined);
  if (options.lock !== "project" && !followsProject) return pinIn("operator");
  const inProject = pinIn("project");
  if (inProject.pin && (options.fetch || !needsHistoryCheck(opening, source, inProject))) return inProject;
  return options.lock === "project" ? { lock: "project" } : pinIn("operator");
}

async function pinNewest(opening: Opening, source: GithubSource, lock: LockOwner): Promise<CatalogPin> {
  const { workspace, options } = opening;
  if (options.frozen || options.dryRun) {
    throw new UserError("LOCK_OUTDATED", `The lock has no commit for ${source.name}`, {
      path: lockPath(workspace, lock),
      hint: `Run this once without --frozen, --check or --dry-run${lock === "project" ? ", and commit the lock" : ""}.`,
    });
  }
  const { fetchNewest } = await import("../packages/github-snapshots.js");
  const { editCatalogPins } = await import("../packages/write-pins.js");
  return fetchNewest(workspace, source, lock, async (newest) => {
    if (keepsTrust(opening, source, { lock }))
      await replaceTrust(workspace, remoteRequest(source), remoteRequest(source, newest));
    return editCatalogPins(workspace, lock, (pins) => {
      // Another run may have been quicker, and is using its commit by now.
      const pin = pins.get(source.name) ?? newest;
      pins.set(source.name, pin);
      return pin;
    });
  });
}

/** For a remote that is not held back. Throws if it cannot be had as pinned. */
export async function fetchRemote(opening: Opening, found: CatalogRemote): Promise<CatalogRemote> {
  const { workspace, options } = opening;
  const { checkPinInHistory, fetchPinned } = await import("../packages/github-snapshots.js");
  const { noteStoreUser } = await import("../packages/store-users.js");
  if (found.pin && namesOtherCommit(found.remote.ref, found.pin)) {
    throw new UserError("PIN_REFUSED", `${found.name} is pinned to another commit than the one that it names`, {
      path: lockPath(workspace, found.lock),
      hint: "Delete this pin, and prepare again.",
    });
  }
  if (found.lock === "project" && !options.dryRun) await noteStoreUser(workspace);
  if (found.pin && needsHistoryCheck(opening, found, found)) await checkPinInHistory(workspace, found, found.pin);
  const pin = found.pin ?? (await pinNewest(opening, found, found.lock));
  const diagnostics = await fetchPinned(workspace, found, pin, { repair: !options.frozen && !options.dryRun });
  return { ...found, pin, folder: snapshotFolder(workspace.folders, pin.commit), diagnostics };
}

/** A remote whose fetch failed is left out, unless the run is frozen. */
export function leftOut({ options }: Opening, found: CatalogRemote, error: unknown): CatalogRemote {
  if (options.frozen) throw error;
  return { ...found, diagnostics: [toDiagnostic(error)] };
}

/** A remote with its pin, but no folder yet. It has a diagnostic if it is held back, and must then not be fetched. */
export function findRemote(opening: Opening, source: GithubSource): CatalogRemote {
  const { place, trust, options } = opening;
  const { pin, lock } = findPin(opening, source);
  // The operator's own pin is no request of the repository's.
  const asked = remoteRequest(source, lock === "project" ? pin : undefined);
  const request = place.owner === "repository" ? trust.judge(asked) : undefined;
  const isAllowed = !request || (request.accepted && trust.trusted);
  const held = isAllowed ? [] : [heldBack(`The catalog ${source.name}`, trust)];
  return { ...source, pin, lock, request, diagnostics: options.fetch ? held : held.map(asWarning) };
}

/** Finds one remote's files, as far as trust and the options allow. */
export async function openRemote(opening: Opening, source: GithubSource): Promise<CatalogRemote> {
  const { workspace, place, options } = opening;
  const found = findRemote(opening, source);
  if (found.diagnostics.length > 0) return found;
  if (options.fetch) return fetchRemote(opening, found).catch((error) => leftOut(opening, found, error));

  const folder = found.pin && snapshotFolder(workspace.folders, found.pin.commit);
  if (folder && statIfExists(folder)) return { ...found, folder };
  const message = `The catalog ${source.name} is not fetched yet, so its artifacts are missing`;
  const hint = `Run \`kitbag ${place.owner === "personal" ? "update --global" : "prepare"}\`.`;
  return { ...found, diagnostics: [warning("CATALOG_NOT_FETCHED", message, { hint })] };
}
