import type { Workspace } from "../../config/workspace.js";
import { diffTrees } from "../../evidence/changes.js";
import type { Change } from "../../evidence/types.js";
import { roleOf } from "../classify/files.js";
import type { Piece } from "./budget.js";
import { lastSettled } from "./rounds.js";
import type { Subject } from "./subject.js";

interface ReviewDiff {
  sinceRound: number | null;
  changes: Change[];
  /** The patch of each change, in the same order. */
  pieces: Piece[];
}

const headerOf = (section: string): string => section.split("\n", 1).join("");

/** git gives a file that became a link two sections with one header. A line of content never starts with a letter. */
function patchesIn(patch: string): string[] {
  const patches: string[] = [];
  for (const section of patch.replace(/\n$/, "").split(/\n(?=diff --git )/)) {
    const isContinued = headerOf(section) === headerOf(patches.at(-1) ?? "");
    patches.push(isContinued ? `${patches.pop()}\n${section}` : section);
  }
  return patches;
}

function kindOf({ path, status, binary }: Change): Piece["kind"] {
  if (binary) return "binary";
  if (roleOf(path) === "lock") return "lock-file";
  if (roleOf(path) === "generated") return "generated";
  return status === "deleted" ? "deleted" : undefined;
}

/** Needs a snapshot of the subject's tree. */
export async function diffToReview(workspace: Workspace, subject: Subject): Promise<ReviewDiff> {
  const { base, review } = subject.workflow;
  const exclude = (path: string): boolean => roleOf(path) === "workflow";
  const diffSince = (snapshot?: string) => diffTrees(workspace, { base, snapshot }, subject.fingerprint, { exclude });

  const settled = lastSettled(review, subject);
  // After a rebase, what differs from the reviewed tree is mostly other people's work.
  let diff = await diffSince(settled?.base === base ? settled.fingerprint : undefined);
  // Only a document changed, so it is the same change against other requirements.
  if (diff.since === "snapshot" && diff.changes.length === 0) diff = await diffSince();

  const patches = patchesIn(diff.patch);
  return {
    sinceRound: settled && diff.since === "snapshot" ? settled.round : null,
    changes: diff.changes,
    pieces: diff.changes.map((change, at) => ({ name: change.path, kind: kindOf(change), text: patches[at] ?? "" })),
  };
}
