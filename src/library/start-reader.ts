import { witnesses } from "../base/witness.js";
import type { Limits } from "../config/settings.js";
import type { SkillEntry } from "../skill/entry.js";
import type { PackedEntry } from "./packed-entry.js";
import { startThread } from "./start-thread.js";

/** Below this, the caller is done before a thread has got going. */
const FEWEST_FOR_A_THREAD = 800;

export interface ReaderJob {
  entries: SkillEntry[];
  limits: Limits;
  listedAt: number;
}

/**
 * A thread that packs entries from the end of a list while the caller packs them from the start. The caller never waits
 * for it, so one that is slow or fails costs no skill.
 */
export interface Reader {
  /** For one job only. Gives the look-up of the entry at a place, which is undefined until the thread has got that far. */
  share(job: ReaderJob): (at: number) => PackedEntry | undefined;
  stop(): void;
}

export function startReader(expectedEntries: number): Reader | undefined {
  // A witness would not hear of what another thread reads.
  if (expectedEntries < FEWEST_FOR_A_THREAD || witnesses.size > 0) return undefined;
  const { MessageChannel, receiveMessageOnPort } = process.getBuiltinModule("node:worker_threads");
  const { port1: port, port2: theirs } = new MessageChannel();
  const thread = startThread("reader", { workerData: theirs, transferList: [theirs] });
  if (!thread) return undefined;
  thread.on("error", () => undefined).unref();
  return {
    share({ entries, limits, listedAt }) {
      const half = Math.ceil(entries.length / 2);
      port.postMessage({ entries: entries.slice(half), limits, listedAt });
      const fromTheEnd: PackedEntry[] = [];
      return (at) => {
        if (at < half) return undefined;
        for (let sent = receiveMessageOnPort(port); sent; sent = receiveMessageOnPort(port))
          fromTheEnd.push(...sent.message);
        return fromTheEnd[entries.length - 1 - at];
      };
    },
    stop: () => void thread.terminate(),
  };
}
