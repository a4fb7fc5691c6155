import { randomBytes } from "node:crypto";
import { mkdirSync, readlinkSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isSystemError, isWriteRefused, UserError } from "./errors.js";
import { listFolder, statIfExists } from "./files.js";
import { sha256 } from "./hash.js";
import { elapsedMs } from "./timers.js";

export const HEARTBEAT_MS = 2000;
/** How long a holder may be silent. One whose process is seen to exist may only be busy or suspended. */
export const SILENCE_MS = { elsewhere: 15_000, here: 5 * 60_000 };
const PATIENCE_MS = 10 * 60_000;
const QUIET_WAIT_MS = 1000;
const POLL_MS = 50;

/** Where a process id means something. Containers and sandboxes can share a home folder, and even a host name. */
export function processSpace(): string {
  let namespace = "";
  try {
    namespace = readlinkSync("/proc/self/ns/pid");
  } catch (error) {
    if (!isSystemError(error)) throw error;
  }
  return sha256(hostname() + namespace).slice(0, 8);
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return isSystemError(error, "EPERM");
  }
}

/**
 * The live tickets for one subject. No name is ever used twice, so deleting a dead ticket cannot hit a new holder's.
 */
function liveTickets(folder: string, key: string, ownSpace: string): string[] {
  return listFolder(folder).flatMap(({ name }) => {
    const [ticketKey, space, pid] = name.split("-");
    if (ticketKey !== key) return [];
    const ticket = join(folder, name);
    const silence = Date.now() - (statIfExists(ticket)?.mtimeMs ?? 0);
    const lives =
      space === ownSpace ? isRunning(Number(pid)) && silence < SILENCE_MS.here : silence < SILENCE_MS.elsewhere;
    if (!lives) rmSync(ticket, { force: true });
    return lives ? [ticket] : [];
  });
}

/** Whoever lays down a ticket and then sees no other holds the lock. Two who see each other both step back. */
async function acquire(folder: string, subject: string, onWait?: (message: string) => void): Promise<string> {
  const [key, space] = [sha256(subject).slice(0, 16), processSpace()];
  const start = elapsedMs();
  let told = false;
  mkdirSync(folder, { recursive: true });

  while (elapsedMs() - start < PATIENCE_MS) {
    if (liveTickets(folder, key, space).length === 0) {
      const ticket = join(folder, [key, space, process.pid, randomBytes(6).toString("hex")].join("-"));
      writeFileSync(ticket, "");
      const [first, second] = liveTickets(folder, key, space);
      if (first === ticket && !second) return ticket;
      rmSync(ticket, { force: true });
    }
    if (!told && elapsedMs() - start > QUIET_WAIT_MS) {
      onWait?.(`Waiting for another kitbag that is changing ${subject}`);
      told = true;
    }
    await sleep(Math.random() * POLL_MS);
  }
  throw new UserError("LOCKED", `Another kitbag is still changing ${subject}`, {
    hint: "Answer or end it, then run this again.",
  });
}

export function touch(ticket: string): void {
  try {
    utimesSync(ticket, new Date(), new Date());
  } catch (error) {
    // A timer has nobody to tell; a lost ticket is reported when the work ends.
    if (!isSystemError(error)) throw error;
  }
}

/**
 * Runs `work` while no other kitbag holds the lock on `subject`. Not re-entrant. A killed holder's lock is
 * free at once.
 * The holder proves that it lives from a timer, so long synchronous work must pause now and then (see `pacer`).
 */
export async function withLock<T>(
  stateFolder: string,
  subject: string,
  work: () => T | Promise<T>,
  onWait?: (message: string) => void,
): Promise<T> {
  const ticket = await acquire(join(stateFolder, "locks"), subject, onWait).catch((cause) => {
    if (!isWriteRefused(cause)) throw cause;
    const hint = "Set KITBAG_HOME to a folder that you can write to.";
    throw new UserError("STATE_READ_ONLY", "kitbag cannot write to its state folder", {
      path: stateFolder,
      hint,
      cause,
    });
  });
  const heartbeat = setInterval(() => touch(ticket), HEARTBEAT_MS).unref();
  try {
    const result = await work();
    if (statIfExists(ticket)) return result;
    throw new UserError("LOCK_LOST", `Another kitbag may have changed ${subject} at the same time as this one`, {
      hint: "Run this again.",
    });
  } finally {
    clearInterval(heartbeat);
    rmSync(ticket, { force: true });
  }
}
