import { fstatSync, writeSync } from "node:fs";
import { isSystemError } from "../base/errors.js";
import type { Output } from "./terminal.js";

type StreamName = "stdout" | "stderr";

let hasFailed = false;

/** Never ends the run, since that could cut a change short. */
function onWriteError(name: StreamName, error: unknown): void {
  if (!isSystemError(error)) throw error;
  // A reader that has had enough, as `head` does, is no failure.
  if (hasFailed || ["EPIPE", "ECONNRESET"].includes(error.code)) return;
  hasFailed = true;
  process.once("exit", () => {
    process.exitCode ||= 1;
  });
  if (name === "stdout") directOutput("stderr").write(`error: The output could not be written: ${error.message}\n`);
}

export function nodeStream(name: StreamName): NodeJS.WriteStream {
  return process[name].on("error", (error) => onWriteError(name, error));
}

/** Writes straight to a pipe or a file, since Node's streams take a fifth as long to load as Node itself. */
export function directOutput(name: StreamName): Output {
  const descriptor = name === "stdout" ? 1 : 2;
  if (fstatSync(descriptor).isCharacterDevice()) return nodeStream(name);
  let stream: NodeJS.WriteStream | undefined;
  return {
    write(text) {
      let rest = Buffer.from(text);
      try {
        while (!stream && rest.length > 0) rest = rest.subarray(writeSync(descriptor, rest));
      } catch (error) {
        if (!isSystemError(error, "EAGAIN")) return onWriteError(name, error);
        // The pipe is full and does not block. Only a stream can wait for it.
        stream = nodeStream(name);
      }
      stream?.write(rest);
    },
  };
}
