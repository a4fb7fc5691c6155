import { auditSarif } from "../../audit/sarif.js";
import { isAtLeast } from "../../audit/severity.js";
import type { AuditResult, AuditSeverity } from "../../audit/types.js";
import { audit as runAudit } from "../../authoring/audit.js";
import { count } from "../../base/text.js";
import type { Handler } from "../command.js";
import { countFindings, describeFinding, REVIEWERS_AID } from "../describe/findings.js";
import { shownFrom } from "../describe/path.js";
import { type FormatFlags, outputFormat } from "../output-format.js";
import type { Line } from "../terminal.js";

interface AuditFlags extends FormatFlags {
  failOn: AuditSeverity | "none";
}

function describeAudit({ findings, checked }: AuditResult, cwd: string, isLibrary: boolean): Line[] {
  return [
    ...findings.flatMap((finding) => describeFinding({ ...finding, path: shownFrom(cwd, finding.path) })),
    ...(findings.length > 0 ? [""] : []),
    `Audited ${count(checked.files, "file")}, with ${count(checked.skills, "skill")}: ${countFindings(findings)}.`,
    ...(isLibrary ? ["That is what the library holds. `kitbag audit .` reads every file in this folder."] : []),
    REVIEWERS_AID,
  ];
}

export const audit: Handler<AuditFlags> = async ({ workspace, args, flags }) => {
  const format = outputFormat(flags);
  const result = await runAudit({ ...workspace, path: args[0] });
  const { failOn } = flags;
  return {
    json: result,
    text:
      format === "sarif"
        ? [JSON.stringify(await auditSarif(result), null, 2)]
        : describeAudit(result, workspace.cwd ?? ".", args.length === 0),
    failed: failOn !== "none" && result.findings.some(({ severity }) => isAtLeast(severity, failOn)),
  };
};
