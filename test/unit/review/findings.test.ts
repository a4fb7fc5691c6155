import { expect, test } from "vitest";
import { fileFindings, withDisposition } from "../../../src/workflow/review/findings.js";

const FOUND = { severity: "major", summary: "An empty cart throws.", path: "cart.js", line: 4 };
const known = (disposition) => ({ id: "F1", ...FOUND, disposition, reason: "Why", foundIn: ["a"] });

test.each([
  ["the same words", "open", "a", { summary: " an EMPTY cart throws" }, "F1 known open"],
  ["a line that an edit moved", "open", "b", { line: 9 }, "F1 known open"],
  ["another line of the same tree", "open", "a", { line: 9 }, "F2 new open"],
  ["another file", "open", "b", { path: "tax.js" }, "F2 new open"],
  ["another defect on a dismissed one's line", "dismissed", "a", { summary: "It overflows." }, "F2 new open"],
  ["a fixed one", "fixed", "b", {}, "F1 reopened open"],
  ["a fixed one, cited in other words", "fixed", "b", { summary: "Still throws.", repeats: "F1" }, "F1 reopened open"],
  ["a dismissed one, in the same words and tree", "dismissed", "a", {}, "F1 known dismissed"],
  ["a dismissed one, after an edit", "dismissed", "b", {}, "F1 reopened open"],
  ["a dismissed one that is disputed", "dismissed", "a", { summary: "No guard.", repeats: "F1" }, "F1 reopened open"],
  ["a residual one", "residual", "b", {}, "F1 known residual"],
  ["a residual one that is now worse", "residual", "b", { severity: "critical" }, "F1 reopened open"],
  ["a dismissed one's id, for another file", "dismissed", "b", { path: "tax.js", repeats: "F1" }, "F2 new open"],
  ["an id that does not exist", "open", "b", { summary: "It overflows.", repeats: "F7" }, "F2 new open"],
])("%s", (_, disposition, tree, change, expected) => {
  const { filed, findings } = fileFindings([known(disposition)], [{ ...FOUND, ...change }], tree);
  expect(filed.map((one) => `${one.id} ${one.outcome} ${one.disposition}`)).toEqual([expected]);
  expect(findings).toHaveLength(expected.includes("new") ? 2 : 1);
  expect(findings.at(-1).foundIn).toContain(tree);
});

test("a reopened finding loses its old reason, and keeps its worst severity", () => {
  const { findings } = fileFindings([known("fixed")], [{ ...FOUND, severity: "note", line: 7 }], "b");
  expect(findings).toEqual([{ id: "F1", ...FOUND, line: 7, disposition: "open", foundIn: ["a", "b"] }]);
});

test("one reply files a finding once, and cannot fold two defects into one id", () => {
  expect(fileFindings([], [FOUND, FOUND], "a").filed).toMatchObject([{ id: "F1", outcome: "new" }]);
  const both = ["Throws.", "Overflows."].map((summary) => ({ ...FOUND, summary, repeats: "F1" }));
  expect(fileFindings([known("fixed")], both, "b").findings).toMatchObject([
    { summary: FOUND.summary, restated: "Throws." },
    { summary: "Overflows." },
  ]);
});

test("a workflow holds 256 findings", () => {
  const reports = Array.from({ length: 256 }, (_, at) => ({ severity: "note", summary: `Number ${at}` }));
  const { findings } = fileFindings([], reports, "a");
  expect(fileFindings(findings, [reports[0]], "a").findings).toHaveLength(256);
  expect(() => fileFindings(findings, [FOUND], "a")).toThrow("at most 256 findings");
});

test("dismissing or leaving needs a reason, and fixing needs another tree", () => {
  const dispose = (disposition, tree, reason) => withDisposition(known("open"), { disposition, reason }, tree);
  expect(() => dispose("dismissed", "a")).toThrow("takes a reason");
  expect(() => dispose("residual", "b")).toThrow("takes a reason");
  expect(() => dispose("fixed", "a", "Honestly")).toThrow("F1 was found in this very tree");
  expect(dispose("fixed", "b")).toMatchObject({ disposition: "fixed", reason: undefined });
  expect(dispose("dismissed", "a", "Guarded")).toMatchObject({ disposition: "dismissed", reason: "Guarded" });
});
