import { constants, copyFile } from "node:fs";

/** Waking a thread for each file would cost about as much as copying it. */
const BATCH = 128;

/** Copies new files on Node's own threads, while the caller makes the next folders. */
export interface CopyQueue {
  add(from: string, to: string): void;
  /** Waits until no copy is under way, so that none can land after a clean-up. Then throws the first fault. */
  finish(): Promise<void>;
}

export function copyQueue(): CopyQueue {
  const waiting: [from: string, to: string][] = [];
  let pending = 0;
  let fault: Error | null = null;
  let onIdle: (() => void) | undefined;
  function onCopied(error: Error | null): void {
    fault ??= error;
    if (--pending === 0) onIdle?.();
  }
  function start(): void {
    for (const [from, to] of waiting.splice(0)) {
      // Without the flag, Node truncates the new file, which ext4 takes as a call to flush it.
      copyFile(from, to, constants.COPYFILE_EXCL, onCopied);
      pending++;
    }
  }
  return {
    add(from, to) {
      if (fault) throw fault;
      if (waiting.push([from, to]) === BATCH) start();
    },
    async finish() {
      start();
      if (pending > 0) {
        await new Promise<void>((resolve) => {
          onIdle = resolve;
        });
      }
      if (fault) throw fault;
    },
  };
}
