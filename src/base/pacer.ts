import { setTimeout as sleep } from "node:timers/promises";

const PAUSE_EVERY_MS = 500;

/** Await the result inside a long synchronous loop, so that timers such as a lock's heartbeat still fire. */
export function pacer(): () => Promise<void> {
  let lastPause = performance.now();
  return async () => {
    if (performance.now() - lastPause < PAUSE_EVERY_MS) return;
    await sleep(0);
    lastPause = performance.now();
  };
}
