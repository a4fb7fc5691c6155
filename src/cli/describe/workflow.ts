import { hasErrors } from "../../base/diagnostics.js";
import { oneLine, shorten } from "../../base/text.js";
import { onePerReason, refusalsIn } from "../../workflow/judge.js";
import { START_COMMAND } from "../../workflow/store.js";
import type { WorkflowList, WorkflowReport, WorkflowResult, WorkflowStep } from "../../workflow/types.js";
import { table } from "../table.js";
import type { Line } from "../terminal.js";
import { describeNext } from "./next.js";

const LONGEST_TASK = 200;
const STATES: Record<WorkflowStep["state"], string> = {
  done: "done",
  current: "now",
  pending: "to do",
  "left-out": "left out",
};

/** Each is one line, whatever a file's name holds. */
const lines = (texts: string[]): Line[] => texts.map((text) => [text]);

function overview({ kind, classification, steps, gates, builtInOnly }: WorkflowReport): Line[] {
  const { complexity, risk, frontend, reasons } = classification;
  const isReopened = ({ id, state }: WorkflowStep): boolean =>
    state === "done" && gates.some(({ step, passed }) => step === id && !passed);
  const measures = [
    ["kind", kind, reasons.kind.join("; ")],
    ["complexity", complexity, reasons.complexity.join("; ")],
    ["risk", risk, reasons.risk.join("; ")],
    ["frontend", frontend ? "yes" : "no", reasons.frontend.join("; ")],
    ...(builtInOnly ? [["skills", "built-in only", "it was asked for"]] : []),
  ];
  const rows = steps.map((step) => [
    step.id,
    isReopened(step) ? "reopened" : STATES[step.state],
    step.reason ? `(${step.reason})` : step.gates.join(", "),
  ]);
  return ["", ...table(["MEASURE", "VALUE", "WHY"], measures), "", ...table(["STEP", "STATE", "GATES"], rows), ""];
}

function stepLines({ state, step, gates }: WorkflowReport): Line[] {
  if (state !== "active") return [];
  const closed = refusalsIn(gates);
  const met = onePerReason(gates.filter((gate) => gate.passed && gate.step === step));
  const shown = gates.filter((gate) => closed.includes(gate) || met.includes(gate));
  return lines([
    `Now at ${step}. \`kitbag workflow context\` gives its skills.`,
    ...shown.flatMap(({ step, passed, reason, hint }) => [
      `  ${passed ? "met" : "not met"} (${step}): ${reason}`,
      // One that only names the next command would say it twice.
      ...(hint && !hint.startsWith("Run `") ? [`    ${hint}`] : []),
    ]),
  ]);
}

export function describeStatus({ workflow, notes, next }: WorkflowResult): Line[] {
  if (!workflow) return [...lines(notes), ...describeNext(next)];
  const { id, state, task } = workflow;
  const heading = `Workflow ${id}${state === "active" ? "" : ` (${state})`}: ${shorten(oneLine(task), LONGEST_TASK)}`;
  return [
    [{ colour: "bold", text: heading }],
    ...lines(notes),
    ...overview(workflow),
    ...stepLines(workflow),
    ...describeNext(next),
  ];
}

export function describePreview({ workflow, notes }: WorkflowResult): Line[] {
  return ["A dry run: nothing was started.", ...lines(notes), ...(workflow ? overview(workflow).slice(0, -1) : [])];
}

/** After `advance`, `approve` or `close`. A refusal's reasons are its diagnostics. */
export function describeMove({ workflow, notes, next, diagnostics }: WorkflowResult): Line[] {
  if (workflow?.state === "completed") return lines([...notes, `Workflow ${workflow.id} is completed.`]);
  const standing = hasErrors(diagnostics) ? [`Held at ${workflow?.step}.`] : workflow ? stepLines(workflow) : [];
  return [...lines(notes), ...standing, ...describeNext(next)];
}

export function describeList({ workflows }: WorkflowList): Line[] {
  if (workflows.length === 0) return ["This worktree has no workflows.", ...describeNext(START_COMMAND)];
  const rows = workflows.map(({ id, state, kind, step, startedAt, task }) => [
    id,
    state,
    kind,
    step ?? "",
    startedAt.slice(0, "yyyy-mm-dd".length),
    task,
  ]);
  return table(["ID", "STATE", "KIND", "STEP", "STARTED", "TASK"], rows, { prose: true });
}
