import { spawnSync } from "node:child_process";
import { constants, openSync } from "node:fs";
import { Socket } from "node:net";
import { join } from "node:path";
import type { Environment } from "../base/environment.js";
import { isSystemError } from "../base/errors.js";
import { withScratch } from "../base/scratch.js";
import { SYSTEM_PATH } from "../runtime/hooks/process.js";

export interface Pipe {
  reader: Socket;
  /** The descriptor for the child. Close it once the child has it, or the reader never ends. */
  writer: number;
}

function openPipe(path: string): Pipe {
  const reader = new Socket({ fd: openSync(path, constants.O_RDONLY | constants.O_NONBLOCK), writable: false });
  return { reader, writer: openSync(path, constants.O_WRONLY) };
}

/**
 * Real pipes for a child's stdout and stderr. Node's own are sockets, which on Linux make `> /dev/stderr` fail.
 * None on other systems, or where they cannot be made.
 */
export async function outputPipes(env: Environment): Promise<Pipe[]> {
  if (process.platform !== "linux") return [];
  try {
    return await withScratch(env, "pipes", async (scratch) => {
      const paths = ["stdout", "stderr"].map((name) => join(scratch, name));
      return spawnSync("mkfifo", paths, { env: { PATH: SYSTEM_PATH } }).status === 0 ? paths.map(openPipe) : [];
    });
  } catch (error) {
    if (isSystemError(error)) return [];
    throw error;
  }
}
