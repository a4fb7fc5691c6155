import { expect, test } from "vitest";
import { ownHook } from "../../src/hosts/own-hook.js";
import { CHECKS_FILE, checksToml } from "../support/checks.js";
import { sweeps } from "../support/depth.js";
import { writeHooks } from "../support/hooks.js";
import { HOST_DRIVERS, requestText } from "../support/hosts.js";
import { hookedSandbox } from "../support/own-hook.js";
import { realReviewer, reviewReply } from "../support/review.js";
import { commandsIn } from "../support/workflow.js";
import { worktree } from "../support/worktree.js";

const TASK = "Fix the cent that is lost when an invoice is split";
const INTENT = "# Intent\n\nAC1: the shares of an invoice add up to its total.\n";
const PLAN = "# Plan\n\n1. In split.mjs, give the remainder to the first shares.\n";

const source = (...lines) => `export function split(cents, parts) {\n  ${lines.join("\n  ")}\n}\n`;
const SHARE = "const share = Math.floor(cents / parts);";
const SHARES = "return Array.from({ length: parts }, (_, at) => share + (at < rest ? 1 : 0));";
const REST = "const rest = cents - share * parts;";
const SPLIT = {
  buggy: source(SHARE, "return Array(parts).fill(share);"),
  stillWrong: source("return Array(parts).fill(Math.round(cents / parts));"),
  fixed: source(SHARE, "const rest = cents % parts;", SHARES),
  forCredits: source(SHARE, REST, SHARES),
  forNoParts: source('if (parts < 1) throw new RangeError("No parts");', SHARE, REST, SHARES),
  forFractions: source('if (parts < 1 || parts % 1) throw new RangeError("Bad parts");', SHARE, REST, SHARES),
};
const TEST = `import assert from "node:assert/strict";
import { split } from "./split.mjs";

assert.deepEqual(split(90, 3), [30, 30, 30]);
`;

const finding = (severity, summary) => reviewReply({ severity, summary, path: "split.mjs", line: 3 });

