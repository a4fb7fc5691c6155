import { count, oneLine } from "../../base/text.js";
import { DIMENSIONS, PASS_MARK } from "../../frontend/review/rubric.js";
import { MAX_VISUAL_ROUNDS } from "../../frontend/review/standing.js";
import type { VisualFinding, VisualReviewEvent, VisualReviewResult } from "../../frontend/review/types.js";
import type { Line } from "../terminal.js";

const inRound = (round?: number): string => (round ? `, round ${round} of ${MAX_VISUAL_ROUNDS}` : "");

export function describeProgress(event: VisualReviewEvent): string {
  if (event.type === "rendering") return `${event.reason}. Rendering…`;
  return `Asking ${event.host} to review ${count(event.screenshots, "screenshot")}${inRound(event.round)}…`;
}

/** A model's text stays on its one indented line, so that it cannot pass for kitbag's. */
function describeFinding({ severity, dimension, route, width, summary }: VisualFinding): Line[] {
  const place = [route && oneLine(route), width && `${width} px`].filter(Boolean).join(" at ");
  return [
    [
      { colour: severity === "note" ? "dim" : "bold", text: severity ?? "finding" },
      `  ${dimension ?? ""}  ${place}`.trimEnd(),
    ],
    [`  ${oneLine(summary)}`],
  ];
}

/** Why it did not pass is a diagnostic. */
export function describeVisualReview({ review, asked, passed, reason, contactSheet }: VisualReviewResult): Line[] {
  const { host, model, round, routes, brief, scores, findings, at } = review;
  const reviewer = `${host}${model ? ` (${model})` : ""}${inRound(round)}`;
  return [
    [`Visual review of ${routes.join(", ")} by ${reviewer}, ${brief ? `against ${brief}` : "with no brief"}.`],
    ...(asked ? [] : [`No model was asked: this is its verdict of ${at}.`]),
    "",
    ...DIMENSIONS.map((name): Line => {
      const text = `  ${scores[name]}  ${name}`;
      return scores[name] < PASS_MARK ? [{ colour: "red", text }] : text;
    }),
    ...(findings.length > 0 ? ["", ...findings.flatMap(describeFinding)] : []),
    "",
    ...(contactSheet ? [`Screenshots: ${contactSheet}`] : []),
    ...(passed ? [`${reason}.`] : []),
  ];
}
