import { join } from "node:path";
import * as z from "zod/mini";
import { withLock } from "../base/lock.js";
import { staysBelow } from "../base/paths.js";
import { groupBy } from "../base/records.js";
import { readStored, type StoredFormat, storedText } from "../base/stored-file.js";
import { compareText } from "../base/text.js";
import { removeDrafts, writeAtomically } from "../base/write.js";
import { evidenceFolder, evidenceFolders, type Place } from "../evidence/folders.js";

export const MOST_ARTIFACTS = 200;
const [FOLDER, FILE] = ["artifacts", "artifacts.json"];

const recordSchema = z.object({
  id: z.string(),
  path: z.string().check(z.refine(staysBelow, "expected a path inside the repository")),
  hash: z.string(),
  bytes: z.int(),
  renderedAt: z.string(),
  workflow: z.nullable(z.string()),
  /** The file's stamp, if it vouches for the content that was hashed. */
  stamp: z.optional(z.int()),
});
export type ArtifactRecord = z.infer<typeof recordSchema>;

const FORMAT: StoredFormat<{ artifacts: ArtifactRecord[] }> = {
  code: "ARTIFACTS",
  version: 1,
  schema: z.object({ artifacts: z.array(recordSchema) }),
  hint: "Delete it. Rendering a file again gives the same id.",
};

/** Newest first, whether rendered inside a sandbox or outside it. */
export function readRecords(place: Place): ArtifactRecord[] {
  const records = evidenceFolders(place, FOLDER)
    .flatMap((folder) => readStored(FORMAT, join(folder, FILE))?.artifacts ?? [])
    .sort((a, b) => compareText(b.renderedAt, a.renderedAt));
  return [...groupBy(records, ({ id }) => id).values()].map(([newest]) => newest).slice(0, MOST_ARTIFACTS);
}

/** Gives the record as saved, and the one that had to make room for it. */
export function saveRecord(
  place: Place,
  fresh: Omit<ArtifactRecord, "renderedAt">,
): Promise<{ saved: ArtifactRecord; dropped?: ArtifactRecord }> {
  const folder = evidenceFolder(place, FOLDER);
  const file = join(folder, FILE);
  return withLock(folder, "the list of artifacts", () => {
    const records = readRecords(place);
    const workflow = fresh.workflow ?? records.find(({ id }) => id === fresh.id)?.workflow ?? null;
    const saved = { ...fresh, workflow, renderedAt: new Date().toISOString() };
    const all = [saved, ...records.filter(({ id }) => id !== fresh.id)];
    removeDrafts(file);
    writeAtomically(file, storedText(FORMAT, { artifacts: all.slice(0, MOST_ARTIFACTS) }));
    return { saved, dropped: all[MOST_ARTIFACTS] };
  });
}
