import { setTimeout as sleep } from "node:timers/promises";
import { elapsedMs } from "./timers.js";

const PAUSE_EVERY_MS = 500;
const REPORT_EVERY_STEPS = 500;

/**
 * Await the result after each step of a long synchronous loop, so that timers such as a lock's heartbeat still fire.
 * `report` hears now and then how many steps are done.
 */
export function pacer(report?: (done: number) => void): () => Promise<void> {
  let lastPause = elapsedMs();
  let done = 0;
  return async () => {
    if (++done % REPORT_EVERY_STEPS === 0) report?.(done);
    if (elapsedMs() - lastPause < PAUSE_EVERY_MS) return;
    await sleep(0);
    lastPause = elapsedMs();
  };
}
