import { expect, test } from "vitest";
import { warning } from "../../../src/base/diagnostics.js";
import { createTerminal } from "../../../src/cli/terminal.js";

function reported(diagnostics, columns) {
  let text = "";
  const stream = { isTTY: columns !== undefined, columns, write: (more) => (text += more) };
  createTerminal("/work", { NO_COLOR: "1" }, { stdout: stream, stderr: stream }).report(diagnostics);
  return text.split("\n").slice(0, -1);
}

const PATH = "/home/someone/.claude/skills/dangling";
const DANGLING = warning("LINK", "The link leads nowhere, so no host lists this skill", {
  path: PATH,
  hint: "Mend it, or run `kitbag prepare --global claude --force` again.",
});

test("on a terminal a diagnostic breaks between words, and keeps a path or a command whole", () => {
  expect(reported([DANGLING], 30)).toEqual([
    `warning: ${PATH}:`,
    "  The link leads nowhere, so",
    "  no host lists this skill",
    "  Mend it, or run",
    "  `kitbag prepare --global claude --force`",
    "  again.",
  ]);
});

test("in a pipe a diagnostic and its hint are one line each, and only a repeat is skipped", () => {
  expect(reported([DANGLING, { ...DANGLING }, { ...DANGLING, hint: "Delete it." }])).toEqual([
    `warning: ${PATH}: ${DANGLING.message}`,
    `  ${DANGLING.hint}`,
    `warning: ${PATH}: ${DANGLING.message}`,
    "  Delete it.",
  ]);
});
