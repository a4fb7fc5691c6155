import { spellOut } from "../../audit/excerpt.js";
import { bySeverity, SEVERITIES } from "../../audit/severity.js";
import type { AuditFinding, AuditSeverity } from "../../audit/types.js";
import { count } from "../../base/text.js";
import { paragraph } from "../paragraph.js";
import type { Colour, Line } from "../terminal.js";

const COLOURS: Record<AuditSeverity, Colour> = { high: "red", medium: "yellow", low: "dim" };
const MOST_LESSER_IN_PREVIEW = 10;
const WHERE_THE_REST_IS = "To see all, use --json before you accept, or `kitbag audit` afterwards.";

export const REVIEWERS_AID = paragraph(
  "The audit is a reviewer's aid: it finds known patterns, and cannot show that anything is safe.",
  { colour: "dim" },
);

/** `3 findings (1 high, 2 low)`. */
export function countFindings(findings: AuditFinding[]): string {
  const amounts = SEVERITIES.flatMap((severity) => {
    const amount = findings.filter((finding) => finding.severity === severity).length;
    return amount > 0 ? [`${amount} ${severity}`] : [];
  });
  return findings.length > 0 ? `${count(findings.length, "finding")} (${amounts.join(", ")})` : "no findings";
}

export function describeFinding({ severity, rule, path, line, reason, excerpt }: AuditFinding, indent = ""): Line[] {
  const below = `${indent}        `;
  return [
    [
      indent,
      { colour: COLOURS[severity], text: severity.padEnd(8) },
      `${spellOut(path)}:${line}  `,
      { colour: "dim", text: rule },
    ],
    paragraph(reason, { lead: below }),
    ...(excerpt ? [[{ colour: "dim" as const, text: `${below}> ${excerpt}` }]] : []),
  ];
}

/** For a preview: every high finding, the worst few others, and a count of the rest. Nothing when there is no finding. */
export function describeFindings(findings: AuditFinding[]): Line[] {
  if (findings.length === 0) return [];
  const high = findings.filter(({ severity }) => severity === "high").length;
  const shown = findings.toSorted(bySeverity).slice(0, high + MOST_LESSER_IN_PREVIEW);
  const rest = findings.length - shown.length;
  return [
    "",
    `Audit: ${countFindings(findings)}`,
    ...shown.flatMap((finding) => describeFinding(finding, "  ")),
    ...(rest > 0 ? [`  …and ${rest} more, none of them high. ${WHERE_THE_REST_IS}`] : []),
    REVIEWERS_AID,
  ];
}
