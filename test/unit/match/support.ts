import { rank } from "../../../src/match/rank.js";
import { segmentOf } from "../../../src/match/segment.js";
import { createSegmentWriter } from "../../../src/match/segment-writer.js";

export function bytesOf(documents) {
  const writer = createSegmentWriter();
  const blank = { description: "", instructions: "", triggers: [], phases: [], metadata: {} };
  for (const document of documents) writer.add({ ...blank, name: document.id, ...document });
  return writer.finish();
}

export function partOf(documents) {
  return { segment: segmentOf(bytesOf(documents)), live: Uint8Array.from(documents, ({ dead }) => (dead ? 0 : 1)) };
}

/** Takes a description, or a document's fields, for each id. */
export function rankerOf(skills) {
  const documents = Object.entries(skills).map(([id, fields]) =>
    typeof fields === "string" ? { id, description: fields } : { id, ...fields },
  );
  const parts = [partOf(documents)];
  return (task, options) => rank(parts, task, { limit: 5, ...options });
}

export const idsOf = (matches) => matches.map(({ id }) => id);
