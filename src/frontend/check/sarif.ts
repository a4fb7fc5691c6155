import { resolve } from "node:path";
import { sarifLog } from "../../audit/sarif-log.js";
import { RULES } from "../rules.js";
import type { FrontendCheckResult } from "./types.js";

const LEVELS = { blocking: "error", advisory: "warning" } as const;

export function frontendSarif({ root, findings, unchecked, truncated, diagnostics }: FrontendCheckResult): object {
  return sarifLog({
    description: "Finds faults of accessibility and craft in an interface's source.",
    category: "kitbag-frontend",
    root,
    rules: RULES.map(({ id, severity, summary, remedy }) => ({
      id,
      summary,
      advice: remedy,
      level: LEVELS[severity],
      tags: id.split("/", 1),
    })),
    results: findings.map(({ rule, severity, path, line, summary, evidence, remedy, changed, waiver }) => ({
      rule,
      level: LEVELS[severity],
      message: `${summary} ${remedy}`,
      path: resolve(root, path),
      line,
      fingerprint: evidence,
      suppressedFor: waiver?.reason,
      properties: { severity, evidence, changed },
    })),
    diagnostics,
    isComplete: !truncated && unchecked.every(({ waived }) => waived),
  });
}
