import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { UserError } from "./errors.js";
import { sha256 } from "./hash.js";

const STALE_MS = 10_000;
const PATIENCE_MS = 10 * 60_000;
const POLL_MS = 50;

/**
 * Runs `work` while no other kitbag holds the lock on `subject`. Not re-entrant.
 * The holder proves that it lives from a timer, so long synchronous work must pause now and then (see `pacer`).
 */
export async function withLock<T>(
  stateFolder: string,
  subject: string,
  work: () => T | Promise<T>,
  onWait?: (message: string) => void,
): Promise<T> {
  const { default: lockfile } = await import("proper-lockfile");
  const folder = join(stateFolder, "locks");
  mkdirSync(folder, { recursive: true });
  const name = join(folder, sha256(subject).slice(0, 16));

  for (let waited = 0; waited < PATIENCE_MS; waited += POLL_MS) {
    const release = await lockfile.lock(name, { realpath: false, stale: STALE_MS }).catch((error) => {
      if (error.code !== "ELOCKED") throw error;
    });
    if (release) {
      try {
        return await work();
      } finally {
        await release();
      }
    }
    if (waited === 1000) onWait?.(`Waiting for another kitbag that is changing ${subject}`);
    await sleep(POLL_MS);
  }
  throw new UserError("LOCKED", `Another kitbag is still changing ${subject}`, {
    hint: "Answer or end it, then run this again.",
  });
}
