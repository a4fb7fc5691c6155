import type { AuditSeverity } from "./types.js";

export const SEVERITIES: readonly AuditSeverity[] = ["high", "medium", "low"];

export function isAtLeast(severity: AuditSeverity, least: AuditSeverity): boolean {
  return SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(least);
}

export function bySeverity(a: { severity: AuditSeverity }, b: { severity: AuditSeverity }): number {
  return SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);
}
