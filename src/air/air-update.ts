import { shortCommit } from "../base/text.js";
import type { Workspace, WorkspaceOptions } from "../config/workspace.js";
import { readCatalog } from "../library/catalogs.js";
import { type CatalogRemote, findRemote, type Opening, openRemote } from "../library/catalogs-remote.js";
import { trustJudge } from "../library/trust.js";
import { namesCommit } from "../packages/clone.js";
import type { GithubSource } from "../packages/github.js";
import { fetchNewest, newestCommit } from "../packages/github-snapshots.js";
import { editCatalogPins } from "../packages/write-pins.js";
import { type AirAnswer, answerWith } from "./answer.js";

const NOTHING_TO_UPDATE = "No providers with cached data found.\n";

/** Moves the operator's pin to the newest commit of its ref, and says what happened in AIR's words. */
async function refresh(workspace: Workspace, source: CatalogRemote): Promise<{ moved: boolean; outcome: string }> {
  const { pin, lock } = source;
  if (lock === "project") return { moved: false, outcome: "skipped (pinned in kitbag.lock)" };
  if (pin && namesCommit(source.remote.ref, pin.commit)) return { moved: false, outcome: "skipped (immutable ref)" };
  if (pin && pin.commit === (await newestCommit(workspace, source))) {
    return { moved: false, outcome: "already up-to-date" };
  }
  const newest = await fetchNewest(workspace, source, "operator", async (fetched) => {
    await editCatalogPins(workspace, "operator", (pins) => pins.set(source.name, fetched));
    return fetched;
  });
  const to = shortCommit(newest.commit);
  return { moved: true, outcome: pin ? `updated ${shortCommit(pin.commit)} → ${to}` : `fetched ${to}` };
}

/** Each remote moves before it is read, as the manifest may already name a path that only its new commit has. */
export function airUpdate(options: WorkspaceOptions): Promise<AirAnswer> {
  return answerWith(options, async (workspace, place) => {
    if (!place) return { stdout: NOTHING_TO_UPDATE, diagnostics: [] };
    const opening: Opening = {
      workspace,
      place,
      trust: trustJudge(workspace),
      options: { fetch: true, lock: "operator" },
    };
    const lines: string[] = [];
    const remotes = new Map<string, CatalogRemote>();
    const open = async (source: GithubSource): Promise<CatalogRemote> => {
      const found = findRemote(opening, source);
      if (found.diagnostics.length > 0) return found;
      const { moved, outcome } = await refresh(workspace, found);
      const { owner, repository, ref = "HEAD" } = source.remote;
      lines.push(`  ${moved ? "✓" : "·"} ${owner}/${repository}@${ref} — ${outcome}\n`);
      return openRemote(opening, source);
    };
    await readCatalog(opening, open, remotes);
    return {
      stdout: lines.join("") || NOTHING_TO_UPDATE,
      diagnostics: [...workspace.diagnostics, ...[...remotes.values()].flatMap(({ diagnostics }) => diagnostics)],
    };
  });
}
