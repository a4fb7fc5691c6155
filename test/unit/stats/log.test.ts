import { appendFileSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { openWorkspace } from "../../../src/config/workspace.js";
import { KEPT, readEvents, recordEvent } from "../../../src/stats/log.js";
import { clearWorkflowStats, workflowStats } from "../../../src/stats/workflow-stats.js";
import { codes, sandbox } from "../../support/sandbox.js";
import { A, entered, jsonLines, logOf, past, stopped } from "../../support/stats.js";

const checks = (durationMs) => ({ type: "checks", passed: true, durationMs });
const record = (box, event) => recordEvent(openWorkspace(box.options), event);
const read = (box) => readEvents(openWorkspace(box.options));
const eventsOf = (box) => read(box).records.map(({ event }) => event);

test("an event is one private, versioned line, without any key that its type lacks", async () => {
  const box = sandbox();
  expect(await record(box, { ...entered("plan"), task: "Rotate the keys" })).toEqual([]);
  expect(JSON.parse(readFileSync(logOf(box), "utf8"))).toEqual({
    format: 1,
    time: expect.closeTo(Date.now(), -6),
    event: entered("plan"),
  });
  expect(statSync(logOf(box)).mode & 0o777).toBe(0o600);
});

test("text in the place of a phase or an id is not recorded, and the warning does not repeat it", async () => {
  const box = sandbox();
  const warnings = [...(await record(box, entered("our-step"))), ...(await record(box, entered("plan", "our-id")))];
  expect(codes(warnings)).toEqual(["STATS_NOT_RECORDED", "STATS_NOT_RECORDED"]);
  expect(JSON.stringify(warnings)).not.toMatch(/our-(step|id)/);
  expect(eventsOf(box)).toEqual([]);
});

test("a log that cannot be written is a warning that names it", async () => {
  const box = sandbox();
  mkdirSync(logOf(box));
  expect(await record(box, checks(1))).toMatchObject([
    { code: "STATS_NOT_RECORDED", severity: "warning", path: logOf(box), hint: "Move it away." },
  ]);
});

test("a torn last line costs only itself, and is named", async () => {
  const box = sandbox();
  await record(box, checks(1));
  appendFileSync(logOf(box), '{"format":1,"ti');
  await record(box, checks(2));
  expect(eventsOf(box)).toEqual([checks(1), checks(2)]);
  expect(read(box).diagnostics).toMatchObject([{ code: "STATS_INVALID", path: logOf(box), line: 2 }]);
});

test("a newer kitbag's event is kept, is an error to read, and can be cleared", async () => {
  const box = sandbox();
  writeFileSync(logOf(box), jsonLines([{ format: 2, time: Date.now() }]));
  expect(await record(box, checks(1))).toEqual([]);
  await expect(workflowStats(box.options)).rejects.toMatchObject({ code: "STATS_NEWER", path: logOf(box), line: 1 });
  await clearWorkflowStats(box.options);
  expect(read(box)).toEqual({ records: [], diagnostics: [] });
});

test("a full log loses its oldest events, and none of those that arrive together", async () => {
  const box = sandbox();
  past(
    box,
    Array.from({ length: KEPT.events }, (_, index) => [0, checks(index)]),
  );
  const added = Array.from({ length: 8 }, (_, index) => KEPT.events + index);
  expect((await Promise.all(added.map((number) => record(box, checks(number))))).flat()).toEqual([]);
  const kept = eventsOf(box).map(({ durationMs }) => durationMs);
  expect(kept.sort((a, b) => a - b)).toEqual(Array.from({ length: KEPT.events }, (_, index) => index + 8));
});

test("an old event is not read, and leaves the file with the next one", async () => {
  const box = sandbox();
  const minutesIn = (days) => days * 24 * 60;
  past(box, [
    [-minutesIn(KEPT.days), checks(1)],
    [-minutesIn(KEPT.days - 2), checks(2)],
  ]);
  expect(eventsOf(box)).toEqual([checks(2)]);
  await record(box, checks(3));
  expect(readFileSync(logOf(box), "utf8").match(/(?<=durationMs":)\d/g)).toEqual(["2", "3"]);
});

test("whatever fills the file, it comes back within its size", async () => {
  const box = sandbox();
  writeFileSync(logOf(box), `${"x".repeat(KEPT.bytes / 4)}\n`.repeat(5));
  await record(box, checks(1));
  expect(statSync(logOf(box)).size).toBeLessThanOrEqual(KEPT.bytes);
  expect(eventsOf(box)).toEqual([checks(1)]);
});

test("worktrees keep their stats apart, also when one is cleared", async () => {
  const box = sandbox();
  box.git(box.project, "commit", "--allow-empty", "--message", "First");
  box.git(box.project, "worktree", "add", "../other");
  const other = { options: { ...box.options, cwd: `${box.root}/other` } };
  await record(box, checks(1));
  await record(other, checks(2));
  await clearWorkflowStats(other.options);
  expect([eventsOf(box), eventsOf(other)]).toEqual([[checks(1)], []]);
});

test("clearing starts the clock of the step under way again, and of no other", async () => {
  const box = sandbox();
  past(box, [
    [0, entered("plan")],
    [5, entered("implement")],
  ]);
  await clearWorkflowStats(box.options);
  expect(read(box).records).toMatchObject([{ time: expect.closeTo(Date.now(), -6), event: entered("implement", A) }]);
  await record(box, stopped("parked"));
  await clearWorkflowStats(box.options);
  expect(eventsOf(box)).toEqual([]);
});
