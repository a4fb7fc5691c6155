import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { isRunning } from "../../src/base/lock.js";
import { visualEvidence } from "../../src/frontend/review/evidence.js";
import { fakeHost, hang } from "../support/agent.js";
import { storeRender, visualReply } from "../support/visual.js";
import { worktree } from "../support/worktree.js";

test("a failed review prints its scores and findings, and exits 1, also outside git", async () => {
  const box = worktree({ "index.html": "<p>Hello</p>" });
  rmSync(join(box.project, ".git"), { recursive: true });
  const findings = [
    { severity: "minor", dimension: "hierarchy", route: "/", width: 390, summary: "Two\nrivals.\u001b[2J" },
    "The total is cut off.",
  ];
  await fakeHost(box, () => visualReply({ hierarchy: 3 }, { findings }), "codex");
  await storeRender(box);

  const { status, stdout, stderr } = await box.kitbag("frontend", "review", "--host", "codex");
  expect(status).toBe(1);
  expect(stdout).toContain("Visual review of / by codex, with no brief.\n");
  expect(stdout).toContain("  4  user-journey\n  3  hierarchy\n");
  expect(stdout).toContain("minor  hierarchy  / at 390 px\n  Two rivals.\\u001b[2J\n");
  expect(stdout).toContain("\nfinding\n  The total is cut off.\n");
  expect(stderr).toContain("The visual review failed: hierarchy 3");
});

test("Ctrl-C ends the host, and leaves no review", async () => {
  const box = worktree({ "index.html": "<p>Hello</p>" });
  let kitbag = null;
  const { calls } = await fakeHost(box, () => {
    kitbag.kill("SIGINT");
    return hang();
  });
  await storeRender(box);

  const { stderr } = await box.kitbag("frontend", "review", { started: (child) => (kitbag = child) });
  expect(stderr).toContain("was stopped before it replied");
  expect([kitbag.signalCode, isRunning(calls[0].pid)]).toEqual(["SIGINT", false]);
  expect(await visualEvidence(box.place)).toMatchObject({ status: "missing" });
});
