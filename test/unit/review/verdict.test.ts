import { expect, test } from "vitest";
import { lastSettled } from "../../../src/workflow/review/rounds.js";
import { emptyReview } from "../../../src/workflow/review/state.js";
import { reviewVerdict } from "../../../src/workflow/review/verdict.js";

/** Each letter is a run on the tree of that name. */
function reviewed(trees, ...findings) {
  const order = [...new Set(trees)];
  return {
    runs: [...trees].map((fingerprint) => ({ round: order.indexOf(fingerprint) + 1, fingerprint, host: "codex" })),
    findings: findings.map((one, index) => ({ id: `F${index + 1}`, severity: "major", foundIn: ["a"], ...one })),
  };
}
const [OPEN, FIXED, DISMISSED, RESIDUAL] = ["open", "fixed", "dismissed", "residual"].map((disposition) => ({
  disposition,
}));

test.each([
  [emptyReview(), "a", "low", "REVIEW_MISSING", "The change has not been reviewed"],
  [reviewed("a"), "a", "high", "PASSED", "Reviewed in round 1 by codex"],
  [reviewed("a"), "b", "high", "REVIEW_STALE", "The tree has changed since round 1 of review"],
  [reviewed("ab"), "b", "critical", "REVIEW_MISSING", "Critical risk needs a second review, after that by codex"],
  [reviewed("abb"), "b", "critical", "PASSED", "Reviewed in round 2 by codex and codex"],
  [reviewed("a", DISMISSED, OPEN), "a", "low", "FINDINGS_OPEN", "1 open finding: F2 (major)"],
  [reviewed("ab", OPEN), "b", "low", "FINDINGS_OPEN", "1 open finding: F1 (major)"],
  [reviewed("a", FIXED), "a", "low", "FINDINGS_NOT_FIXED", "Marked fixed, but found in this very tree: F1 (major)"],
  [reviewed("ab", FIXED), "a", "low", "FINDINGS_NOT_FIXED", "Marked fixed, but found in this very tree: F1 (major)"],
  [reviewed("ab", FIXED), "b", "low", "PASSED", "Reviewed in round 2 by codex"],
  [reviewed("a", RESIDUAL), "a", "low", "PASSED", "Reviewed in round 1 by codex; left as residual: F1 (major)"],
  [reviewed("abc"), "b", "low", "PASSED", "Reviewed in round 2 by codex"],
  [
    reviewed("abc", OPEN),
    "d",
    "low",
    "REVIEW_ROUNDS_SPENT",
    "All 3 rounds are used, and none saw the present tree; still open: F1 (major)",
  ],
])("case %$: the gate gives its reason", (state, fingerprint, risk, code, reason) => {
  expect(reviewVerdict(state, { fingerprint, risk })).toMatchObject({ passed: code === "PASSED", code, reason });
});

test("a recorded review counts, and is called self-reported", () => {
  const runs = [{ round: 1, fingerprint: "a", model: "opus", selfReported: true }];
  expect(reviewVerdict({ runs, findings: [] }, { fingerprint: "a", risk: "high" })).toEqual({
    passed: true,
    code: "PASSED",
    reason: "Reviewed in round 1 by opus (self-reported)",
  });
});

test("a pass names the earlier rounds that were self-reported or cut", () => {
  const runs = [
    { round: 1, fingerprint: "a", model: "opus", selfReported: true },
    { round: 2, fingerprint: "b", host: "pi", model: "kimi", filesCut: 2 },
    { round: 3, fingerprint: "c", host: "codex" },
  ];
  expect(reviewVerdict({ runs, findings: [] }, { fingerprint: "c", risk: "high" }).reason).toBe(
    "Reviewed in round 3 by codex, after round 1 by opus (self-reported) and round 2 by pi (kimi, 2 files cut from its diff)",
  );
});

test.each([
  ["ab", "c", "high", "b"],
  ["aab", "c", "critical", "a"],
  ["aab", "b", "critical", "a"],
  ["ab", "c", "critical", undefined],
])("after runs on %s, tree %s at %s risk is compared with %s", (trees, fingerprint, risk, settled) => {
  expect(lastSettled(reviewed(trees), { fingerprint, risk })?.fingerprint).toBe(settled);
});
