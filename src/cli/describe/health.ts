import { groupBy } from "../../base/records.js";
import { byteSize, count, shorten } from "../../base/text.js";
import type { CheckResult, DoctorResult, Finding, HostReport } from "../../doctor/types.js";
import { paragraph } from "../paragraph.js";
import { table } from "../table.js";
import { type Line, placedMessage, SEVERITY } from "../terminal.js";

const MOST_OF_ONE_KIND = 5;
const LONGEST_MESSAGE = 400;

function hostRow({ name, version, path, scopes, listing }: HostReport): string[] {
  const against = listing?.againstLimit;
  const share = against?.limit ? `, ${Math.ceil((100 * against.used) / against.limit)}% of limit` : "";
  return [
    name,
    version ?? (path ? "unknown" : "-"),
    scopes.join(", ") || "-",
    listing ? `${count(listing.skills, "skill")}, ${byteSize(listing.bytes)}${share}` : "-",
    path ?? "not on PATH",
  ];
}

function describeHosts(hosts: HostReport[]): Line[] {
  const indexed = hosts.find(({ listing }) => listing?.withIndex && listing.bytes < listing.budgetBytes)?.listing;
  return [
    ...table(["HOST", "VERSION", "DELIVERY", "LISTS", "PATH"], hosts.map(hostRow)),
    ...(indexed ? [`On each turn, the index adds up to the rest of ${byteSize(indexed.budgetBytes)}.`] : []),
  ];
}

/** Findings in a row that have one fix get it once. */
function describeFindings(findings: Finding[], cwd?: string): Line[] {
  const lines: Line[] = [];
  const kinds = [...groupBy(findings, ({ code }) => code).values()];
  const shown = kinds.flatMap((kind) =>
    kind.slice(0, MOST_OF_ONE_KIND).map((finding, index) => ({
      finding,
      rest: index === MOST_OF_ONE_KIND - 1 ? kind.length - MOST_OF_ONE_KIND : 0,
    })),
  );
  for (const [index, { finding, rest }] of shown.entries()) {
    const { severity, hint, code } = finding;
    const { label, colour } = SEVERITY[severity];
    const message = shorten(placedMessage(finding, cwd), LONGEST_MESSAGE);
    lines.push(paragraph(message, { lead: { colour, text: `  ${label}: ` }, indent: 4 }));
    if (rest > 0) lines.push(`  …and ${count(rest, "more finding")} of that kind (${code}); --json lists them all.`);
    // Spaces stay as they are, since they may be part of a quoted path.
    if (shown[index + 1]?.finding.hint !== hint)
      lines.push(paragraph(hint.replace(/[\n\u2028\u2029]/g, "\\n"), { lead: "    fix: " }));
  }
  return lines;
}

function summary({ diagnostics, checks }: DoctorResult): string {
  const tally = Object.entries(SEVERITY).flatMap(([level, { label }]) => {
    const amount = diagnostics.filter(({ severity }) => severity === level).length;
    return amount > 0 ? [count(amount, label)] : [];
  });
  const withStatus = (wanted: CheckResult["status"]): CheckResult[] => checks.filter(({ status }) => status === wanted);
  const passed = withStatus("ok").length;
  const partial = withStatus("partial").map(({ title }) => title.toLowerCase());
  return [
    passed === checks.length
      ? `All ${count(passed, "check")} passed`
      : `${passed} of ${count(checks.length, "check")} passed`,
    tally.length > 0 ? `: ${tally.join(", ")}.` : ".",
    partial.length > 0 ? ` Not checked in full: ${partial.join("; ")}.` : "",
  ].join("");
}

export function describeHealth(result: DoctorResult, cwd?: string): Line[] {
  const { hosts, checks, diagnostics } = result;
  const probed = hosts.find(({ version, testedVersion, scopes }) => version && testedVersion && scopes.length > 0);
  return [
    ...(hosts.length > 0 ? [...describeHosts(hosts), ""] : []),
    ...checks.flatMap(({ id, title }): Line[] => {
      const findings = diagnostics.filter(({ check }) => check === id);
      return findings.length > 0 ? [[{ colour: "bold", text: title }], ...describeFindings(findings, cwd), ""] : [];
    }),
    paragraph(summary(result)),
    paragraph(
      `Optional, for videos: ${result.motion.map(({ found, hint }) => (hint ? `${found} (${hint})` : found)).join("; ")}.`,
    ),
    `For proof of what reaches the model, run \`kitbag probe ${probed?.host ?? "<host>"}\` in a project.`,
  ];
}
