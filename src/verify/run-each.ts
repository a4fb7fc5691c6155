import type { Workspace } from "../config/workspace.js";
import { type Permit, withPermit } from "../permits/with-permit.js";
import { withOneStream } from "../shell/one-stream.js";
import { runShell } from "../shell/run-shell.js";
import { LIMITS } from "./limits.js";
import { excerptOf, outputKeeper } from "./output.js";
import { saveLog } from "./store.js";
import type { Check, CheckOutcome, VerifyOptions } from "./types.js";

export interface Run extends Pick<VerifyOptions, "onEvent"> {
  workspace: Workspace;
  folder: string;
  signal: AbortSignal;
}

export function notRun({ id, kind, command }: Check): CheckOutcome {
  return { id, kind, command, status: "not-run", durationMs: 0 };
}

async function runOne(run: Run, check: Check, timeoutSeconds: number, permit: Permit): Promise<CheckOutcome> {
  const { workspace, folder: cwd, signal, onEvent } = run;
  const { id, kind, command } = check;
  const [keeper, decoder, start] = [outputKeeper(), new TextDecoder(), performance.now()];
  function onStderr(text: string): void {
    keeper.add(text);
    onEvent?.({ type: "output", id, text });
  }
  const onStdout = (bytes: Buffer): void => onStderr(decoder.decode(bytes, { stream: true }));
  const env = { ...workspace.env, ...permit.env };
  const shell = { label: id, args: [], cwd, env, timeoutSeconds, signal, onStart: permit.watch, onStdout, onStderr };
  const { stoppedBy, exitCode, how } = await withOneStream(env, onStdout, (prefix) =>
    runShell({ ...shell, command: prefix + command }),
  );

  const about = { id, kind, command, durationMs: Math.round(performance.now() - start) };
  if (stoppedBy === "signal") return { ...about, status: "interrupted", reason: "was interrupted" };
  if (!stoppedBy && exitCode === 0) return { ...about, status: "passed" };
  const whole = keeper.text();
  const output = excerptOf(whole);
  const printed = output ? { output, log: saveLog(workspace, whole) } : {};
  if (!stoppedBy) return { ...about, status: "failed", reason: how, ...printed };
  const limit = timeoutSeconds < check.timeoutSeconds ? ", which was all that the run had left" : "";
  return { ...about, status: "timed-out", reason: `timed out after ${timeoutSeconds} s${limit}`, ...printed };
}

async function runInTurn(run: Run, check: Check, timeoutSeconds: number): Promise<CheckOutcome> {
  const { workspace, signal, onEvent } = run;
  const onWait = (message: string): void => onEvent?.({ type: "waiting", id: check.id, message });
  try {
    return await withPermit(workspace, check.command, { signal, onWait }, (permit) =>
      runOne(run, check, timeoutSeconds, permit),
    );
  } catch (error) {
    if (signal.aborted && error === signal.reason) return notRun(check);
    throw error;
  }
}

/** One at a time, since they share a tree. A failure does not stop the rest, so that one run shows all that is wrong. */
export async function runEach(run: Run, checks: Check[], runSeconds = LIMITS.runSeconds): Promise<CheckOutcome[]> {
  const results: CheckOutcome[] = [];
  for (const [index, check] of checks.entries()) {
    const secondsLeft = Math.ceil(results.reduce((left, { durationMs }) => left - durationMs / 1000, runSeconds));
    if (run.signal.aborted || secondsLeft <= 0) {
      const late = { status: "timed-out", reason: `had none of the run's ${runSeconds} s left` } as const;
      results.push({ ...notRun(check), ...(!run.signal.aborted && late) });
      continue;
    }
    run.onEvent?.({ type: "started", check, number: index + 1, total: checks.length });
    const result = await runInTurn(run, check, Math.min(check.timeoutSeconds, secondsLeft));
    run.onEvent?.({ type: "finished", result });
    results.push(result);
  }
  return results;
}
