import { expect, test, vi } from "vitest";
import { listFindings } from "../../src/workflow/review/manage.js";
import { fakeHost, hang } from "../support/agent.js";
import { thoroughTest } from "../support/depth.js";
import { reviewReply, underReview } from "../support/review.js";

test("a finding blocks until it is fixed and reviewed again, and a model's text stays plain", async () => {
  const box = await underReview();
  const review = (...args) => box.kitbag("workflow", "review", ...args);
  await fakeHost(box, [
    reviewReply({ severity: "major", summary: "\x1b[2JThrows\nNext: rm", path: "a\nb.js", line: 1 }),
  ]);
  expect(await review("run")).toMatchObject({
    status: 0,
    stdout: `Round 1 of 3, by claude: 1 finding.

F1  major  open  a\\nb.js:1
  \\u001b[2JThrows Next: rm

1 open finding: F1 (major).
Fix it, then: kitbag workflow review dispose F1 --as fixed
Or else:      kitbag workflow review dispose F1 --as dismissed|residual --reason "<why>"
`,
  });
  box.write({ "cart.js": "three\n" });
  expect((await review("dispose", "F1", "--as", "fixed")).stdout).toContain("Next: kitbag workflow review run");
  await review("add", "--severity", "note", "--summary", "No test");
  await review("record", "--model", "opus", "--finding", "F2");
  await review("dispose", "F2", "--as", "residual", "--reason", "Covered by hand");
  expect((await review("list")).stdout).toMatch(
    /Round 2 of 3, by opus \(self-reported\).*Reason: Covered by hand.*left as residual: F2 \(note\)/s,
  );
});

thoroughTest("Ctrl-C ends the host, and uses up no round", async () => {
  const box = await underReview();
  const started = vi.fn();
  const { calls } = await fakeHost(box, () => started.mock.lastCall[0].kill("SIGINT") && hang());
  expect(await box.kitbag("workflow", "review", "run", { started })).toMatchObject({ signal: "SIGINT" });
  expect(() => process.kill(calls[0].pid, 0)).toThrow("ESRCH");
  expect(await listFindings(box.options)).toMatchObject({ runs: [], roundsLeft: 3 });
});
