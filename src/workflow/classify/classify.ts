import { complexityBySize, complexityByWording } from "./complexity.js";
import { type ChangedFile, roleOf } from "./files.js";
import { inferFrontend } from "./frontend.js";
import { inferKind } from "./kind.js";
import { atLeast, type Classification, COMPLEXITIES, INFERRED_KINDS } from "./levels.js";
import { inferRisk } from "./risk.js";

interface Work {
  task: string;
  /** A workflow's own documents, in `.kitbag/work/`, are left out. */
  changes: readonly ChangedFile[];
  /** The kind that was asked for. One of a project's own leaves the inferred kind in place. */
  kind?: string;
}

export function classify({ task, changes, kind: asked }: Work): Classification {
  const changed = changes.filter(({ path }) => roleOf(path) !== "workflow");
  const named = INFERRED_KINDS.find((kind) => kind === asked);
  const kind = named ? { value: named, reasons: ["it was asked for"] } : inferKind(task);
  const [worded, sized] = [complexityByWording(task, kind.value), complexityBySize(changed)];
  const complexity = sized.reasons.length > 0 && atLeast(COMPLEXITIES, sized.value, worded.value) ? sized : worded;
  const risk = inferRisk(task, worded.value, changed);
  const frontend = inferFrontend(task, changed);
  return {
    kind: kind.value,
    complexity: complexity.value,
    risk: risk.value,
    frontend: frontend.value,
    reasons: { kind: kind.reasons, complexity: complexity.reasons, risk: risk.reasons, frontend: frontend.reasons },
  };
}
