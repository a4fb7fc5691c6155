import { UserError } from "../base/errors.js";
import { policyHint } from "../config/policy-hint.js";
import type { Workspace } from "../config/workspace.js";
import type { OpenedScript } from "./open-script.js";
import type { ScriptStep } from "./types.js";

/** Names the scripts that are running above this one. */
const CHAIN_VARIABLE = "KITBAG_SCRIPT_CHAIN";
const MOST_NESTED = 4;

function policyFor(step: ScriptStep): "policy.shell" | "policy.repoWrite" | undefined {
  if (step.kind === "run") return "policy.shell";
  return step.writes ? "policy.repoWrite" : undefined;
}

/** Throws if policy denies any step, and gives those that it asks about. */
export function stepsToConfirm({ settings, folders }: Workspace, { steps, path }: OpenedScript): ScriptStep[] {
  return steps.filter((step) => {
    const key = policyFor(step);
    if (!key) return false;
    if (settings[key] !== "deny") return settings[key] === "ask";
    const need = step.kind === "run" ? "runs a command" : "lets an agent write";
    throw new UserError("SCRIPT_DENIED", `This step ${need}, but ${key} is "deny"`, {
      path,
      line: step.line,
      hint: policyHint(folders),
    });
  });
}

/** The workspace for the script's steps. Through its environment, a kitbag that they start knows what is above it. */
export function nestedIn(workspace: Workspace, { skill, name, path }: OpenedScript): Workspace {
  const chain = workspace.env[CHAIN_VARIABLE]?.split(" ").filter(Boolean) ?? [];
  const own = [skill.id, name].map(encodeURIComponent).join("/");
  if (chain.includes(own) || chain.length >= MOST_NESTED) {
    const problem = chain.includes(own) ? "A script cannot start itself" : `Scripts nest at most ${MOST_NESTED} deep`;
    throw new UserError("SCRIPT_RECURSION", `${problem}: ${[...chain, own].join(" -> ")}`, {
      path,
      hint: "Do this step's work without starting the script. To repeat a prompt, a script has each.",
    });
  }
  return { ...workspace, env: { ...workspace.env, [CHAIN_VARIABLE]: [...chain, own].join(" ") } };
}
