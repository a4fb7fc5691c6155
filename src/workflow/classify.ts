import { inferComplexity } from "./classify/complexity.js";
import { type ChangedFile, roleOf } from "./classify/files.js";
import { inferFrontend } from "./classify/frontend.js";
import { inferKind } from "./classify/kind.js";
import type { Classification } from "./classify/levels.js";
import { inferRisk } from "./classify/risk.js";

/** A workflow's own documents, in `.kitbag/work/`, are left out of `changes`. */
export function classify({ task, changes }: { task: string; changes: readonly ChangedFile[] }): Classification {
  const changed = changes.filter(({ path }) => roleOf(path) !== "workflow");
  const kind = inferKind(task);
  const complexity = inferComplexity(task, kind.value, changed);
  const risk = inferRisk(task, inferComplexity(task, kind.value, []).value, changed);
  const frontend = inferFrontend(task, changed);
  return {
    kind: kind.value,
    complexity: complexity.value,
    risk: risk.value,
    frontend: frontend.value,
    reasons: { kind: kind.reasons, complexity: complexity.reasons, risk: risk.reasons, frontend: frontend.reasons },
  };
}
