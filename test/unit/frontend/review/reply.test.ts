import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readJudgement } from "../../../../src/frontend/review/reply.js";
import { DIMENSIONS } from "../../../../src/frontend/review/rubric.js";
import { CHECKOUT } from "../../../support/sandbox.js";
import { visualReply } from "../../../support/visual.js";

const CODE = "234579";
const reply = (scores, changes) => visualReply({ images: [] }, scores, { code: CODE, ...changes });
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

test("a note does not fail a review", () => {
  expect(readJudgement(reply({ typography: 5 }, { findings: [finding("note")] }), CODE)).toEqual({
    verdict: "pass",
    scores: JSON.parse(reply({ typography: 5 })).scores,
    findings: [{ severity: "note", dimension: "hierarchy", summary: "Two rivals." }],
  });
});

test.each([
  ["a weak score", reply({ hierarchy: 3 })],
  ["a weak score with only a note", reply({ hierarchy: 3 }, { findings: [finding("note")] })],
  ["a minor finding with no weak score", reply({}, { verdict: "fail", findings: [finding("minor")] })],
  ["one in a code fence", `\`\`\`json\n${reply({ resilience: 1 })}\n\`\`\``],
])("a failure that gives a reason stands: %s", (_, text) => {
  expect(readJudgement(text, CODE).verdict).toBe("fail");
});

test.each(DIMENSIONS)("a pass is refused with a 3 for %s, and without that score", (name) => {
  expect(() => readJudgement(reply({ [name]: 3 }, { verdict: "pass", findings: [] }), CODE)).toThrow(
    `passes with ${name} 3`,
  );
  expect(() => readJudgement(reply({ [name]: undefined }), CODE)).toThrow(`scores.${name}`);
});

test.each([
  [reply({}, { findings: [finding("minor")] }), "passes with 1 finding graver than a note"],
  [reply({ hierarchy: 2 }, { findings: [] }), "fails with no finding"],
  [reply({}, { verdict: "fail", findings: [finding("note")] }), "only notes"],
  ...[4.5, "4", 6, 0, null].map((score) => [reply({ hierarchy: score }), "scores.hierarchy"]),
  [reply({ delight: 5 }), "delight"],
  [reply({}, { caveat: "I saw little" }), "caveat"],
  [reply({}, { verdict: "PASS" }), "verdict"],
  [reply({}, { findings: Array(33).fill(finding("note")) }), "findings"],
  [reply().replace('"hierarchy":4', '"hierarchy":2,"hierarchy":4'), "hierarchy"],
  [`Looks fine. ${reply()}`, "not one JSON value"],
  [reply().slice(0, -1), "not one JSON value"],
])("an inconsistent or malformed reply is refused (%#)", (text, cause) => {
  expect(() => readJudgement(text, CODE)).toThrow(
    expect.objectContaining({ code: "AGENT_REPLY_INVALID", message: expect.stringContaining(cause) }),
  );
});

test.each(['{"code": null}', ...["234", "579", "579234", "", undefined].map((code) => reply({}, { code }))])(
  "a reply without the whole code is no review (%#)",
  (text) => expect(() => readJudgement(text, CODE)).toThrow(expect.objectContaining({ code: "AGENT_IMAGES_UNSEEN" })),
);
