import { join } from "node:path";
import { UsageError, UserError } from "../base/errors.js";
import { stampAt } from "../base/stamp.js";
import { count } from "../base/text.js";
import { openWorkspace, type Workspace } from "../config/workspace.js";
import { openInBrowser } from "../preview/open-in-browser.js";
import { publicArtifact, statusOf } from "./content.js";
import { findRecord, staleness } from "./find.js";
import type { PresentArtifactOptions, PresentArtifactResult } from "./types.js";

const LIFETIME_SECONDS = { usual: 300, most: 3600 };

function checkPolicy({ settings, declared, folders, project }: Workspace, approved: boolean): void {
  const policy = settings["policy.present"];
  if (policy === "deny") {
    throw new UserError("PRESENT_DENIED", 'policy.present is "deny", so nothing is served', {
      path: declared.operator["policy.present"] === "deny" ? folders.settingsFile : project.settingsFile,
      hint: "Leave out --interactive for a static reference.",
    });
  }
  if (policy === "ask" && !approved) {
    throw new UserError("PRESENT_UNAPPROVED", 'policy.present is "ask", so serving a file needs the operator\'s yes', {
      hint: "With that yes, add --approve. Or leave out --interactive for a static reference.",
    });
  }
}

/** Gives the address of an artifact, by id or path, and refuses one whose file has changed or gone. It writes nothing. */
export async function presentArtifact(
  reference: string,
  options: PresentArtifactOptions = {},
): Promise<PresentArtifactResult> {
  const { interactive, approve = false, lifetimeSeconds = LIFETIME_SECONDS.usual, open, signal, onRefused } = options;
  if (!(lifetimeSeconds > 0 && lifetimeSeconds <= LIFETIME_SECONDS.most)) {
    const message = `The lifetime must be above 0 and at most ${count(LIFETIME_SECONDS.most, "second")}`;
    throw new UsageError("USAGE", message, { hint: "A static reference lasts: leave out --interactive." });
  }
  const workspace = openWorkspace({ ...options, interactive: false });
  const root = workspace.project.repositoryRoot;
  const record = findRecord(workspace, reference);
  if (interactive) checkPolicy(workspace, approve);

  const stamp = stampAt(join(root, record.path));
  const artifact = publicArtifact(root, record, await statusOf(root, record));
  const stale = staleness(workspace, artifact);
  if (stale) throw new UserError(stale.code, stale.message, stale);
  const { diagnostics } = workspace;
  if (!interactive) return { artifact, method: "static", url: artifact.fileUrl, expiresAt: null, diagnostics };

  const { serveArtifact } = await import("./serve.js");
  const served = await serveArtifact(workspace, artifact, { lifetimeSeconds, stamp, signal, onRefused });
  const notes = open ? await openInBrowser(served.url, workspace.env) : [];
  return { artifact, method: "interactive", ...served, diagnostics: [...diagnostics, ...notes] };
}
