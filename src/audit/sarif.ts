import { RULES } from "./rules.js";
import { type SarifLevel, sarifLog } from "./sarif-log.js";
import type { AuditResult, AuditSeverity } from "./types.js";

const LEVELS: Record<AuditSeverity, SarifLevel> = { high: "error", medium: "warning", low: "note" };

/**
 * A SARIF 2.1.0 log. The rules have no `security-severity`: GitHub would show that for each of a rule's findings, in
 * place of the finding's own level.
 */
export async function auditSarif({ findings, root, diagnostics }: AuditResult): Promise<object> {
  return sarifLog({
    description: "A reviewer's aid: it finds known patterns, and cannot show that anything is safe.",
    root,
    rules: RULES.map(({ id, summary, advice, severity }) => ({
      id,
      summary,
      advice,
      level: LEVELS[severity],
      tags: ["security"],
    })),
    results: findings.map(({ rule, severity, path, line, column, reason, excerpt, artifact, fingerprint }) => ({
      rule,
      level: LEVELS[severity],
      message: reason,
      path,
      line,
      column,
      fingerprint,
      properties: { severity, excerpt, artifact },
    })),
    diagnostics,
    isComplete: true,
  });
}
