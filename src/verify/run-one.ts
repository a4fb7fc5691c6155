import type { Workspace } from "../config/workspace.js";
import { type Permit, withPermit } from "../permits/with-permit.js";
import { runShell } from "../shell/run-shell.js";
import { excerptOf, outputKeeper } from "./output.js";
import { saveLog } from "./store.js";
import type { Check, CheckKind, CheckOutcome, VerifyOptions } from "./types.js";

const HEAVY_KINDS: CheckKind[] = ["unit", "integration", "build"];

export interface Run extends Pick<VerifyOptions, "onEvent"> {
  workspace: Workspace;
  folder: string;
  signal: AbortSignal;
}

export function notRun({ id, kind, command }: Check): CheckOutcome {
  return { id, kind, command, status: "not-run", durationMs: 0 };
}

/** One stream keeps the output in order. Of several lines, the first to fail ends the check, as in a CI step. */
function scriptOf(command: string): string {
  return `exec 2>&1; ${command.includes("\n") ? "set -e; " : ""}${command}`;
}

async function runPermitted(run: Run, check: Check, permit: Permit): Promise<CheckOutcome> {
  const { workspace, folder: cwd, signal, onEvent } = run;
  const { id, kind, command, timeoutSeconds } = check;
  const [keeper, decoder, start] = [outputKeeper(), new TextDecoder(), performance.now()];
  function onStderr(text: string): void {
    keeper.add(text);
    onEvent?.({ type: "output", id, text });
  }
  const onStdout = (bytes: Buffer): void => onStderr(decoder.decode(bytes, { stream: true }));
  const env = { ...workspace.env, ...permit.env };
  const shell = { label: id, args: [], cwd, env, timeoutSeconds, signal, onStart: permit.watch, onStdout, onStderr };
  const { stoppedBy, exitCode, how } = await runShell({ ...shell, command: scriptOf(command) });

  const about = { id, kind, command, durationMs: Math.round(performance.now() - start) };
  if (stoppedBy === "signal") return { ...about, status: "interrupted", reason: "was interrupted" };
  if (!stoppedBy && exitCode === 0) return { ...about, status: "passed" };
  const whole = keeper.text();
  const output = excerptOf(whole);
  const printed = output ? { output, log: saveLog(workspace, whole) } : {};
  if (!stoppedBy) return { ...about, status: "failed", reason: how, ...printed };
  return { ...about, status: "timed-out", reason: `timed out after ${timeoutSeconds} s`, ...printed };
}

export async function runOne(run: Run, check: Check): Promise<CheckOutcome> {
  const { workspace, signal, onEvent } = run;
  const onWait = (message: string): void => onEvent?.({ type: "waiting", id: check.id, message });
  const options = { signal, onWait, heavy: HEAVY_KINDS.includes(check.kind) };
  try {
    return await withPermit(workspace, check.command, options, (permit) => runPermitted(run, check, permit));
  } catch (error) {
    if (signal.aborted && error === signal.reason) return notRun(check);
    throw error;
  }
}
