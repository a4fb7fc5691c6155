import { describe, expect, test } from "vitest";
import { detector, render, visualReview } from "../../../src/workflow/frontend/gates.js";
import { gatesOf } from "../../../src/workflow/gates.js";
import { BUILT_IN_KINDS } from "../../../src/workflow/kinds.js";
import { emptyReview } from "../../../src/workflow/review/state.js";
import { isCalledFor } from "../../../src/workflow/steps.js";

describe("the steps that are guarded", () => {
  const LETTERS = { "frontend-check": "D", render: "R", "visual-review": "V" };
  const step = (id, phase = id, gates = []) => ({ id, phase, skills: [], gates });

  function guarded(id, steps, { risk = "low", frontend = true } = {}) {
    const classification = { complexity: "trivial", risk, frontend };
    const applying = steps.filter((step) => isCalledFor(step, classification));
    const progress = Object.fromEntries(applying.map(({ id }) => [id, "pending"]));
    const workflow = { kind: { id, steps }, classification, progress, review: emptyReview() };
    const lettersOf = (step) => gatesOf(step, workflow).flatMap(({ name }) => LETTERS[name] ?? []);
    return applying
      .flatMap((step) => (lettersOf(step).length ? `${step.id}:${lettersOf(step).join("")}` : []))
      .join(" ");
  }

  test.each([
    ["bugfix", { risk: "medium" }, "test:D review:DRV verify:DRV"],
    ["bugfix", {}, "test:D verify:DRV"],
    ["bugfix", { risk: "high", frontend: false }, ""],
    ["review", {}, "review:DRV"],
    ["spike", {}, ""],
    ["spike", { risk: "medium" }, "verify:DRV"],
  ])("in a %s with %j", (kind, classification, expected) => {
    expect(guarded(kind, BUILT_IN_KINDS[kind], classification)).toBe(expected);
  });

  test.each([
    ["its gates taken off", [step("implement"), step("test"), step("verify")], "test:D verify:DRV"],
    ["its gates in other phases", [step("a", "debug", ["checks"]), step("b", "deploy", ["review"])], "a:D b:DRV"],
    ["no review or verify", [step("implement"), step("test"), step("deploy")], "test:DRV"],
    ["nothing to implement", [step("plan")], ""],
  ])("in a project's kind with %s", (_, steps, expected) => {
    expect(guarded("own", steps)).toBe(expected);
  });
});

describe("the detector's gate", () => {
  const judged = (result) =>
    detector.judge({ detector: { checked: 2, findings: [], unchecked: [], skipped: [], ...result } });
  const finding = (severity, waived = false) => ({ rule: "a11y/image-alt", severity, path: "a.tsx", line: 3, waived });

  test("names what a pass let through", () => {
    const findings = [finding("advisory"), finding("blocking", true)];
    expect(judged({ verdict: "passed", findings, skipped: [{ path: "a.min.css", reason: "minified" }] })).toMatchObject(
      {
        passed: true,
        reason: "No blocking finding in 2 changed files (1 advisory, 1 waived); skipped a.min.css (minified)",
      },
    );
  });

  test.each([
    [
      { verdict: "failed", findings: [finding("blocking"), finding("blocking", true), finding("advisory")] },
      "DETECTOR_FAILED",
      "1 blocking finding: a.tsx:3 a11y/image-alt",
    ],
    [{ verdict: "incomplete", truncated: true }, "DETECTOR_TRUNCATED", expect.stringContaining("stopped before")],
    [
      { verdict: "incomplete", unchecked: [{ path: "b.vue", line: 9, waived: false }] },
      "DETECTOR_INCOMPLETE",
      "Could not be checked: b.vue:9",
    ],
  ])("refuses %j", (result, code, reason) => {
    expect(judged(result)).toMatchObject({ passed: false, code, reason, next: "kitbag frontend check" });
  });
});

const screens = { are: "needed", isDoubtful: false, howToWaive: "Waive it." };

test.each([
  ["missing", "RENDER_MISSING"],
  ["stale", "RENDER_STALE"],
  ["damaged", "RENDER_DAMAGED"],
  ["partial", "RENDER_PARTIAL"],
  ["failed", "RENDER_FAILED"],
  ["unavailable", "RENDER_UNAVAILABLE"],
  ["tree-changed", "TREE_CHANGED"],
])("a render that is %s opens nothing", (status, code) => {
  const evidence = { status, reason: "Why", hint: "How.", report: { server: { name: "Vite" } } };
  expect(render.judge({ screens, render: evidence })).toEqual({
    passed: false,
    code,
    reason: "Why",
    hint: "How.",
    next: "kitbag frontend render",
  });
});

test("a render that passed without a changed page opens nothing", () => {
  const evidence = { screens, render: { status: "passed" }, unseen: { reason: "Why", hint: "How." } };
  expect(render.judge(evidence)).toMatchObject({ passed: false, code: "RENDER_PARTIAL", reason: "Why", hint: "How." });
});

test("another way on is named only where no app was found, or the wording alone said frontend", () => {
  const hint = (screens, status) => render.judge({ screens, render: { status, hint: "How.", report: {} } }).hint;
  expect([hint(screens, "unavailable"), hint(screens, "failed")]).toEqual(["How. Waive it.", "How."]);
  expect(hint({ ...screens, isDoubtful: true }, "unavailable")).toMatch(/^How\. .*--no-frontend\.$/);
});

test.each([
  ["missing", "VISUAL_REVIEW_MISSING", "kitbag frontend review"],
  ["stale", "VISUAL_REVIEW_STALE", "kitbag frontend review"],
  ["failed", "VISUAL_REVIEW_FAILED", "kitbag frontend review"],
  ["rounds-spent", "VISUAL_ROUNDS_SPENT", "kitbag workflow close"],
])("a visual review that is %s opens nothing", (status, code, next) => {
  const verdict = visualReview.judge({ screens, visual: { status, reason: "Why" } });
  expect(verdict).toMatchObject({ passed: false, code, reason: "Why", next });
});
