import { spawnSync } from "node:child_process";
import { constants, openSync } from "node:fs";
import { Socket } from "node:net";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Environment } from "../base/environment.js";
import { withScratch } from "../base/scratch.js";
import { shellWord } from "../base/text.js";
import { SYSTEM_PATH } from "../runtime/hooks/process.js";

const TO_STDOUT = "exec 2>&1; ";

/**
 * Gives `run` a prefix that sends all of a command's output to one stream, where its lines keep their order. That is
 * stdout, except on Linux: Node's pipes are sockets, which there make `> /dev/stderr` fail. `onData` gets a real pipe's.
 */
export function withOneStream<T>(
  env: Environment,
  onData: (bytes: Buffer) => void,
  run: (prefix: string) => Promise<T>,
): Promise<T> {
  if (process.platform !== "linux") return run(TO_STDOUT);
  return withScratch(env, "output", async (scratch) => {
    const path = join(scratch, "pipe");
    if (spawnSync("mkfifo", [path], { env: { PATH: SYSTEM_PATH } }).status !== 0) return run(TO_STDOUT);
    // As a writer too, or it would see the end before the command has begun.
    const pipe = new Socket({ fd: openSync(path, constants.O_RDWR), writable: false }).on("data", onData);
    try {
      return await run(`exec >${shellWord(path)} 2>&1; `);
    } finally {
      // Between two turns, the event loop reads what is left.
      await nextTurn().then(nextTurn);
      pipe.destroy();
    }
  });
}
