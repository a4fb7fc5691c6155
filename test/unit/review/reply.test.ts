import { expect, test } from "vitest";
import { readStrictReply } from "../../../src/launch/strict-reply.js";
import { REPLY } from "../../../src/workflow/review/prompt.js";

const withOne = (change) => ({ findings: [{ severity: "major", summary: "It throws", ...change }] });

test.each([
  [{}, "findings: Invalid input"],
  [{ findings: [], approved: true }, 'Unrecognized key: "approved"'],
  [withOne({ disposition: "dismissed" }), 'findings.0: Unrecognized key: "disposition"'],
  [withOne({ severity: "high" }), "findings.0.severity"],
  [withOne({ summary: " " }), "findings.0.summary: it is blank"],
  [withOne({ summary: "x".repeat(4097) }), "findings.0.summary: Too big"],
  [withOne({ line: 0 }), "findings.0.line"],
  [{ findings: Array(65).fill(withOne().findings[0]) }, "findings: Too big"],
])("reply %$ is refused with its reason", (reply, reason) => {
  expect(() => readStrictReply(JSON.stringify(reply), REPLY)).toThrow(reason);
});
