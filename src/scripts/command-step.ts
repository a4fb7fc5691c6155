import { warning } from "../base/diagnostics.js";
import { bundleFolder } from "../library/library-skill.js";
import { withPermit } from "../permits/with-permit.js";
import { outputOf } from "./shell.js";
import type { Turn } from "./turn.js";
import { variablesFor } from "./variables.js";

export function runCommand(turn: Turn): Promise<Buffer> {
  const { workspace, script, options, saved, signal, step, number, timeoutSeconds } = turn;
  const { exported, prelude, withheld } = variablesFor(step.text, turn.results);
  for (const name of step.text.includes("KITBAG_RESULTS") ? [] : withheld) {
    const message = `${name} does not fit an environment variable, so the programs that this command starts do not inherit it`;
    const hint = `A program can read the file "$KITBAG_RESULTS/${name}".`;
    turn.diagnostics.push(warning("RESULT_NOT_EXPORTED", message, { path: script.path, line: step.line, hint }));
  }
  const show = (text: string): void => options.onEvent?.({ type: "output", step: number, text });
  const onWait = (message: string): void => options.onEvent?.({ type: "waiting", step: number, message });
  const own = { ...exported, KITBAG_RESULTS: saved.resultsFolder, KITBAG_SKILL: bundleFolder(script.skill) };
  return withPermit(workspace, step.text, { signal, onWait }, (permit) =>
    outputOf({
      command: prelude + step.text,
      label: script.name,
      args: options.args ?? [],
      cwd: workspace.cwd,
      env: { ...workspace.env, ...own, ...permit.env },
      timeoutSeconds,
      signal,
      onStart: permit.watch,
      onStderr: show,
      onStdout: step.name || number === turn.steps.length ? undefined : show,
    }),
  );
}
