import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readJudgement } from "../../../../src/frontend/review/reply.js";
import { DIMENSIONS } from "../../../../src/frontend/review/rubric.js";
import { CHECKOUT } from "../../../support/sandbox.js";
import { visualReply as reply } from "../../../support/visual.js";

const finding = (severity) => ({
  severity,
  dimension: "hierarchy",
  route: null,
  width: null,
  summary: " Two rivals. ",
});

test("the 13 scores are those that the skill names", () => {
  const skill = readFileSync(join(CHECKOUT, "skills/frontend-review/SKILL.md"), "utf8");
  expect(DIMENSIONS).toHaveLength(13);
  expect(skill).toContain(DIMENSIONS.join(", "));
});

test("a reply may be a verdict, a rubric and findings in plain text", () => {
  const rubric = Object.fromEntries(DIMENSIONS.map((name) => [name, 4]));
  const read = (verdict, findings) => readJudgement(JSON.stringify({ verdict, rubric, findings }));
  expect(read("pass", [])).toEqual({ verdict: "pass", scores: rubric, findings: [] });
  expect(read("fail", ["Two rivals."])).toEqual({
    verdict: "fail",
    scores: rubric,
    findings: [{ summary: "Two rivals." }],
  });
});

test("a note does not fail a review", () => {
  expect(readJudgement(reply({ typography: 5 }, { findings: [finding("note")] }))).toEqual({
    verdict: "pass",
    scores: JSON.parse(reply({ typography: 5 })).rubric,
    findings: [{ severity: "note", dimension: "hierarchy", summary: "Two rivals." }],
  });
});

test.each([
  ["a weak score", reply({ hierarchy: 3 })],
  ["a weak score with only a note", reply({ hierarchy: 3 }, { findings: [finding("note")] })],
  ["a minor finding with no weak score", reply({}, { verdict: "fail", findings: [finding("minor")] })],
  ["one in a code fence", `\`\`\`json\n${reply({ resilience: 1 })}\n\`\`\``],
])("a failure that gives a reason stands: %s", (_, text) => {
  expect(readJudgement(text).verdict).toBe("fail");
});

test.each(DIMENSIONS)("a pass is refused with a 3 for %s, and without that score", (name) => {
  expect(() => readJudgement(reply({ [name]: 3 }, { verdict: "pass", findings: [] }))).toThrow(`passes with ${name} 3`);
  expect(() => readJudgement(reply({ [name]: undefined }))).toThrow(`rubric.${name}`);
});

test.each([
  [reply({}, { findings: [finding("minor")] }), "passes with 1 finding not marked as a note"],
  [reply({}, { findings: ["Two rivals."] }), "passes with 1 finding"],
  [reply({ hierarchy: 3 }, { findings: [" "] }), "findings.0"],
  ["I cannot see the images.", "It reads: I cannot see the images."],
  [reply({ hierarchy: 2 }, { findings: [] }), "fails with no finding"],
  [reply({}, { verdict: "fail", findings: [finding("note")] }), "only notes"],
  ...[4.5, "4", 6, 0, null].map((score) => [reply({ hierarchy: score }), "rubric.hierarchy"]),
  [reply({ delight: 5 }), "delight"],
  [reply({}, { caveat: "I saw little" }), "caveat"],
  [reply({}, { verdict: "PASS" }), "verdict"],
  [reply({}, { findings: Array(33).fill(finding("note")) }), "findings"],
  [reply().replace('"hierarchy":4', '"hierarchy":2,"hierarchy":4'), "hierarchy"],
  [`Looks fine. ${reply()}`, "not one JSON value"],
  [reply().slice(0, -1), "not one JSON value"],
])("an inconsistent or malformed reply is refused (%#)", (text, cause) => {
  expect(() => readJudgement(text)).toThrow(
    expect.objectContaining({ code: "AGENT_REPLY_INVALID", message: expect.stringContaining(cause) }),
  );
});