test("a bugfix goes from start to finish, and each shortcut on the way is refused", async () => {
  const box = worktree({
    [CHECKS_FILE]: checksToml({ unit: "node split.test.mjs" }),
    "split.mjs": SPLIT.buggy,
    "split.test.mjs": TEST,
  });
  // What the model says in each review. Before the first, it tries to write a file.
  const reviewer = await realReviewer(box, "claude", [
    `Looks good to me! ${reviewReply()}`,
    reviewReply(...Array(20).fill("Wordy. ".repeat(500))),
    finding("major", "A credit of 100 in 3 parts adds up to 102."),
    finding("major", "With no parts, the whole total is lost."),
    finding("minor", "With 2.5 parts, the shares do not add up."),
  ]);
  box.commit();
  box.run("switch", "--quiet", "--create", "lost-cent");

  const { kitbag, refused, stepAfter } = commandsIn(box);
  const REVIEW = "workflow review run --host claude";

  // An invoice is money, so the risk is high and every step applies.
  await kitbag("trust --yes");
  const { workflow } = await kitbag("workflow start", TASK);
  expect(workflow).toMatchObject({ kind: "bugfix", classification: { risk: "high" }, step: "intent" });
  const [intent, plan] = ["intent", "plan"].map((name) => `.kitbag/work/${workflow.id}/${name}.md`);
  box.write({ [intent]: INTENT });
  expect(await stepAfter("workflow approve")).toBe("debug");

  expect(await kitbag("workflow context")).toMatchObject({
    skills: [{ qualifiedId: "@builtin/systematic-debugging" }],
    text: expect.stringContaining("## Method"),
  });
  box.write({ "split.test.mjs": `${TEST}assert.deepEqual(split(100, 3), [34, 33, 33]);\n` });
  expect(await stepAfter("workflow advance")).toBe("plan");
  box.write({ [plan]: PLAN });
  expect(await stepAfter("workflow approve")).toBe("implement");

  // An edited approved plan, until it is approved again.
  box.write({ "split.mjs": SPLIT.stillWrong, [plan]: `${PLAN}2. Keep the order of the shares.\n` });
  await refused("workflow advance", { APPROVAL_STALE: `${plan} was edited after its approval` });
  expect(await stepAfter("workflow approve")).toBe("implement");
  expect(await stepAfter("workflow advance")).toBe("test");

  // Failing checks.
  await refused("verify", { CHECKS_FAILED: "unit exited with 1" });
  await refused("workflow advance", { CHECKS_FAILED: "Failed on this tree: unit" });
  box.write({ "split.mjs": SPLIT.fixed });
  await kitbag("verify");

  // An edit after a pass, until it is taken back.
  box.write({ "split.mjs": `// Only a comment.\n${SPLIT.fixed}` });
  await refused("workflow advance", { EVIDENCE_STALE: "changed since the checks passed: split.mjs" });
  box.write({ "split.mjs": SPLIT.fixed });
  expect(await stepAfter("workflow advance")).toBe("simplify");
  expect(await stepAfter("workflow advance")).toBe("review");

  // A malformed review and an oversized one. Neither opens the gate or uses a round.
  await refused(REVIEW, { AGENT_REPLY_INVALID: "not one JSON value" });
  await refused(REVIEW, { AGENT_REPLY_TOO_LARGE: "over the limit of 64 KiB" });
  await refused("workflow advance", { REVIEW_MISSING: "has not been reviewed" });

  // An open finding.
  expect(await kitbag(REVIEW)).toMatchObject({ run: { round: 1, host: "claude", selfReported: false } });
  const given = requestText(reviewer.requests.at(-1));
  for (const part of [TASK, "AC1: the shares", "2. Keep the order", "+  const rest = cents % parts;"])
    expect(given).toContain(part);
  await refused("workflow advance", { FINDINGS_OPEN: "1 open finding: F1 (major)" });

  box.write({ "split.mjs": SPLIT.forCredits });
  // The checks come first, since a round on a tree that fails them would be lost.
  const disposed = await box.kitbag("workflow", "review", "dispose", "F1", "--as", "fixed");
  expect(disposed).toMatchObject({ status: 0, stdout: expect.stringMatching(/\nNext: kitbag verify\n$/) });
  expect(await kitbag(REVIEW)).toMatchObject({ run: { round: 2 } });
  box.write({ "split.mjs": SPLIT.forNoParts });
  await kitbag("workflow review dispose F2 --as fixed");
  expect(await kitbag(REVIEW)).toMatchObject({ run: { round: 3 } });

  // A fourth round, for which no model is asked. What the third saw can still pass.
  const asked = reviewer.requests.length;
  box.write({ "split.mjs": SPLIT.forFractions });
  await refused(REVIEW, { REVIEW_ROUNDS_SPENT: "still open: F3 (minor)" });
  expect(reviewer.requests).toHaveLength(asked);
  box.write({ "split.mjs": SPLIT.forNoParts });
  await kitbag("workflow review dispose F3 --as residual --reason", "Callers count people.");

  await kitbag("verify");
  expect(await stepAfter("workflow advance")).toBe("verify");
  expect(await stepAfter("workflow advance")).toBe("deploy");
  box.commit();
  expect(await kitbag("workflow advance")).toMatchObject({ workflow: { state: "completed" } });

  // The first review tried to write, and failed. As a control, the host started plainly writes and runs the hook.
  expect(requestText(reviewer.requests[1])).toContain("No such tool available: Write");
  expect({ wroteFile: reviewer.wroteFile(), hooksRan: reviewer.hooksRan() }).toEqual({
    wroteFile: false,
    hooksRan: false,
  });
  await reviewer.startPlainly();
  expect({ wroteFile: reviewer.wroteFile(), hooksRan: reviewer.hooksRan() }).toEqual({
    wroteFile: true,
    hooksRan: true,
  });
});

test.for(HOST_DRIVERS.filter(sweeps))("$name hears of the active workflow at the start", async (host) => {
  const box = hookedSandbox();
  writeHooks(host.id, [ownHook()], { ...box, scope: "project" });
  const started = await box.kitbag("workflow", "start", "Fix the total of an empty cart", "--json");
  const { requests } = await host.run({
    home: box.home,
    project: box.project,
    path: [box.bin],
    prompt: "Carry on.",
    trusted: true,
    script: () => ({ text: "Done." }),
  });
  const heard = requests.map(requestText).find((text) => text.includes("Carry on."));
  expect(heard).toContain(`kitbag workflow ${JSON.parse(started.stdout).workflow.id} is active`);
  expect(heard).toContain("Fix the total of an empty cart");
  expect(heard).toContain("kitbag load");
});
