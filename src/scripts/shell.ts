import { spawnSync } from "node:child_process";
import type { Diagnostic } from "../base/diagnostics.js";
import type { Environment } from "../base/environment.js";
import { UserError } from "../base/errors.js";
import { MOST_BYTES } from "../base/files.js";
import { count, oneLine } from "../base/text.js";
import { runShell, type ShellCommand, shellIn } from "../shell/run-shell.js";
import { syntaxError } from "./items.js";
import type { ScriptStep } from "./types.js";

const KEPT_CHARACTERS = 400;

/** Has the shell read each command without running it. */
export function shellFaults(steps: ScriptStep[], env: Environment): Diagnostic[] {
  return steps.flatMap(({ kind, text, line }) => {
    if (kind !== "run") return [];
    const { status, stderr } = spawnSync(shellIn(env), ["-n"], { input: text, env: {}, encoding: "utf8" });
    if (!status) return [];
    const reason = oneLine(stderr.replace(/^.*?\d+: /gm, ""));
    return syntaxError(line, `The shell cannot read this command: ${reason}`, "Commands are for POSIX sh, not bash.");
  });
}

/** Gives all that the command printed, or throws. */
export async function outputOf(
  shell: Omit<ShellCommand, "onStdout"> & { onStdout?(text: string): void },
): Promise<Buffer> {
  const tooMuch = new AbortController();
  const signal = AbortSignal.any([shell.signal, tooMuch.signal]);
  const chunks: Buffer[] = [];
  const decoder = new TextDecoder();
  let [bytes, lastWords] = [0, ""];
  function onStdout(chunk: Buffer): void {
    bytes += chunk.length;
    if (bytes > MOST_BYTES.data) {
      const message = `The command printed more than ${count(MOST_BYTES.data, "byte")}`;
      tooMuch.abort(new UserError("LIMIT_EXCEEDED", message, { hint: "Send its output to a file." }));
      return;
    }
    chunks.push(chunk);
    shell.onStdout?.(decoder.decode(chunk, { stream: true }));
  }
  function onStderr(text: string): void {
    lastWords = (lastWords + text).slice(-KEPT_CHARACTERS);
    shell.onStderr(text);
  }

  const { stoppedBy, exitCode, how } = await runShell({ ...shell, signal, onStdout, onStderr });
  if (stoppedBy === "timeout") {
    const hint = 'Give it longer with --timeout, or with "with timeout 30m" in the script.';
    throw new UserError("COMMAND_TIMEOUT", `The command timed out after ${shell.timeoutSeconds} s`, { hint });
  }
  if (stoppedBy || tooMuch.signal.aborted) throw signal.reason;
  const output = Buffer.concat(chunks);
  if (exitCode === 0) return output;
  const said = oneLine(lastWords) || oneLine(output.subarray(-KEPT_CHARACTERS).toString());
  throw new UserError("COMMAND_FAILED", `The command ${how}${said && `: ${said}`}`);
}
