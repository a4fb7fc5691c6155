import type { Phase } from "../skill/manifest.js";
import type { Complexity, InferredKind, Risk } from "./classify/levels.js";
import type { WorkflowDocument } from "./types.js";

/** The gates that a step can name. */
export type GateName = "changes" | "checks" | "review" | "final-checks";

export interface StepDefinition {
  id: string;
  phase: Phase;
  skills: string[];
  /** It must be written and approved. */
  document?: WorkflowDocument;
  gates: GateName[];
  /** The step applies once either is reached. Without this, it always does. */
  when?: { complexity?: Complexity; risk?: Risk };
}

export interface WorkflowKind {
  id: string;
  steps: StepDefinition[];
}

/** What a step of each phase has, unless it names its own. */
export const USUAL_GATES: Partial<Record<Phase, GateName[]>> = {
  implement: ["changes"],
  test: ["checks"],
  review: ["changes", "review"],
  verify: ["final-checks"],
};

/** Each depends on the skill that it replaces, so nothing is lost by the swap. */
export const FRONTEND_SKILLS = new Map([
  ["design", "frontend-design"],
  ["write-plan", "frontend-plan"],
  ["plan", "frontend-plan"],
  ["systematic-debugging", "frontend-debug"],
  ["implement", "frontend-implement"],
  ["testing", "frontend-test"],
  ["review", "frontend-review"],
  ["verify", "frontend-verify"],
]);

function step(id: string, phase: Phase, skills: string[], rest: Partial<StepDefinition> = {}): StepDefinition {
  return { id, phase, skills, gates: USUAL_GATES[phase] ?? [], ...rest };
}

const intent = step("intent", "intent", ["brainstorm", "write-intent"], { document: "intent" });
const spec = step("spec", "design", ["design"], { document: "spec" });
export const DESIGN_STEP = step("design", "design", ["design"]);
const plan = step("plan", "plan", ["write-plan"], { document: "plan" });
const implement = step("implement", "implement", ["implement"]);
const review = step("review", "review", ["review"]);
const verify = step("verify", "verify", ["verify"]);

const FROM_IMPLEMENT: StepDefinition[] = [
  implement,
  step("test", "test", ["testing"]),
  step("simplify", "implement", ["simplify"], { gates: [], when: { risk: "medium" } }),
  { ...review, when: { risk: "medium" } },
  verify,
  step("deploy", "deploy", ["finish-branch"]),
];

export const BUILT_IN_KINDS: Record<InferredKind, StepDefinition[]> = {
  feature: [
    { ...intent, when: { complexity: "bounded", risk: "medium" } },
    { ...spec, when: { complexity: "substantial", risk: "high" } },
    { ...plan, when: { complexity: "bounded", risk: "high" } },
    ...FROM_IMPLEMENT,
  ],
  bugfix: [
    { ...intent, when: { complexity: "bounded", risk: "medium" } },
    step("debug", "debug", ["systematic-debugging"]),
    { ...plan, when: { complexity: "substantial", risk: "high" } },
    ...FROM_IMPLEMENT,
  ],
  refactor: [
    { ...intent, when: { complexity: "substantial", risk: "high" } },
    { ...plan, when: { complexity: "bounded", risk: "medium" } },
    ...FROM_IMPLEMENT,
  ],
  spike: [
    intent,
    DESIGN_STEP,
    // A spike's result is an answer, and its code may be thrown away.
    { ...implement, gates: [] },
    { ...verify, when: { risk: "medium" } },
  ],
  review: [review, { ...verify, when: { risk: "high" } }],
};

/** A feature's step, or else another kind's. */
export function builtInStep(id: string): StepDefinition | undefined {
  return Object.values(BUILT_IN_KINDS)
    .flat()
    .find((step) => step.id === id);
}

/** The last chance to hold work before it ships. */
export function lastBeforeDeploy(steps: StepDefinition[]): StepDefinition | undefined {
  return steps.findLast(({ phase }) => phase !== "deploy") ?? steps.at(-1);
}
