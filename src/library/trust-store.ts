import * as z from "zod/mini";
import { readStored, type StoredFormat, storedText } from "../base/stored-file.js";
import { trustFile } from "../config/operator-folders.js";
import type { Project } from "../config/project.js";
import type { Workspace } from "../config/workspace.js";
import { hasIdentity, identityOf } from "./trust-identity.js";

/** The operator's answers about one repository. */
export interface TrustRecord {
  /** Absent until they have answered. */
  trusted?: boolean;
  /** Their yes was for an earlier repository at this path. Never stored. */
  lapsed?: true;
  /** For each item, the versions accepted. There are several because worktrees and branches differ. */
  accepted: Record<string, string[]>;
}

const FORMAT: StoredFormat<{ repositories: Record<string, TrustRecord> }> = {
  code: "TRUST_FILE",
  version: 1,
  schema: z.object({
    repositories: z.record(
      z.string(),
      z.object({ trusted: z.optional(z.boolean()), accepted: z.record(z.string(), z.array(z.string())) }),
    ),
  }),
  hint: "Delete it, then run `kitbag trust` again in each repository.",
};

/** The key, among the accepted items, of what tells this repository from another at its path. */
const IDENTITY = "repository:identity";

/** A yes that was given to an earlier repository at this path does not count. A no still does. */
function recordFor(project: Project, repositories: Record<string, TrustRecord> = {}): TrustRecord {
  const record = repositories[project.commonFolder] ?? { accepted: {} };
  const identity = record.accepted[IDENTITY];
  if (!identity || hasIdentity(project, identity)) return record;
  if (record.trusted === false) return { trusted: false, accepted: {} };
  return { lapsed: true, accepted: {} };
}

export function readTrustRecord({ folders, project }: Workspace): TrustRecord {
  return recordFor(project, readStored(FORMAT, trustFile(folders))?.repositories);
}

export async function editTrustRecord(workspace: Workspace, edit: (record: TrustRecord) => TrustRecord): Promise<void> {
  const [{ withLock }, { writeIfChanged }] = await Promise.all([import("../base/lock.js"), import("../base/write.js")]);
  const path = trustFile(workspace.folders);
  await withLock(workspace.folders.state, path, () => {
    const repositories = readStored(FORMAT, path)?.repositories ?? {};
    const { project } = workspace;
    const { trusted, accepted } = edit(recordFor(project, repositories));
    repositories[project.commonFolder] = { trusted, accepted: { ...accepted, [IDENTITY]: identityOf(project) } };
    writeIfChanged(path, storedText(FORMAT, { repositories }));
  });
}

/** Files a yes that still counts under the repository as it is now, so that it outlasts its next change of remote. */
export async function renewIdentity(workspace: Workspace): Promise<void> {
  const recorded = readTrustRecord(workspace).accepted[IDENTITY];
  if (recorded && recorded.join() !== identityOf(workspace.project).join())
    await editTrustRecord(workspace, (record) => record);
}
