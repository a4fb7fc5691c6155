// The program of the thread that `startReader` starts. It sends lists of packed entries, from the last one backwards.
import { type MessagePort, workerData } from "node:worker_threads";
import { packEntry } from "./packed-entry.js";
import type { ReaderJob } from "./start-reader.js";

const BATCH = 16;

const port: MessagePort = workerData;

// Slow to load, and the job comes only once the skills have been found.
process.getBuiltinModule("node:crypto");

port.on("message", ({ entries, limits, listedAt }: ReaderJob) => {
  while (entries.length > 0) {
    const batch = entries.splice(-BATCH).reverse();
    port.postMessage(batch.map((entry) => packEntry(entry, limits, listedAt)));
  }
});
