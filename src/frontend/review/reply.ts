import * as z from "zod/mini";
import { UserError } from "../../base/errors.js";
import { count, nameSome } from "../../base/text.js";
import { readStrictReply, refusedReply } from "../../launch/strict-reply.js";
import { DIMENSIONS, failingFindings, SEVERITIES, weakScores } from "./rubric.js";
import type { VisualReview } from "./types.js";

export type Judgement = Pick<VisualReview, "verdict" | "scores" | "findings">;

// Models write null for a key that does not apply.
const FINDING = z.strictObject({
  severity: z.enum(SEVERITIES),
  dimension: z.enum(DIMENSIONS),
  route: z.nullish(z.string().check(z.maxLength(500))),
  width: z.nullish(z.int().check(z.gte(1), z.lte(10_000))),
  summary: z.string().check(z.regex(/\S/, "it is blank"), z.maxLength(1000)),
});

/** In this order a model writes what it saw before the numbers, and those before the verdict. */
export const REPLY = {
  schema: z.strictObject({
    code: z.string(),
    findings: z.array(FINDING).check(z.maxLength(32)),
    scores: z.record(z.enum(DIMENSIONS), z.int().check(z.gte(1), z.lte(5))),
    verdict: z.enum(["pass", "fail"]),
  }),
  maxBytes: 64 * 1024,
};

function refuseUnseen(text: string, expected: string): void {
  const { code } = readStrictReply(text, { ...REPLY, schema: z.object({ code: z.optional(z.unknown()) }) });
  if (String(code).replaceAll(" ", "") === expected) return;
  throw new UserError(
    "AGENT_IMAGES_UNSEEN",
    "The model did not read back the code on the images, so it may not have seen them",
    {
      hint: 'Choose a model that takes images, in agent.models, or another host. In Pi, a model of your own needs "input": ["text", "image"] in models.json.',
    },
  );
}

/** A failure is taken as long as it gives a reason: to refuse one is to allow another try. */
function contradictionIn({ verdict, scores, findings }: Judgement): string | undefined {
  const [weak, failing] = [weakScores(scores), failingFindings(findings)];
  if (verdict === "pass") {
    if (weak.length > 0) return `it passes with ${nameSome(weak)}`;
    return failing.length > 0 ? `it passes with ${count(failing.length, "finding")} graver than a note` : undefined;
  }
  if (findings.length === 0) return "it fails with no finding";
  return weak.length + failing.length === 0 ? "it fails with no weak score, and only notes" : undefined;
}

/** `code` is the sight check's. Throws AGENT_IMAGES_UNSEEN, AGENT_REPLY_INVALID or AGENT_REPLY_TOO_LARGE. */
export function readJudgement(text: string, code: string): Judgement {
  refuseUnseen(text, code);
  const reply = readStrictReply(text, REPLY);
  const findings = reply.findings
    .map(({ route, width, summary, ...kind }) => ({
      ...kind,
      route: route || undefined,
      width: width ?? undefined,
      summary: summary.trim(),
    }))
    .sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  const judgement = { verdict: reply.verdict, scores: reply.scores, findings };
  const contradiction = contradictionIn(judgement);
  if (contradiction) throw refusedReply(contradiction);
  return judgement;
}
