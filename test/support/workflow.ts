import { advanceWorkflow, recordReview, startWorkflow, verify, workflowStatus } from "../../src/index.js";
import { CHECKS_FILE, checksToml } from "./checks.js";
import { worktree } from "./worktree.js";

/** The codes of a result's errors. */
export const refusals = ({ diagnostics }) =>
  diagnostics.filter(({ severity }) => severity === "error").map(({ code }) => code);

/** A trusted project with one commit, whose check passes unless it has a file named `broken`. */
export function workflowProject(files = {}) {
  const box = worktree({ [CHECKS_FILE]: checksToml({ unit: "test ! -e broken" }), "cart.txt": "1\n", ...files });
  const options = { ...box.options, trust: true };
  const advance = (more) => advanceWorkflow({ ...options, ...more });
  return {
    ...box,
    options,
    advance,
    start: (task, more) => startWorkflow({ ...options, task, ...more }),
    status: (more) => workflowStatus({ ...options, ...more }),
    verify: (more) => verify({ ...options, ...more }),
    /** Throws if a gate on the way refuses. */
    async advanceTo(step) {
      for (let result = await advance(); ; result = await advance()) {
        if (refusals(result).length > 0) throw new Error(JSON.stringify(result.diagnostics));
        if (result.workflow.step === step) return result;
      }
    },
    reviewed: () => recordReview({ ...options, model: "stand-in" }),
  };
}
