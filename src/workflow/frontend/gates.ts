import { count, nameSome } from "../../base/text.js";
import type { FrontendCheckResult } from "../../frontend/check/types.js";
import type { RenderEvidence } from "../../frontend/render/evidence.js";
import { VISUAL_CODES } from "../../frontend/review/codes.js";
import { closed, type Gate, open, WAIVED } from "../gate.js";
import type { GateVerdict } from "../types.js";
import { DESIGN_PARTS } from "./design-parts.js";
import type { Screens } from "./screens.js";
import { isByWordingAlone, isDesignStep, needsDetector, needsScreens } from "./steps.js";

const PARTS = Object.keys(DESIGN_PARTS).join(", ");
const EXAMPLE = "`kitbag read frontend-design references/design-document.md` has an example.";
const NOT_FRONTEND = "If this is no interface work, start again with --no-frontend.";
const CHECK = "kitbag frontend check";
const RENDER = "kitbag frontend render";
const REVIEW = "kitbag frontend review";

const sentences = (...all: (string | false | undefined)[]): string => all.filter(Boolean).join(" ");

export const design: Gate<"design" | "changes"> = {
  name: "design",
  wants: `design.md, with each of these filled in: ${PARTS}`,
  guards: isDesignStep,
  needs: ["design", "changes"],
  judge({ design: { path, isWritten, faults }, changes }, workflow) {
    if (faults.length === 0) return open(`${path} has all its parts`);
    if (isWritten) return closed("DESIGN_INCOMPLETE", `${path}: ${faults.join("; ")}`, `Complete it. ${EXAMPLE}`);
    const hint = sentences("Write it.", EXAMPLE, isByWordingAlone(workflow, changes) && NOT_FRONTEND);
    return closed("DESIGN_UNWRITTEN", `${path} has not been filled in. It needs ${PARTS}`, hint);
  },
};

function cleanReason({ checked, findings, unchecked, skipped }: FrontendCheckResult): string {
  const standing = findings.filter(({ waived }) => !waived).length;
  const asides: [number, string][] = [
    [standing, "advisory"],
    [findings.length - standing + unchecked.length, "waived"],
  ];
  const aside = asides.flatMap(([amount, word]) => (amount > 0 ? `${amount} ${word}` : [])).join(", ");
  const found = checked > 0 ? `No blocking finding in ${count(checked, "changed file")}` : "No changed file to check";
  const unread = skipped.map(({ path, reason }) => `${path} (${reason})`);
  return `${found}${aside && ` (${aside})`}${unread.length > 0 ? `; skipped ${nameSome(unread, 3)}` : ""}`;
}

export const detector: Gate<"detector"> = {
  name: "frontend-check",
  wants: `no blocking finding of \`${CHECK}\` in a changed file`,
  guards: needsDetector,
  needs: ["detector"],
  judge({ detector }) {
    if (detector.verdict === "passed") return open(cleanReason(detector));
    const refusal = (code: string, reason: string, hint: string): GateVerdict =>
      closed(code, reason, `${hint} \`${CHECK}\` says how.`, CHECK);
    const places = (files: { path: string; line?: number; waived: boolean; rule?: string }[]): string[] =>
      files
        .filter(({ waived }) => !waived)
        .map(({ path, line, rule }) => sentences(line ? `${path}:${line}` : path, rule));
    const blocking = places(detector.findings.filter(({ severity }) => severity === "blocking"));
    if (blocking.length > 0)
      return refusal(
        "DETECTOR_FAILED",
        `${count(blocking.length, "blocking finding")}: ${nameSome(blocking, 3)}`,
        "Fix each.",
      );
    if (detector.truncated)
      return refusal(
        "DETECTOR_TRUNCATED",
        "The detector stopped before it had read every changed file",
        "Bring the change within its limits.",
      );
    return refusal(
      "DETECTOR_INCOMPLETE",
      `Could not be checked: ${nameSome(places(detector.unchecked), 3)}`,
      "Make each readable, or have the user waive it.",
    );
  },
};

function withoutScreens({ are, reason }: Exclude<Screens, { are: "needed" }>): GateVerdict {
  return { passed: true, code: are === "waived" ? WAIVED : "NOT_APPLICABLE", reason };
}

const RENDER_CODES: Record<Exclude<RenderEvidence["status"], "passed">, string> = {
  missing: "RENDER_MISSING",
  stale: "RENDER_STALE",
  damaged: "RENDER_DAMAGED",
  partial: "RENDER_PARTIAL",
  failed: "RENDER_FAILED",
  unavailable: "RENDER_UNAVAILABLE",
  "tree-changed": "TREE_CHANGED",
};

export const render: Gate<"screens" | "render" | "unseen"> = {
  name: "render",
  wants: `a pass of \`${RENDER}\`, and no edit after it`,
  guards: needsScreens,
  needs: ["screens", "render", "unseen"],
  judge({ screens, render: { status, reason, hint, report }, unseen }) {
    if (screens.are !== "needed") return withoutScreens(screens);
    if (unseen) return closed(RENDER_CODES.partial, unseen.reason, unseen.hint, RENDER);
    if (status === "passed") return open(`${reason}: ${report?.routes.join(", ")}`);
    const hasNoApp = status === "unavailable" && !report?.server;
    const otherWay = screens.isDoubtful ? status !== "stale" && NOT_FRONTEND : hasNoApp && screens.howToWaive;
    return closed(RENDER_CODES[status], reason, sentences(hint, otherWay), RENDER);
  },
};

export const visualReview: Gate<"screens" | "visual"> = {
  name: "visual-review",
  wants: `a pass of \`${REVIEW}\`, with all 13 scores at least 4, and no edit after it`,
  guards: needsScreens,
  needs: ["screens", "visual"],
  judge({ screens, visual: { status, reason, hint } }) {
    if (screens.are !== "needed") return withoutScreens(screens);
    if (status === "passed") return open(reason);
    return closed(VISUAL_CODES[status], reason, hint, status === "rounds-spent" ? "kitbag workflow close" : REVIEW);
  },
};
