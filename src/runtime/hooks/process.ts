import { type ChildProcess, spawn } from "node:child_process";
import { closeSync } from "node:fs";
import { openPipes } from "../../base/pipes.js";
import { isAlive, killTree } from "../../base/process-tree.js";

const MAX_STDOUT_BYTES = 16 * 1024 * 1024;
const MAX_STDERR_BYTES = 64 * 1024;
/** How long output may still arrive after the body has exited. A background child can hold its pipes for good. */
const LINGER_MS = 250;
/** A comment, or one stretch of a shell word: quoted, escaped or bare. */
const COMMENT_OR_PIECE = /(?<![^\s;&|()])(#[^\n]*)|'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[^\s;&]/gs;

export interface Launch {
  command: string;
  args: string[];
  env: NodeJS.ProcessEnv;
  cwd: string;
  stdin: string;
  timeoutSeconds: number;
  signal?: AbortSignal;
}

export interface Outcome {
  code: number | null;
  stdout: string;
  stderr: string;
  /** Why it did not end by itself, as a clause. */
  failure?: string;
}

/** Puts the arguments after the last word, and so before a comment, `;` or `&` that ends the text. */
function withArguments(command: string): string {
  const last = [...command.matchAll(COMMENT_OR_PIECE)].findLast(([, comment]) => comment === undefined);
  const end = last ? last.index + last[0].length : 0;
  return `${command.slice(0, end)} "$@"${command.slice(end)}`;
}

/** Runs shell text as Claude Code does, with `args` as further words that no shell reads. */
export function runBody({ command, args, env, cwd, stdin, timeoutSeconds, signal }: Launch): Promise<Outcome> {
  return new Promise((resolve) => {
    const onWindows = process.platform === "win32";
    const script = args.length > 0 ? withArguments(command) : command;
    const { ends, readers = [] } = openPipes(env, stdin) ?? {};
    const options = { cwd, env, stdio: ends, detached: !onWindows, windowsHide: true };
    let child: ChildProcess;
    try {
      child = spawn(onWindows ? "bash" : "/bin/sh", ["-c", script, "sh", ...args], options);
    } catch (error) {
      for (const reader of readers) reader.destroy();
      throw error;
    } finally {
      for (const end of ends ?? []) closeSync(end);
    }
    const [stdout = child.stdout, stderr = child.stderr] = readers;
    const output = { stdout: "", stderr: "" };
    let timer = setTimeout(() => stop(`was stopped after ${timeoutSeconds} s`), timeoutSeconds * 1000);
    const cancel = (): void => stop("was cancelled");

    function finish(failure?: string): void {
      clearTimeout(timer);
      signal?.removeEventListener("abort", cancel);
      child.removeAllListeners("exit").unref();
      for (const stream of [child.stdin, stdout, stderr]) stream?.destroy();
      resolve({ code: child.exitCode, ...output, failure });
    }
    function stop(failure: string): void {
      if (child.pid && isAlive(child)) killTree(child.pid);
      finish(failure);
    }
    const ended = (): void => finish(child.signalCode ? `was ended by ${child.signalCode}` : undefined);

    signal?.addEventListener("abort", cancel);
    child.on("error", (error) => finish(`could not start: ${error.message}`));
    child.on("exit", () => {
      clearTimeout(timer);
      // The immediate lets what is already in the pipes be read first, however busy the machine.
      timer = setTimeout(() => setImmediate(ended), LINGER_MS);
    });
    let open = 3;
    for (const part of [child, stdout, stderr]) part?.on("close", () => --open === 0 && ended());
    stdout?.setEncoding("utf8").on("data", (text: string) => {
      output.stdout += text;
      if (output.stdout.length > MAX_STDOUT_BYTES) stop("was stopped for printing more than 16 MiB");
    });
    stderr?.setEncoding("utf8").on("data", (text: string) => {
      if (output.stderr.length < MAX_STDERR_BYTES) output.stderr += text;
    });
    // A body need not read its input.
    child.stdin?.on("error", () => undefined).end(stdin);
  });
}
