// Where a kind, built in or not, meets the demands of frontend work. All pure.
import type { Change } from "../../evidence/types.js";
import { frontendByPaths } from "../classify/frontend.js";
import { DESIGN_STEP, lastBeforeDeploy, type StepDefinition, type WorkflowKind } from "../kinds.js";
import type { Workflow } from "../stored.js";

type Work = Pick<Workflow, "kind" | "classification">;

const implementsSomething = ({ steps }: WorkflowKind): boolean => steps.some(({ phase }) => phase === "implement");

export function isDesignStep({ id }: StepDefinition, { kind, classification }: Work): boolean {
  return classification.frontend && id === DESIGN_STEP.id && implementsSomething(kind);
}

/**
 * For work that has just been recognised as frontend. A feature always has something to design. Of other work, the
 * trivial is spared, such as a bugfix of one line.
 */
export function withDesignStep(kind: WorkflowKind): WorkflowKind {
  if (!implementsSomething(kind)) return kind;
  const own = kind.steps.find(({ id }) => id === DESIGN_STEP.id);
  if (own && (!own.when || own.when.complexity === "trivial")) return kind;
  const when = kind.id === "feature" ? undefined : { ...own?.when, complexity: "bounded" as const };
  const steps = [...kind.steps];
  if (own) steps[steps.indexOf(own)] = { ...own, when };
  else {
    const place = steps.findIndex(({ phase }) => ["design", "plan", "implement"].includes(phase));
    steps.splice(place, 0, { ...DESIGN_STEP, when });
  }
  return { ...kind, steps };
}

export function isByWordingAlone({ frontendIsFixed }: Workflow, changes: Change[]): boolean {
  return !frontendIsFixed && !frontendByPaths(changes).value;
}

const signsOff = ({ phase, gates }: StepDefinition): boolean =>
  phase === "review" || phase === "verify" || gates.includes("review") || gates.includes("final-checks");

/** Review and verify do. Where neither applies, the last step before deploy does, but a spike ships nothing. */
export function needsScreens(step: StepDefinition, { kind, classification, progress }: Workflow): boolean {
  if (!classification.frontend) return false;
  if (signsOff(step)) return true;
  const steps = kind.steps.filter(({ id }) => Object.hasOwn(progress, id));
  if (kind.id === "spike" || !implementsSomething(kind) || steps.some(signsOff)) return false;
  return step === lastBeforeDeploy(steps);
}

export function needsDetector(step: StepDefinition, workflow: Workflow): boolean {
  const tests = step.phase === "test" || step.gates.includes("checks");
  return (workflow.classification.frontend && tests) || needsScreens(step, workflow);
}
