import { count, shortCommit } from "../base/text.js";
import { EVIDENCE_CODES } from "../verify/evidence.js";
import type { CheckEvidence } from "../verify/types.js";
import { design, detector, render, visualReview } from "./frontend/gates.js";
import { closed, type Gate, open } from "./gate.js";
import { lastBeforeDeploy, type StepDefinition } from "./kinds.js";
import { reviewVerdict } from "./review/verdict.js";
import { stepsOf } from "./steps.js";
import { DOCUMENTS, type Workflow } from "./stored.js";
import type { GateVerdict, WorkflowDocument } from "./types.js";

export const APPROVE_COMMAND = "kitbag workflow approve";

const approval = <Name extends WorkflowDocument>(name: Name): Gate<Name> => ({
  name: "approval",
  wants: `${name}.md, written and then approved by the user`,
  guards: ({ document }) => document === name,
  needs: [name],
  judge(evidence, { approved }) {
    const { path, state, hash } = evidence[name];
    const refusal = (code: string, reason: string, first: string): GateVerdict =>
      closed(code, `${path} ${reason}`, `${first} the user approve it.`, `${APPROVE_COMMAND} --document ${name}`);
    if (state === "missing") return refusal("DOCUMENT_MISSING", "does not exist", "Write it, then have");
    if (state === "template") return refusal("DOCUMENT_UNWRITTEN", "has not been filled in", "Write it, then have");
    if (!approved[name]) return refusal("APPROVAL_MISSING", "is not approved", "Have");
    if (approved[name] === hash) return open(`${path} is as it was approved`);
    return refusal("APPROVAL_STALE", "was edited after its approval", "Take the edit back, or have");
  },
});

const changes: Gate<"changes"> = {
  name: "changes",
  wants: "at least one changed file",
  guards: ({ gates }) => gates.includes("changes"),
  needs: ["changes"],
  judge({ changes }, { base, kind }) {
    if (changes.length > 0) return open(`${count(changes.length, "file")} changed`);
    const hint = kind.steps.some(({ phase }) => phase === "implement")
      ? "Make the change. If none is needed, run `kitbag workflow close`."
      : "Check out the change, or start again with --base <the commit before it>.";
    return closed("NOTHING_CHANGED", `Nothing has changed since ${shortCommit(base)}`, hint);
  },
};

function checksVerdict({ status, reason, hint }: CheckEvidence): GateVerdict {
  if (status === "passed") return open(reason);
  const next = status === "no-checks" ? "kitbag verify --help" : "kitbag verify";
  return closed(EVIDENCE_CODES[status], reason, hint, next);
}

const checks: Gate<"checks"> = {
  name: "checks",
  wants: "a pass of `kitbag verify`, with or without --changed, and no edit after it",
  guards: ({ gates }) => gates.includes("checks"),
  needs: ["checks"],
  judge: ({ checks }) => checksVerdict(checks),
};

const finalChecks: Gate<"finalChecks"> = {
  name: "final-checks",
  wants: "a pass of `kitbag verify` in full, and no edit after it",
  guards: ({ gates }) => gates.includes("final-checks"),
  needs: ["finalChecks"],
  judge: ({ finalChecks }) => checksVerdict(finalChecks),
};

const review: Gate<"fingerprint"> = {
  name: "review",
  wants: "an independent review by `kitbag workflow review run`, no open finding, and no edit after it",
  guards: ({ gates }) => gates.includes("review"),
  needs: ["fingerprint"],
  judge({ fingerprint }, { review, classification: { risk } }) {
    const { passed, code, reason, next } = reviewVerdict(review, { fingerprint, risk });
    if (passed) return open(reason);
    if (code !== "REVIEW_ROUNDS_SPENT") return closed(code, reason, `Run \`${next}\`.`, next);
    const hint = `Go back to a tree that was reviewed, or give the user what \`${next}\` shows and close the workflow.`;
    return closed(code, reason, hint, "kitbag workflow close");
  },
};

/** A review can be asked for where no step calls for one. What it finds is still answered before anything ships. */
const findings: Gate<"fingerprint"> = {
  name: "findings",
  wants: "no open finding",
  guards(step, workflow) {
    const steps = stepsOf(workflow);
    if (workflow.review.findings.length === 0 || steps.some(({ gates }) => gates.includes("review"))) return false;
    return step === lastBeforeDeploy(steps);
  },
  needs: ["fingerprint"],
  judge({ fingerprint }, { review: { findings }, classification: { risk } }) {
    // Given no runs, the verdict asks for one exactly when every finding has its answer.
    const { code, reason, next } = reviewVerdict({ runs: [], findings }, { fingerprint, risk });
    return code === "REVIEW_MISSING" ? open("No finding is open") : closed(code, reason, `Run \`${next}\`.`, next);
  },
};

/** In the order in which one step's gates are best opened. */
const GATES: Gate[] = [
  design,
  ...DOCUMENTS.map(approval),
  changes,
  detector,
  checks,
  render,
  visualReview,
  review,
  finalChecks,
  findings,
];

export function gatesOf(step: StepDefinition, workflow: Workflow): Gate[] {
  return GATES.filter((gate) => gate.guards(step, workflow));
}
