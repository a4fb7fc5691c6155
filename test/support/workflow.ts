import { expect } from "vitest";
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

/** The built CLI, for a test that reads as a story. */
export function commandsIn(box) {
  /** Runs a command that must succeed, and gives its JSON. */
  async function kitbag(command, ...args) {
    const { status, stdout } = await box.kitbag(...command.split(" "), ...args, "--json");
    expect(status, stdout).toBe(0);
    return JSON.parse(stdout);
  }
  /** Runs one that must be refused for exactly these reasons, by their codes. */
  async function refused(command, reasons) {
    const { status, stdout } = await box.kitbag(...command.split(" "), "--json");
    expect([status, JSON.parse(stdout).diagnostics]).toMatchObject([
      1,
      Object.entries(reasons).map(([code, reason]) => ({ code, message: expect.stringContaining(reason) })),
    ]);
  }
  const stepAfter = async (command) => (await kitbag(command)).workflow.step;
  return { kitbag, refused, stepAfter };
}
