import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { type Environment, findOnPath } from "../base/environment.js";
import { isSystemError, UserError } from "../base/errors.js";
import { openPipes, type Pipes } from "../base/pipes.js";
import { endGroupWithKitbag } from "../base/process-group.js";
import { endTree } from "../base/process-tree.js";

const ON_WINDOWS = process.platform === "win32";
/** How long a command has to clean up, and how long output may still arrive from what left its group. */
const GRACE_MS = { ending: 3000, output: 250 };
/** Holds a command until kitbag has arranged for it to be watched. If kitbag dies before that, it never runs. */
const GATE = "read -r _ || exit; exec </dev/null; ";

export interface ShellCommand {
  command: string;
  /** `$0`, which starts the shell's own messages. */
  label: string;
  args: string[];
  cwd: string;
  env: Environment;
  timeoutSeconds: number;
  signal: AbortSignal;
  onStart(child: ChildProcess): void;
  onStdout(bytes: Buffer): void;
  onStderr(text: string): void;
}

export interface ShellEnding {
  /** Why kitbag ended the command, whose exit code then means nothing. */
  stoppedBy?: "timeout" | "signal";
  exitCode: number | null;
  /** How it ended, as a clause: "exited with 2". */
  how: string;
}

export function shellIn(env: Environment): string {
  const shell = ON_WINDOWS ? findOnPath("sh", env) : "/bin/sh";
  if (shell) return shell;
  throw new UserError("SHELL_MISSING", "Running a command needs sh", {
    hint: "Put Git for Windows' bin folder on PATH.",
  });
}

async function start({ command, label, args, cwd, env }: ShellCommand, pipes?: Pipes): Promise<ChildProcess> {
  try {
    const child = spawn(shellIn(env), ["-c", "--", GATE + command, label, ...args], {
      cwd,
      env,
      stdio: ["pipe", ...(pipes?.ends.slice(1) ?? [])],
      detached: !ON_WINDOWS,
      windowsHide: true,
    });
    await once(child, "spawn");
    return child;
  } catch (cause) {
    for (const reader of pipes?.readers ?? []) reader.destroy();
    if (!isSystemError(cause)) throw cause;
    const hint = cause.code === "E2BIG" ? "Its arguments are too long." : "Check that the working directory exists.";
    throw new UserError("COMMAND_FAILED", `The shell did not start (${cause.code})`, { hint, cause });
  } finally {
    for (const end of pipes?.ends ?? []) closeSync(end);
  }
}

/** Throws only if the shell does not start. Nothing in the command's process group outlives it. */
export async function runShell(shell: ShellCommand): Promise<ShellEnding> {
  const pipes = openPipes(shell.env);
  const child = await start(shell, pipes);
  const [stdout = child.stdout, stderr = child.stderr] = pipes?.readers ?? [];
  const callOff = endGroupWithKitbag(child);
  const exited = once(child, "exit");
  const closed = Promise.all([stdout, stderr].map((stream) => stream && once(stream, "close")));
  shell.onStart(child);
  child.stdin?.on("error", () => child.stdin?.destroy()).end("\n");
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(), shell.timeoutSeconds * 1000);
  stdout?.on("data", shell.onStdout);
  stderr?.setEncoding("utf8").on("data", shell.onStderr);

  const stop = AbortSignal.any([shell.signal, limit.signal]);
  if (!stop.aborted) await Promise.race([exited, once(stop, "abort")]);
  clearTimeout(timer);
  const stoppedBy = limit.signal.aborted ? "timeout" : stop.aborted ? "signal" : undefined;
  // The shell goes at once. What it started is still cleaning up for as long as it holds the output open.
  await endTree(child, Promise.all([exited, closed]), GRACE_MS.ending).finally(callOff);
  await exited;
  // The immediate lets what is already in the pipes be read first, however busy the machine.
  await Promise.race([closed, sleep(GRACE_MS.output, undefined, { ref: false }).then(() => new Promise(setImmediate))]);
  for (const stream of [child.stdin, stdout, stderr]) stream?.destroy();

  const { exitCode, signalCode } = child;
  return { stoppedBy, exitCode, how: signalCode ? `was ended by ${signalCode}` : `exited with ${exitCode}` };
}
