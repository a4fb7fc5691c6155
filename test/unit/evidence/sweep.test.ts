import { utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openWorkspace } from "../../../src/config/workspace.js";
import { recordEvent } from "../../../src/stats/log.js";
import { saveLog } from "../../../src/verify/store.js";
import { sandbox } from "../../support/sandbox.js";
import { entered } from "../../support/stats.js";
import { readTree, writeTree } from "../../support/tree.js";

test("other worktrees lose their long idle stats and check logs, and nothing else", async () => {
  const workspace = openWorkspace(sandbox().options);
  const worktrees = join(workspace.folders.state, "worktrees");
  const kept = {
    "gone/artifacts/artifacts.json": 999,
    "gone/verify/1.json": 999,
    "gone/workflows/active.json": 999,
    "resting/stats/events.jsonl": 89,
    "resting/verify/1.log": 29,
    stray: 999,
  };
  for (const [path, days] of Object.entries({ ...kept, "gone/stats/events.jsonl": 91, "gone/verify/1.log": 31 })) {
    writeTree(worktrees, { [path]: "x" });
    const then = new Date(Date.now() - days * 24 * 60 * 60_000);
    utimesSync(join(worktrees, path), then, then);
  }
  expect(await recordEvent(workspace, entered("plan"))).toEqual([]);
  saveLog(workspace, "Failed");
  const left = Object.entries(readTree(worktrees)).flatMap(([path, text]) => (text === "x" ? path : []));
  expect(left.sort()).toEqual(Object.keys(kept));
});
