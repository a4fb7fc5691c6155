import { once } from "node:events";
import { createSegmentWriter, type MatchDocument } from "../match/segment-writer.js";
import { startThread } from "./start-thread.js";

/** Below this, starting a thread costs more than it saves. */
const FEWEST_FOR_A_THREAD = 500;
const BATCH = 32;

interface SegmentJob {
  add(document: MatchDocument): void;
  finish(): Uint8Array | Promise<Uint8Array>;
}

/** Weighing words takes as long as reading the skills, so for a large source another thread does it meanwhile. */
export function startSegment(documents: number): SegmentJob {
  const thread = documents < FEWEST_FOR_A_THREAD ? undefined : startThread("segment");
  if (!thread) return createSegmentWriter();
  const answer = once(thread, "message");
  // A failure is for `finish` to throw. If that is never called, the thread must not keep the process alive.
  answer.catch(() => undefined);
  thread.unref();
  const batch: MatchDocument[] = [];
  return {
    add(document) {
      if (batch.push(document) === BATCH) thread.postMessage(batch.splice(0));
    },
    async finish() {
      thread.ref();
      thread.postMessage(batch);
      thread.postMessage(null);
      const [bytes] = await answer.finally(() => void thread.terminate());
      return bytes;
    },
  };
}
