import * as z from "zod/mini";
import { readStored, type StoredFormat, storedText } from "../base/stored-file.js";
import { trustFile } from "../config/operator-folders.js";
import type { Workspace } from "../config/workspace.js";

/** The operator's answers about one repository. */
export interface TrustRecord {
  /** Absent until they have answered. */
  trusted?: boolean;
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

export function readTrustRecord(workspace: Workspace): TrustRecord {
  return (
    readStored(FORMAT, trustFile(workspace.folders))?.repositories[workspace.project.commonFolder] ?? { accepted: {} }
  );
}

export async function editTrustRecord(workspace: Workspace, edit: (record: TrustRecord) => TrustRecord): Promise<void> {
  const [{ withLock }, { writeIfChanged }] = await Promise.all([import("../base/lock.js"), import("../base/write.js")]);
  const path = trustFile(workspace.folders);
  await withLock(workspace.folders.state, path, () => {
    const repositories = readStored(FORMAT, path)?.repositories ?? {};
    const { commonFolder } = workspace.project;
    repositories[commonFolder] = edit(repositories[commonFolder] ?? { accepted: {} });
    writeIfChanged(path, storedText(FORMAT, { repositories }));
  });
}
