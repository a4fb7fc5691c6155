import { fstatSync, writeSync } from "node:fs";
import { isSystemError } from "../base/errors.js";
import type { Output } from "./terminal.js";

type StreamName = "stdout" | "stderr";

export function nodeStream(name: StreamName): NodeJS.WriteStream {
  // A reader that has had enough, as `head` does, is no failure, and must not cut a change short.
  return process[name].on("error", (error) => {
    if (!isSystemError(error, "EPIPE")) throw error;
  });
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
        if (isSystemError(error, "EPIPE")) return;
        if (!isSystemError(error, "EAGAIN")) throw error;
        // The pipe is full and does not block. Only a stream can wait for it.
        stream = nodeStream(name);
      }
      stream?.write(rest);
    },
  };
}
