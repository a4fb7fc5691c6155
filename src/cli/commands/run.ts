import { constants } from "node:os";
import { hasErrors } from "../../base/diagnostics.js";
import type { Environment } from "../../base/environment.js";
import { count, shellWord } from "../../base/text.js";
import { planLaunch } from "../../launch/plan.js";
import { startHost } from "../../launch/start.js";
import type { LaunchPlan, LaunchRole } from "../../launch/types.js";
import type { Handler, Outcome } from "../command.js";
import { trustPrompt } from "../confirm.js";

/** A host's variable that the user had set may hold secrets, and dry runs end up in logs. */
function shownVariables({ env }: LaunchPlan, inherited: Environment): Record<string, string | null> {
  const shown = (name: string, value: string): string =>
    inherited[name] && !/^(PATH|AIR_|KITBAG_)/i.test(name) ? "(yours, with kitbag's entries added)" : value;
  return Object.fromEntries(
    Object.entries(env).map(([name, value]) => [name, value === undefined ? null : shown(name, value)]),
  );
}

function describePlan(plan: LaunchPlan, inherited: Environment): Outcome {
  const { program, args, folder, stubs, diagnostics } = plan;
  const env = shownVariables(plan, inherited);
  const text = [
    [program, ...args].map(shellWord).join(" "),
    "",
    "Environment:",
    ...Object.entries(env).map(([name, value]) => (value === null ? `  unset ${name}` : `  ${name}=${value}`)),
    "",
    `Files in ${folder.path}:`,
    ...Object.keys(folder.files).map((path) => `  ${path}`),
    ...(stubs.listed.length > 0 ? ["", `The model is shown ${count(stubs.listed.length, "stub")}.`] : []),
  ];
  return { json: { ...plan, env } as Outcome["json"], text, failed: hasErrors(diagnostics) };
}

export const run: Handler<{ role: LaunchRole; bare?: boolean; dryRun?: boolean }> = async (invocation) => {
  const { workspace, flags, terminal } = invocation;
  const [host = "", ...args] = invocation.args;
  const { env = process.env } = workspace;
  const onlyPlans = flags.dryRun || flags.json;
  const confirmTrust = onlyPlans ? undefined : trustPrompt(invocation);
  const plan = await planLaunch({ ...workspace, host, args, role: flags.role, bare: flags.bare, confirmTrust });
  if (onlyPlans) return describePlan(plan, env);

  terminal.report(plan.diagnostics);
  const { code, signal } = await startHost(plan, env);
  process.exitCode = signal ? 128 + constants.signals[signal as NodeJS.Signals] : (code ?? 0);
  if (signal) process.kill(process.pid, signal);
  return { json: { diagnostics: [] }, text: [], failed: code === 0 && hasErrors(plan.diagnostics) };
};
