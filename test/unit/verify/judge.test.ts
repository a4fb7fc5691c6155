import { expect, test } from "vitest";
import { judgeRuns } from "../../../src/verify/judge.js";

/** `final a b!` is a final run in which a passed and b failed. A last word in brackets is the run's status. */
function run(text) {
  const [, words, status] = /^(.*?)(?: \((.*)\))?$/.exec(text);
  const [scope, ...ids] = words.split(" ");
  const checks = ids.map((id) => ({ id: id[0], status: id.endsWith("!") ? "failed" : "passed" }));
  return { touched: "", report: { scope, checks, status: status ?? (text.includes("!") ? "failed" : "passed") } };
}

test.each([
  [["final a b"], "passed", "passed"],
  [["changed a"], "partial", "passed"],
  [["named a b"], "partial", "partial"],
  [["final a b (interrupted)"], "interrupted", "interrupted"],
  [["final a b (tree-changed)"], "tree-changed", "tree-changed"],
  [["final a b", "changed a", "named a", "final a (interrupted)"], "passed", "passed"],
  [["final a b", "named b!"], "failed", "failed"],
  [["final a b", "final a! (interrupted)"], "failed", "failed"],
  [["final a b", "named b!", "named b"], "failed", "failed"],
  [["final a b!", "changed a"], "failed", "failed"],
  [["final a! b!", "named a!", "changed a"], "failed", "failed"],
  [["final a b", "changed a!", "changed a"], "partial", "passed"],
  [["changed c!", "final a b"], "passed", "passed"],
])("after %j on one tree, the verify gate finds %s and the test gate %s", (texts, final, changed) => {
  const verdicts = ["final", "changed"].map((need) => judgeRuns(texts.map(run), need));
  expect(verdicts).toMatchObject([final, changed].map((status) => ({ status, passed: status === "passed" })));
});
