// The program of the thread that `startSegment` starts. It is sent lists of documents, and then null.
import { parentPort } from "node:worker_threads";
import { createSegmentWriter, type MatchDocument } from "../match/segment-writer.js";

const writer = createSegmentWriter();

parentPort?.on("message", (documents: MatchDocument[] | null) => {
  if (documents) for (const document of documents) writer.add(document);
  else {
    const bytes = writer.finish();
    parentPort?.postMessage(bytes, [bytes.buffer as ArrayBuffer]);
  }
});
