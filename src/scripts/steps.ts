import { setMaxListeners } from "node:events";
import { toDiagnostic } from "../base/errors.js";
import { oneLine, shorten } from "../base/text.js";
import { askEach, askOnce } from "./agent-steps.js";
import { runCommand } from "./command-step.js";
import { ARGUMENTS } from "./names.js";
import { headOf } from "./parse.js";
import type { Run, Turn } from "./turn.js";
import { listValue } from "./values.js";

async function perform(turn: Turn): Promise<Buffer> {
  const { step } = turn;
  turn.signal.throwIfAborted();
  if (step.kind === "run") return runCommand(turn);
  return step.kind === "each" ? askEach(turn, step.list) : askOnce(turn);
}

/** Gives the last step's result, or nothing if a step failed or was interrupted. Each success is saved at once. */
export async function runSteps(run: Run): Promise<Buffer | undefined> {
  const { script, options, saved, signal, steps } = run;
  // Every running agent listens.
  setMaxListeners(0, signal);
  const results = new Map<string, Buffer>();
  function give(name: string | undefined, value: Buffer): Buffer {
    if (!name) return value;
    results.set(name, value);
    saved.publish(name, value);
    return value;
  }

  let last = give(ARGUMENTS, listValue(options.args ?? []));
  for (const [at, step] of steps.entries()) {
    const number = at + 1;
    const timeoutSeconds = step.timeoutSeconds ?? run.limits.timeoutSeconds;
    try {
      const kept = saved.read(String(number));
      const summary = `${headOf(step)}: ${shorten(oneLine(step.text), 80)}`;
      options.onEvent?.({ type: "step", step: number, steps: steps.length, summary, reused: kept !== undefined });
      const value = kept ?? (await perform({ ...run, step, number, results, timeoutSeconds }));
      if (!kept) saved.save(String(number), value);
      last = give(step.name, value);
      step.status = kept ? "reused" : "done";
    } catch (error) {
      step.status = signal.aborted ? "interrupted" : "failed";
      if (!signal.aborted) run.diagnostics.push({ ...toDiagnostic(error), path: script.path, line: step.line });
      return undefined;
    }
  }
  return last;
}
