import { resolve } from "node:path";
import { overLimit, UsageError, UserError } from "../../base/errors.js";
import { isInside, portableRelative } from "../../base/paths.js";
import { nameSome, slugify } from "../../base/text.js";
import { SEVERITIES } from "./state.js";
import type { FiledFinding, FindingDisposition, NewFinding, ReviewFinding } from "./types.js";

export const MOST_FINDINGS = { run: 64, workflow: 256 };
/** In characters. A reason has the limit of a summary. */
export const LONGEST = { summary: 4096, path: 1024, model: 100 };

export interface Report extends NewFinding {
  /** The id of the finding that this is again. */
  repeats?: string;
}

export const rankOf = ({ severity }: NewFinding): number => SEVERITIES.indexOf(severity);

export function placeOf({ path, line }: NewFinding): string {
  return path ? `${path}${line ? `:${line}` : ""}` : "";
}

/** One spelling for `./a.js`, `a.js` and its absolute path. Undefined for a path that is not below the root. */
export function pathInRepository(root: string, from: string, path: string): string | undefined {
  const absolute = resolve(from, path);
  return (isInside(root, absolute) && portableRelative(root, absolute)) || undefined;
}

/** A person may type `f3` or `3`. */
export function findingNamed(findings: ReviewFinding[], typed: string): ReviewFinding {
  const found = findings.find(({ id }) => id === `F${typed.trim().replace(/^f/i, "")}`);
  if (found) return found;
  const known = findings.length > 0 ? `It has ${nameSome(findings.map(({ id }) => id))}.` : "It has none.";
  throw new UserError("FINDING_UNKNOWN", `The workflow has no finding "${typed}"`, {
    hint: `${known} \`kitbag workflow review add\` files one.`,
  });
}

const wordsOf = (summary: string): string => slugify(summary) || summary;

/**
 * The same words about the same file. The line alone proves nothing, as one line can hold two defects. An edit moves
 * lines, so they tell two findings apart only within one tree.
 */
function isSame(known: ReviewFinding, report: NewFinding, fingerprint: string): boolean {
  const elsewhere = known.foundIn.includes(fingerprint) && known.line && report.line && known.line !== report.line;
  const wordings = [known.summary, known.restated ?? known.summary].map(wordsOf);
  return known.path === report.path && wordings.includes(wordsOf(report.summary)) && !elsewhere;
}

function reopens(known: ReviewFinding, report: NewFinding, fingerprint: string): boolean {
  if (known.disposition === "open") return false;
  // A reason that answered a milder finding does not answer this one.
  if (known.disposition === "fixed" || rankOf(report) > rankOf(known)) return true;
  // The reason may be untrue, or an edit may have made it so. The same words on the same tree dispute nothing.
  const isDisputed = !known.foundIn.includes(fingerprint) || wordsOf(report.summary) !== wordsOf(known.summary);
  return known.disposition === "dismissed" && isDisputed;
}

/** Both wordings are kept: the first says what is wrong, and the later one often why the fix missed. */
function foundAgain(known: ReviewFinding, report: NewFinding, fingerprint: string): FiledFinding {
  const updated = {
    ...known,
    severity: rankOf(report) > rankOf(known) ? report.severity : known.severity,
    restated: report.summary === known.summary ? known.restated : report.summary,
    line: report.line ?? known.line,
    foundIn: [...new Set([...known.foundIn, fingerprint])],
  };
  return reopens(known, report, fingerprint)
    ? { ...updated, disposition: "open", reason: undefined, outcome: "reopened" }
    : { ...updated, outcome: "known" };
}

/** Adds what was found in the tree with this fingerprint. `filed` has each finding once, however often it was reported. */
export function fileFindings(
  earlier: ReviewFinding[],
  reports: Report[],
  fingerprint: string,
): { findings: ReviewFinding[]; filed: FiledFinding[] } {
  const findings = new Map(earlier.map((finding) => [finding.id, finding]));
  const outcomes = new Map<string, FiledFinding>();
  for (const { repeats, ...report } of reports) {
    // A wrong id must not let a new defect pass under an old answer, so it counts only once, and for the same file.
    const cited = earlier.find(({ id, path }) => id === repeats && path === report.path && !outcomes.has(id));
    const known = cited ?? [...findings.values()].find((one) => isSame(one, report, fingerprint));
    const { outcome, ...finding }: FiledFinding = known
      ? foundAgain(known, report, fingerprint)
      : { id: `F${findings.size + 1}`, ...report, disposition: "open", foundIn: [fingerprint], outcome: "new" };
    findings.set(finding.id, finding);
    const first = outcomes.get(finding.id)?.outcome ?? "known";
    outcomes.set(finding.id, { ...finding, outcome: first === "known" ? outcome : first });
  }
  if (findings.size > MOST_FINDINGS.workflow) {
    throw overLimit(`A workflow holds at most ${MOST_FINDINGS.workflow} findings, so these were not filed`, {
      hint: "Close it, and take the change through in smaller parts.",
    });
  }
  return { findings: [...findings.values()], filed: [...outcomes.values()] };
}

export function withDisposition(
  finding: ReviewFinding,
  { disposition, reason }: { disposition: FindingDisposition; reason?: string },
  fingerprint: string,
): ReviewFinding {
  if (!reason && (disposition === "dismissed" || disposition === "residual")) {
    const why = disposition === "dismissed" ? "it is no defect" : "it can be left";
    throw new UsageError("REASON_MISSING", `To mark a finding ${disposition} takes a reason`, {
      hint: `Say with --reason why ${why}.`,
    });
  }
  if (disposition === "fixed" && finding.foundIn.includes(fingerprint)) {
    throw new UserError("FINDING_NOT_FIXED", `${finding.id} was found in this very tree, so nothing has fixed it`, {
      hint: "Make the fix first. If it needs none, dispose of it as dismissed or residual, with --reason.",
    });
  }
  return { ...finding, disposition, reason };
}
