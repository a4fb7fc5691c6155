import type { Diagnostic } from "../../base/diagnostics.js";
import type { WorkspaceOptions } from "../../config/workspace.js";
import type { FrontendRenderOptions } from "../render/types.js";

export type VisualDimension =
  | "product-specificity"
  | "user-journey"
  | "hierarchy"
  | "system-coherence"
  | "typography"
  | "color-contrast"
  | "layout-rhythm"
  | "interaction-affordance"
  | "state-completeness"
  | "responsive-composition"
  | "accessibility"
  | "content-clarity"
  | "resilience";

export interface VisualFinding {
  /** Any finding but a `note` fails the review. One that was given as plain text has only its `summary`. */
  severity?: "note" | "minor" | "major" | "critical";
  dimension?: VisualDimension;
  /** Absent if it holds for every route, or every width. */
  route?: string;
  width?: number;
  summary: string;
}

/** One reviewer's verdict on one set of screenshots. */
export interface VisualReview {
  verdict: "pass" | "fail";
  /** Whole numbers from 1 to 5. A pass has none under 4. */
  scores: Record<VisualDimension, number>;
  findings: VisualFinding[];
  /** Of the working tree that was rendered. */
  fingerprint: string;
  routes: string[];
  /** Where the brief came from, for people, if there was one. */
  brief?: string;
  /** Both are set in a workflow. */
  workflow?: string;
  round?: number;
  host: string;
  model?: string;
  /** When the reviewer replied. */
  at: string;
  /** True if the pass was given to an earlier tree that looked the same, so that no model was asked again. */
  carriedOver: boolean;
}

/** What the stored reviews say about the present tree and its latest render. */
export interface VisualEvidence {
  passed: boolean;
  /** `rounds-spent` arises only in a workflow. Later releases may add to these. */
  status: "passed" | "missing" | "stale" | "failed" | "rounds-spent";
  /** One sentence, without its full stop. */
  reason: string;
  /** The next step, unless it passed. */
  hint?: string;
  /** The review that decided it. */
  review?: VisualReview;
}

export type VisualReviewEvent =
  /** `reason` says why the latest render will not do. */
  { type: "rendering"; reason: string } | { type: "asking"; host: string; screenshots: number; round?: number };

export interface VisualReviewOptions extends WorkspaceOptions, Pick<FrontendRenderOptions, "confirm" | "confirmTrust"> {
  host?: string;
  /** A file that says what the screens are meant to be. In a workflow, its task and design document are the brief. */
  brief?: string;
  /** For the reviewer. Default: 600. */
  timeoutSeconds?: number;
  signal?: AbortSignal;
  onEvent?(event: VisualReviewEvent): void;
}

export interface VisualReviewResult extends VisualEvidence {
  review: VisualReview;
  /** False if an earlier verdict stood, so that no model was asked. */
  asked: boolean;
  /** The HTML file that shows the screenshots. */
  contactSheet?: string;
  diagnostics: Diagnostic[];
}
