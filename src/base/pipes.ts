// Node's own pipes are sockets. Linux cannot open one by name, so a child's `> /dev/stderr` or `cat /dev/stdin` fails.
import { spawnSync } from "node:child_process";
import { closeSync, constants, mkdtempSync, openSync, rmSync, writeFileSync } from "node:fs";
import { Socket } from "node:net";
import { tmpdir } from "node:os";
import { Readable } from "node:stream";
import type { ReadableStream } from "node:stream/web";
import type { Environment } from "./environment.js";
import { SYSTEM_PATH } from "./process-tree.js";

export interface Pipes {
  /** The child's input, output and error. Close them once the child has them, or the readers never end. */
  ends: [input: number, ...output: number[]];
  /** Of its output and error. */
  readers: Readable[];
}

declare const Bun: { file(descriptor: number): { stream(): ReadableStream } } | undefined;

function readerOf(pipe: string): Readable {
  const fd = openSync(pipe, constants.O_RDONLY | constants.O_NONBLOCK);
  if (typeof Bun === "undefined") return new Socket({ fd, writable: false });
  // OpenCode runs its plugins on Bun, where such a socket reads nothing.
  return Readable.fromWeb(Bun.file(fd).stream()).on("close", () => closeSync(fd));
}

/** Streams that a child can open by name. Undefined on other systems, and where they cannot be made. */
export function openPipes(env: Environment, input = ""): Pipes | undefined {
  if (process.platform !== "linux") return undefined;
  let folder: string | undefined;
  try {
    folder = mkdtempSync(`${env.TMPDIR || tmpdir()}/kitbag-pipes-`);
    const pipes = [`${folder}/out`, `${folder}/err`];
    spawnSync("mkfifo", pipes, { env: { PATH: SYSTEM_PATH } });
    // A file, because opening a named pipe again would wait for ever once its writer is done.
    writeFileSync(`${folder}/in`, input);
    const readers = pipes.map(readerOf);
    return { readers, ends: [openSync(`${folder}/in`, "r"), ...pipes.map((pipe) => openSync(pipe, "w"))] };
  } catch {
    // There is no mkfifo, or no temporary folder to write in. Node's own pipes do for all else.
    return undefined;
  } finally {
    if (folder) rmSync(folder, { recursive: true });
  }
}
