import * as z from "zod/mini";
import { count, nameSome } from "../../base/text.js";
import { readStrictReply, refusedReply } from "../../launch/strict-reply.js";
import { DIMENSIONS, failingFindings, SEVERITIES, weakScores } from "./rubric.js";
import type { VisualFinding, VisualReview } from "./types.js";

export type Judgement = Pick<VisualReview, "verdict" | "scores" | "findings">;

const SUMMARY = z.string().check(z.regex(/\S/, "it is blank"), z.maxLength(1000));

// Models write null for a key that does not apply.
const FINDING = z.strictObject({
  severity: z.enum(SEVERITIES),
  dimension: z.enum(DIMENSIONS),
  route: z.nullish(z.string().check(z.maxLength(500))),
  width: z.nullish(z.int().check(z.gte(1), z.lte(10_000))),
  summary: SUMMARY,
});

/** In this order a model writes what it saw before the numbers, and those before the verdict. */
export const REPLY = {
  schema: z.strictObject({
    findings: z.array(z.union([FINDING, SUMMARY])).check(z.maxLength(32)),
    rubric: z.record(z.enum(DIMENSIONS), z.int().check(z.gte(1), z.lte(5))),
    verdict: z.enum(["pass", "fail"]),
  }),
  maxBytes: 64 * 1024,
};

function findingOf(given: z.infer<typeof FINDING> | string): VisualFinding {
  if (typeof given === "string") return { summary: given.trim() };
  const { route, width, summary, ...kind } = given;
  return { ...kind, route: route || undefined, width: width ?? undefined, summary: summary.trim() };
}

const rankOf = ({ severity = "minor" }: VisualFinding): number => SEVERITIES.indexOf(severity);

/** A failure is taken as long as it gives a reason: to refuse one is to allow another try. */
function contradictionIn({ verdict, scores, findings }: Judgement): string | undefined {
  const [weak, failing] = [weakScores(scores), failingFindings(findings)];
  if (verdict === "pass") {
    if (weak.length > 0) return `it passes with ${nameSome(weak)}`;
    return failing.length > 0 ? `it passes with ${count(failing.length, "finding")} not marked as a note` : undefined;
  }
  if (findings.length === 0) return "it fails with no finding";
  return weak.length + failing.length === 0 ? "it fails with no weak score, and only notes" : undefined;
}

/** Throws AGENT_REPLY_INVALID or AGENT_REPLY_TOO_LARGE. */
export function readJudgement(text: string): Judgement {
  const reply = readStrictReply(text, REPLY);
  const findings = reply.findings.map(findingOf).sort((a, b) => rankOf(a) - rankOf(b));
  const judgement = { verdict: reply.verdict, scores: reply.rubric, findings };
  const contradiction = contradictionIn(judgement);
  if (contradiction) throw refusedReply(contradiction);
  return judgement;
}
