import { basename, dirname, join } from "node:path";
import { warning } from "../base/diagnostics.js";
import { UserError } from "../base/errors.js";
import { type Stamp, stampAt } from "../base/stamp.js";
import type { Workspace } from "../config/workspace.js";
import { serveFolder } from "../preview/serve-folder.js";
import { pageFileRule } from "./page-files.js";
import type { PresentArtifactOptions, RenderedArtifact } from "./types.js";

interface Serving extends Pick<PresentArtifactOptions, "signal" | "onRefused"> {
  lifetimeSeconds: number;
  /** The file's, from before its content was checked. */
  stamp: Stamp;
}

/** Serves the artifact and, for a page, what it may need of its folder, until the lifetime or the signal ends that. */
export async function serveArtifact(
  workspace: Workspace,
  artifact: RenderedArtifact,
  { lifetimeSeconds, stamp, signal, onRefused }: Serving,
): Promise<{ url: string; expiresAt: string }> {
  const file = join(workspace.project.repositoryRoot, artifact.path);
  if (artifact.kind === "other" || basename(file).startsWith(".")) {
    throw new UserError("PRESENT_UNSUPPORTED", "Only images, video, documents and pages are served, and no dot file", {
      path: file,
      hint: "Leave out --interactive for a static reference.",
    });
  }
  const pageRule = artifact.kind === "page" ? await pageFileRule(workspace, dirname(file)) : undefined;
  const server = await serveFolder(dirname(file), {
    async objection(path) {
      if (path === file) return stampAt(file) === stamp ? undefined : "it has changed since it was presented";
      return pageRule ? pageRule(path) : "it is not the artifact";
    },
    onRefused(path, reason) {
      // Browsers ask for this one by themselves.
      if (basename(path) !== "favicon.ico") onRefused?.(warning("NOT_SERVED", `Not served: ${reason}`, { path }));
    },
  });

  const timer = setTimeout(end, lifetimeSeconds * 1000);
  function end(): void {
    clearTimeout(timer);
    signal?.removeEventListener("abort", end);
    server.close();
  }
  signal?.addEventListener("abort", end);
  if (signal?.aborted) end();
  signal?.throwIfAborted();
  const expiresAt = new Date(Date.now() + lifetimeSeconds * 1000).toISOString();
  return { url: server.url + encodeURIComponent(basename(file)), expiresAt };
}
