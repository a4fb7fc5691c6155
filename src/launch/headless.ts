import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import type { Environment } from "../base/environment.js";
import { endGroupWithKitbag } from "../base/process-group.js";
import { endTree, isAlive } from "../base/process-tree.js";
import { commandLine, notStarted } from "./program.js";
import type { HostEnding } from "./types.js";

const KEPT_CHARACTERS = 16 * 1024;
/** How long a host has to end its hooks and servers, and how long their output may still arrive. */
const GRACE_MS = { ending: 2000, output: 200 };

export interface HeadlessRun {
  program: string;
  args: string[];
  cwd: string;
  /** All of its environment. */
  env: Environment;
  input?: string;
  /** How much of the end of its standard output to keep. Default: 16,384. */
  keptCharacters?: number;
}

export interface HeadlessEnding extends HostEnding {
  /** Whether kitbag ended it. */
  stopped: boolean;
  stdout: string;
  /** Whether `stdout` has lost its beginning. */
  cut: boolean;
  /** Its last 16,384 characters. */
  stderr: string;
}

function keepEnd(stream: Readable, most: number): () => { text: string; cut: boolean } {
  let [text, length] = ["", 0];
  stream.setEncoding("utf8").on("data", (more: string) => {
    length += more.length;
    // Not at every chunk, since each cut copies the text.
    text = (text.length > 2 * most ? text.slice(-most) : text) + more;
  });
  return () => ({ text: text.slice(-most), cut: length > most });
}

/** Node throws some refusals at once, and reports others later. */
async function start({ program, args, cwd, env }: HeadlessRun): Promise<ChildProcessWithoutNullStreams> {
  try {
    const options = { cwd, env, detached: process.platform !== "win32", windowsHide: true };
    const child = spawn(...commandLine(program, args), options);
    await once(child, "spawn");
    return child;
  } catch (cause) {
    throw notStarted(program, cause);
  }
}

/** Runs the host with no terminal, in a process group of its own, which is ended with it. If it is stopped, so is all it started. */
export async function runHeadless(run: HeadlessRun, stop: AbortSignal): Promise<HeadlessEnding> {
  const { input, keptCharacters = KEPT_CHARACTERS } = run;
  const child = await start(run);
  const callOff = endGroupWithKitbag(child);
  const [stdout, stderr] = [keepEnd(child.stdout, keptCharacters), keepEnd(child.stderr, KEPT_CHARACTERS)];
  // A host that fails at once reads nothing.
  child.stdin.on("error", () => child.stdin.destroy()).end(input);

  const [exited, closed] = [once(child, "exit"), once(child, "close")];
  if (!stop.aborted) await Promise.race([exited, once(stop, "abort")]);
  const stopped = isAlive(child);
  await endTree(child, exited, GRACE_MS.ending).finally(callOff);
  const [code, signal] = await exited;
  await Promise.race([closed, sleep(GRACE_MS.output, undefined, { ref: false })]);
  for (const stream of child.stdio) stream?.destroy();
  return { code, signal, stopped, stdout: stdout().text, cut: stdout().cut, stderr: stderr().text };
}
