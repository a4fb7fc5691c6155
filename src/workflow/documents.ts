import { join } from "node:path";
import { MOST_BYTES, readTextIfExists, refuseLinkOutside } from "../base/files.js";
import type { Place } from "../evidence/folders.js";
import type { WorkflowDocument } from "./types.js";

/** From the repository's root. What lies in it is not part of the change that is classified or reviewed. */
export const WORK_FOLDER = ".kitbag/work";

export function documentPath({ project }: Place, id: string, document: WorkflowDocument): string {
  return join(project.repositoryRoot, WORK_FOLDER, id, `${document}.md`);
}

export function readDocument(place: Place, id: string, document: WorkflowDocument): string | undefined {
  const path = documentPath(place, id, document);
  refuseLinkOutside(place.project.repositoryRoot, path);
  return readTextIfExists(path, MOST_BYTES.handWritten);
}
