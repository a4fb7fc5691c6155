import { toDiagnostic } from "../base/errors.js";
import { withCacheCopy } from "./cache-copy.js";
import { adopt, type Check, type Fault, identityOf } from "./check.js";
import { CHECKS } from "./checks.js";
import { surveyMotion } from "./motion.js";
import { type Survey, takeSurvey } from "./survey.js";
import type { CheckResult, DoctorOptions, DoctorResult, Finding } from "./types.js";

async function faultsOf(check: Check, survey: Survey): Promise<Fault[]> {
  try {
    return await check.run(survey);
  } catch (error) {
    return [adopt(toDiagnostic(error))];
  }
}

function statusOf(check: Check, survey: Survey, findings: Finding[]): CheckResult["status"] {
  const gravest = (["error", "warning"] as const).find((level) => findings.some(({ severity }) => severity === level));
  return gravest ?? (check.isPartial?.(survey) ? "partial" : "ok");
}

async function runChecks(survey: Survey): Promise<DoctorResult> {
  const seen = new Set<string>();
  const isNew = (found: Fault): boolean => !seen.has(identityOf(found)) && Boolean(seen.add(identityOf(found)));
  const checked: { result: CheckResult; findings: Finding[] }[] = [];
  for (const check of CHECKS) {
    const { id, title } = check;
    const findings = (await faultsOf(check, survey)).filter(isNew).map((found) => ({ check: id, ...found }));
    const status = statusOf(check, survey, findings);
    checked.push({ result: { id, title, status, findings: findings.length }, findings });
  }
  const checks = checked.map(({ result }) => result);
  return {
    ok: checks.every(({ status }) => status !== "error" && !(survey.options.strict && status === "warning")),
    hosts: survey.hosts.map(({ report }) => report),
    checks,
    diagnostics: checked.flatMap(({ findings }) => findings),
    motion: await surveyMotion(survey),
  };
}

/**
 * Checks the project and the global delivery. It changes and fetches nothing, and starts only git, to read, each
 * host's and Node's `--version`, and Python. A broken file is a finding; it rejects only for a wrong option.
 */
export async function doctor(options: DoctorOptions = {}): Promise<DoctorResult> {
  return withCacheCopy(options, async (cache) => runChecks(await takeSurvey(options, cache)));
}
