import { expect, test } from "vitest";
import { standingOf } from "../../../../src/frontend/review/standing.js";
import { subjectOf } from "../../../../src/frontend/review/subject.js";

const subject = (tree, look, { problems = [], brief } = {}) =>
  subjectOf(
    { fingerprint: tree, screenshots: [{ route: "/", viewport: { width: 390 }, top: 0, hash: look }], problems },
    brief && { text: brief },
  );
const stored = (verdict, subject, round) => ({ review: { verdict, round, workflow: round && "w" }, subject });
const unlabelled = (...elements) => ({ problems: [{ kind: "axe", rule: "label", route: "/", elements }] });

test.each([
  ["the same tree", subject("a", "x"), "failed"],
  ["the same tree, rendered differently", subject("a", "y"), "failed"],
  ["the same tree with another brief", subject("a", "x", { brief: "Be kind" }), "failed"],
  ["an edit that shows nothing", subject("b", "x", unlabelled("#p", "#q")), "failed"],
  ["such an edit and another brief", subject("b", "x", { ...unlabelled("#p", "#q"), brief: "Be kind" }), "failed"],
  ["an edit that only renames a faulty element", subject("b", "x", unlabelled("#p", "#r")), "failed"],
  ["an edit that only adds a problem", subject("b", "x", unlabelled("#p", "#q", "#r")), "failed"],
  ["an edit that mends a measured problem", subject("b", "x", unlabelled("#p")), "open"],
  ["an edit that shows", subject("b", "y", unlabelled("#p", "#q")), "open"],
])("after a failure, %s", (_, present, expected) => {
  expect(standingOf([stored("fail", subject("a", "x", unlabelled("#p", "#q")))], present).is).toBe(expected);
});

test.each([
  ["the same tree", subject("a", "x", { brief: "One\nTwo" }), "passed"],
  ["the brief saved by another editor", subject("a", "x", { brief: "\uFEFFOne \r\nTwo\r\n" }), "passed"],
  ["an edit that shows nothing", subject("b", "x", { brief: "One\nTwo" }), "carries"],
  ["an edit that adds a measured problem", subject("b", "x", { brief: "One\nTwo", ...unlabelled("#p") }), "open"],
  ["other screenshots of the same tree", subject("a", "y", { brief: "One\nTwo" }), "open"],
  ["another brief", subject("a", "x", { brief: "Three" }), "open"],
  ["no brief", subject("a", "x"), "open"],
])("after a pass, %s", (_, present, expected) => {
  expect(standingOf([stored("pass", subject("a", "x", { brief: "One\nTwo" }))], present).is).toBe(expected);
});

test("of two reviews at once, the failure counts, whichever ends first", () => {
  const both = [stored("pass", subject("a", "x")), stored("fail", subject("a", "x"))];
  expect([both, both.toReversed()].map((reviews) => standingOf(reviews, subject("a", "x")).is)).toEqual([
    "failed",
    "failed",
  ]);
});

test("after the third round only what passed can be reviewed again, and only that workflow is bound", () => {
  const reviews = [
    stored("fail", subject("a", "x"), 1),
    stored("fail", subject("b", "y"), 2),
    stored("pass", subject("c", "z"), 3),
  ];
  expect(standingOf(reviews.slice(0, 2), subject("c", "z"), "w")).toEqual({ is: "open", round: 3 });
  expect(standingOf(reviews, subject("d", "new"), "w")).toEqual({ is: "spent" });
  expect(standingOf(reviews, subject("d", "z"), "w").is).toBe("carries");
  expect(standingOf(reviews, subject("d", "z", { brief: "Corrected" }), "w")).toEqual({ is: "open", round: 3 });
  expect(standingOf(reviews, subject("d", "new"), "other")).toEqual({ is: "open", round: 1 });
  expect(standingOf(reviews, subject("d", "new"))).toEqual({ is: "open" });
});
