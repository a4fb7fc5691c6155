import { isAbsolute, join } from "node:path";
import { portableRelative } from "../../base/paths.js";
import { groupBy } from "../../base/records.js";
import { compareText, count, shortCommit, shorten } from "../../base/text.js";
import type { FrontendCheckResult, FrontendFinding } from "../../frontend/check/types.js";
import type { Line } from "../terminal.js";

const COLOURS = { blocking: "red", advisory: "yellow" } as const;
/** Up to this many findings are all shown. Past it, each rule shows its first few. */
const MOST_IN_FULL = 40;
const MOST_OF_ONE_RULE = { blocking: 20, advisory: 3 };
const MOST_EVIDENCE = 100;

type Findings = [FrontendFinding, ...FrontendFinding[]];
type PlaceOf = (finding: FrontendFinding) => string;

function describeRule(findings: Findings, placeOf: PlaceOf, isBrief: boolean): Line[] {
  const [{ severity, rule, summary, remedy }] = findings;
  const most = MOST_OF_ONE_RULE[severity];
  // "…and 1 more" would take the line that it saves.
  const shown = isBrief && findings.length > most + 1 ? findings.slice(0, most) : findings;
  const rest = findings.slice(shown.length);
  const files = count(new Set(rest.map(({ path }) => path)).size, "file");
  return [
    [{ colour: COLOURS[severity], text: severity }, "  ", { colour: "bold", text: rule }, `  ${summary}`],
    ...shown.map(
      (finding): Line => [`  ${placeOf(finding)}  `, { colour: "dim", text: shorten(finding.evidence, MOST_EVIDENCE) }],
    ),
    ...(rest.length > 0 ? [`  …and ${rest.length.toLocaleString("en")} more in ${files}; --full lists them.`] : []),
    `  Fix: ${remedy}`,
    "",
  ];
}

function describeWaived(findings: FrontendFinding[], placeOf: PlaceOf): Line[] {
  const lines = findings.map(
    (finding): Line => [
      { colour: "dim", text: "waived" },
      `  ${finding.rule}  ${placeOf(finding)}  ${finding.waiver?.reason}`,
    ],
  );
  return lines.length > 0 ? [...lines, ""] : [];
}

function describeNothing({ scope, base = "", skipped }: FrontendCheckResult): string {
  if (scope === "changed") {
    const but = skipped.length > 0 ? ", apart from skipped ones" : "";
    return `No frontend file has changed since ${shortCommit(base)}${but}. \`kitbag frontend check --all\` checks every one.`;
  }
  if (skipped.length === 0) return "Found no frontend file to check.";
  return `Found no frontend file to check, apart from ${count(skipped.length, "skipped one")}; --json says which, and why.`;
}

function summarise(result: FrontendCheckResult): Line {
  const { verdict, scope, checked, findings, unchecked, skipped, truncated } = result;
  if (checked + unchecked.length === 0 && !truncated) return describeNothing(result);
  const kinds = groupBy(findings, ({ severity, waived }) => (waived ? "waived" : severity));
  const amounts = (["blocking", "advisory", "waived"] as const).flatMap((kind) =>
    kinds.has(kind) ? `${kinds.get(kind)?.length.toLocaleString("en")} ${kind}` : [],
  );
  const found = findings.length > 0 ? `${count(findings.length, "finding")} (${amounts.join(", ")})` : "no findings";
  const reasons = [...new Set(skipped.map(({ reason }) => reason))].sort().join(", ");
  const withFindings = new Set(findings.map(({ path }) => path));
  const partlyRead = unchecked.filter(({ path }) => withFindings.has(path)).length;
  const sentences = [
    `${found} in ${count(checked + partlyRead, scope === "changed" ? "changed file" : "file")}.`,
    unchecked.length > 0 && `${count(unchecked.length, "file")} could not be checked.`,
    truncated && "The scan stopped short.",
    scope !== "changed" && skipped.length > 0 && `Skipped ${count(skipped.length, "file")} (${reasons}).`,
  ];
  const label = { passed: "Passed", failed: "Failed", incomplete: "Incomplete" }[verdict];
  return [
    { colour: verdict === "passed" ? "bold" : "red", text: `${label}:` },
    ` ${sentences.filter(Boolean).join(" ")}`,
  ];
}

/** By rule, blocking first, so that a remedy is said once. Paths start from `cwd`, where a terminal can open them. */
export function describeFrontendCheck(
  result: FrontendCheckResult,
  { cwd, full }: { cwd: string; full: boolean },
): Line[] {
  const placeOf: PlaceOf = ({ path, line }) =>
    `${isAbsolute(path) ? path : portableRelative(cwd, join(result.root, path))}:${line}`;
  const active = result.findings.filter(({ waived }) => !waived);
  const isBrief = !full && active.length > MOST_IN_FULL;
  const rules = [...groupBy(active, ({ rule }) => rule).values()].sort(
    ([a], [b]) => compareText(b.severity, a.severity) || compareText(a.rule, b.rule),
  );
  return [
    ...rules.flatMap((findings) => describeRule(findings, placeOf, isBrief)),
    ...describeWaived(full ? result.findings.filter(({ waived }) => waived) : [], placeOf),
    summarise(result),
  ];
}
