// The shapes of these lines are those that test/hosts/stats.test.ts gets from the real hosts.
import { join } from "node:path";
import { expect, test } from "vitest";
import { workflowStats } from "../../../src/stats/workflow-stats.js";
import { sandbox } from "../../support/sandbox.js";
import { entered, jsonLines, past, stopped, tokens } from "../../support/stats.js";
import { link, writeTree } from "../../support/tree.js";

/** In debug from minute 10 to 20, parked until 30, and in test until 40. */
function worked(box = sandbox({ project: { "src/": "" } })) {
  const at = past(box, [
    [10, entered("debug")],
    [20, stopped("parked")],
    [30, entered("test")],
    [40, stopped("completed")],
  ]);
  const reply = (minute, id, input_tokens, { cwd = box.options.cwd, output_tokens = 0 } = {}) => ({
    type: "assistant",
    timestamp: at(minute),
    cwd,
    message: { id, usage: { input_tokens, output_tokens } },
  });
  const codex = (minute, type, payload) => ({ timestamp: at(minute), type, payload });
  return {
    box,
    reply,
    codex,
    count: (minute, last, total) =>
      codex(minute, "event_msg", {
        type: "token_count",
        info: { last_token_usage: { input_tokens: last }, total_token_usage: { input_tokens: total } },
      }),
    claudeFile: (name) => `.claude/projects/${box.project.replace(/\W/g, "-")}/${name}.jsonl`,
    async byPhase(files) {
      const texts = Object.entries(files).map(([path, lines]) => [
        path,
        Array.isArray(lines) ? jsonLines(lines) : lines,
      ]);
      writeTree(box.home, Object.fromEntries(texts));
      const { phases } = await workflowStats(box.options);
      return Object.fromEntries(phases.map(({ phase, tokens }) => [phase, tokens]));
    },
  };
}

test("only requests within a phase's time count, and a phase with none is unknown", async () => {
  const { reply, claudeFile, byPhase } = worked();
  const lines = [reply(9, "a", 1), reply(10, "b", 20), reply(20, "c", 300), reply(35, "d", 0), reply(40, "e", 4000)];
  expect(await byPhase({ [claudeFile("one")]: lines })).toEqual({ debug: tokens(20), test: null });
});

test("a reply that is written as it comes counts once, in full, where it began", async () => {
  const { reply, claudeFile, byPhase } = worked();
  const [begun, ended] = [reply(19, "a", 7, { output_tokens: 1 }), reply(31, "a", 7, { output_tokens: 90 })];
  expect(await byPhase({ [claudeFile("fork")]: [ended], [claudeFile("one")]: [begun, ended, begun] })).toEqual({
    debug: tokens(7, 0, 0, 90),
    test: null,
  });
});

test("a request counts for the worktree that it was made in, wherever its conversation began", async () => {
  const main = sandbox({ project: { "src/a": "" } });
  main.git(main.project, "commit", "--allow-empty", "--message", "First");
  main.git(main.project, "worktree", "add", "trees/fix");
  const nested = join(main.project, "trees/fix");
  const beside = main.repository("project-two", {}).path;
  const [inMain, inNested] = [worked(main), worked({ ...main, options: { ...main.options, cwd: nested } })];
  const lines = [join(main.project, "src"), nested, beside].map((cwd, index) =>
    inMain.reply(15, cwd, 10 ** index, { cwd }),
  );
  expect((await inMain.byPhase({ [inMain.claudeFile("one")]: lines })).debug).toEqual(tokens(1));
  expect((await inNested.byPhase({})).debug).toEqual(tokens(10));
});

test("lines that are torn, or hold odd values, cost only themselves", async () => {
  const { reply, claudeFile, byPhase } = worked();
  const odd = [reply(11, "a", "9"), reply(11, "b", -9), { ...reply(11, "c", 9), timestamp: "soon" }, { usage: null }];
  const text = `${jsonLines([...odd, reply(12, "d", 5)])}{"message":{"usage":{"inp`;
  expect((await byPhase({ [claudeFile("one")]: text })).debug).toEqual(tokens(5));
});

test("a transcript that cannot be read is named, and the others count", async () => {
  const { box, reply, claudeFile, byPhase } = worked();
  await byPhase({ [claudeFile("loop")]: link("loop.jsonl"), [claudeFile("one")]: [reply(12, "a", 5)] });
  expect(await workflowStats(box.options)).toMatchObject({
    total: { tokens: tokens(5) },
    diagnostics: [{ code: "TRANSCRIPT_UNREADABLE", severity: "warning", path: join(box.home, claudeFile("loop")) }],
  });
});

test("Codex's running totals alone give each request once, in an archive too, and nothing from a fork's copies", async () => {
  const { box, codex, count, byPhase } = worked();
  const meta = (id, more) => codex(0, "session_meta", { id, cwd: box.project, ...more });
  const counts = [count(5, 1, 1), count(11, 1, 1), count(12, 20, 21), count(31, 20, 21), count(32, 300, 321)];
  expect(
    await byPhase({
      ".codex/sessions/2026/01/01/one.jsonl": [meta("one"), ...counts],
      ".codex/sessions/2026/01/01/fork.jsonl": [meta("fork", { forked_from_id: "one" }), meta("one"), ...counts],
      ".codex/archived_sessions/alike.jsonl": [meta("alike"), count(33, 1, 1)],
    }),
  ).toEqual({ debug: tokens(20), test: tokens(301) });
});

test("a Codex conversation that is resumed in another folder counts only while it is here", async () => {
  const { box, codex, count, byPhase } = worked();
  const lines = [
    codex(0, "session_meta", { id: "one", cwd: box.home }),
    count(11, 1, 1),
    codex(30, "turn_context", { cwd: box.project }),
    count(31, 20, 21),
  ];
  expect(await byPhase({ ".codex/sessions/one.jsonl": lines })).toEqual({ debug: null, test: tokens(20) });
});
