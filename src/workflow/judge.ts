import { toDiagnostic } from "../base/errors.js";
import type { Evidence, Gather } from "./evidence.js";
import type { Gate } from "./gate.js";
import { gatesOf } from "./gates.js";
import type { StepDefinition } from "./kinds.js";
import { stepsUpTo } from "./steps.js";
import type { Workflow } from "./stored.js";
import type { GateVerdict, WorkflowGate } from "./types.js";

async function verdictOf(gate: Gate, workflow: Workflow, gather: Gather): Promise<GateVerdict> {
  const evidence: Partial<Evidence> = {};
  try {
    for (const name of gate.needs) Object.assign(evidence, { [name]: await gather(name) });
  } catch (error) {
    // Evidence that cannot be read opens nothing, and the other gates still have their say.
    const { code, message, hint, path, line } = toDiagnostic(error);
    const place = path ? `${path}${line ? `:${line}` : ""}: ` : "";
    return { passed: false, code, reason: place + message, hint };
  }
  return gate.judge(evidence as Evidence, workflow);
}

/** Judges the gates of `last` and of every step before it: what was passed once counts only while it still holds. */
export async function judgeUpTo(workflow: Workflow, last: StepDefinition, gather: Gather): Promise<WorkflowGate[]> {
  const reports: WorkflowGate[] = [];
  for (const step of stepsUpTo(workflow, last)) {
    for (const gate of gatesOf(step, workflow))
      reports.push({ step: step.id, gate: gate.name, wants: gate.wants, ...(await verdictOf(gate, workflow, gather)) });
  }
  return reports;
}

/** One stale tree closes several gates for one reason, which is worth saying once. */
export function onePerReason(gates: WorkflowGate[]): WorkflowGate[] {
  return gates.filter((gate) => gates.find(({ reason }) => reason === gate.reason) === gate);
}

export function refusalsIn(gates: WorkflowGate[]): WorkflowGate[] {
  return onePerReason(gates.filter(({ passed }) => !passed));
}
