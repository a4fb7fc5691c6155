// Each review is a file of its own, written once, so that of two at the same time a pass cannot overwrite a failure.
import { join } from "node:path";
import * as z from "zod/mini";
import { removeCacheFile } from "../../base/cache-write.js";
import { readStored, type StoredFormat, storedText } from "../../base/stored-file.js";
import { writeAtomically } from "../../base/write.js";
import { evidenceFolder, evidenceFolders, type Place } from "../../evidence/folders.js";
import { inTurn, turnAfter, turnName } from "../../evidence/turns.js";
import { DIMENSIONS, SEVERITIES } from "./rubric.js";
import type { Subject } from "./subject.js";
import type { VisualReview } from "./types.js";

const FOLDER = "visual";
/** Apart, so that no number of harmless edits pushes a failure or a round out. */
const KEPT = { asked: 100, carried: 10 };

export interface StoredReview {
  review: VisualReview;
  subject: Subject;
}

const optionalText = z.optional(z.string());

const FORMAT: StoredFormat<StoredReview> = {
  code: "VISUAL_REVIEW",
  version: 1,
  schema: z.object({
    review: z.object({
      verdict: z.enum(["pass", "fail"]),
      scores: z.record(z.enum(DIMENSIONS), z.int()),
      findings: z.array(
        z.object({
          severity: z.optional(z.enum(SEVERITIES)),
          dimension: z.optional(z.enum(DIMENSIONS)),
          route: optionalText,
          width: z.optional(z.number()),
          summary: z.string(),
        }),
      ),
      fingerprint: z.string(),
      routes: z.array(z.string()),
      brief: optionalText,
      workflow: optionalText,
      round: z.optional(z.int()),
      host: z.string(),
      model: optionalText,
      at: z.string(),
      carriedOver: z.boolean(),
    }),
    subject: z.object({
      fingerprint: z.string(),
      screenshots: z.string(),
      problems: z.array(z.string()),
      brief: optionalText,
      brandGuide: optionalText,
    }),
  }),
  // It may be the failure that voids a pass beside it.
  hint: "Delete the folder that holds it, then run `kitbag frontend review`.",
};

const reviewFiles = (place: Place): string[] => inTurn(evidenceFolders(place, FOLDER), ".asked.json", ".carried.json");

/** Oldest first. */
export function readReviews(place: Place): StoredReview[] {
  return reviewFiles(place).flatMap((path) => readStored(FORMAT, path) ?? []);
}

/** Makes the folder, or throws. */
export function reviewsFolder(place: Place): string {
  return evidenceFolder(place, FOLDER);
}

export function saveReview(place: Place, stored: StoredReview): void {
  const folder = reviewsFolder(place);
  const kind = stored.review.carriedOver ? "carried" : "asked";
  const name = `${turnName(turnAfter(reviewFiles(place)))}.${kind}.json`;
  writeAtomically(join(folder, name), storedText(FORMAT, stored), { mode: 0o600 });
  for (const old of inTurn([folder], `.${kind}.json`).slice(0, -KEPT[kind])) removeCacheFile(old);
}
