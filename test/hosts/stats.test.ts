import { expect, test } from "vitest";
import { openWorkspace } from "../../src/config/workspace.js";
import { sumTokens } from "../../src/hosts/tokens.js";
import { openAgent } from "../../src/launch/agent.js";
import { recordEvent } from "../../src/stats/log.js";
import { workflowStats } from "../../src/stats/workflow-stats.js";
import { realHost } from "../support/agent.js";
import { thoroughTest } from "../support/depth.js";
import { claude } from "../support/hosts/claude.js";
import { appServerClient, asFlags, codex, standInProfile } from "../support/hosts/codex.js";
import { runHost } from "../support/hosts/run-host.js";
import { inTurn, requestText } from "../support/hosts/scripts.js";
import { sandbox } from "../support/sandbox.js";
import { entered, tokens } from "../support/stats.js";

/** A model that reports other figures for each request, and keeps its own account of them by phase. */
function meter(box) {
  const served = {};
  let [phase, requests] = ["before", 0];
  return {
    served,
    async enter(next) {
      phase = next;
      expect(await recordEvent(openWorkspace(box.options), entered(next))).toEqual([]);
    },
    metered: (script) => (request) => {
      const used = tokens(++requests * 1000, requests * 100, requests * 10, requests + 1);
      served[phase] = [...(served[phase] ?? []), used];
      return { ...script(request), tokens: used };
    },
    async expectCounted(host) {
      const { phases, diagnostics } = await workflowStats(box.options);
      const { before, ...inPhases } = served;
      expect(phases.map(({ phase, tokensBySource }) => [phase, tokensBySource])).toEqual(
        Object.entries(inPhases).map(([phase, list]) => [phase, { [host]: sumTokens(list) }]),
      );
      expect(diagnostics).toEqual([]);
    },
  };
}

const BRIEF = "Count the files.";

test("Claude Code: replies of several blocks, a subagent and a fork are each counted once, in their phase", async () => {
  const box = sandbox();
  const { served, enter, metered, expectCounted } = meter(box);
  const run = (args, ...steps) =>
    claude.run({ ...box, env: {}, prompt: "Go on", trusted: true, args, script: metered(inTurn(steps)) });
  const call = { ...claude.shell("echo hi"), remark: "Looking." };

  await enter("debug");
  await run(
    [],
    call,
    { tool: "Agent", input: { description: "Count", prompt: BRIEF, run_in_background: false } },
    call,
  );
  await enter("implement");
  await run(["--continue", "--fork-session"], call);
  expect([served.debug.length, served.implement.length]).toEqual([5, 2]);
  await expectCounted("claude");
});

const runCodex = (box, script, args, talk = undefined) =>
  runHost("codex", { home: box.home, project: box.project, script }, (url) => ({
    args: [args[0], ...asFlags(standInProfile(url)), ...args.slice(1)],
    env: { MOCK_KEY: "dummy" },
    talk,
  }));

test("Codex: a resumed conversation, a subagent, a compaction and a fork are each counted once, in their phase", async () => {
  const box = sandbox();
  const { served, enter, metered, expectCounted } = meter(box);
  const exec = (script, ...args) => runCodex(box, metered(script), ["exec", "--json", ...args, "Go on"]);
  const namespace = "multi_agent_v1";
  const parent = inTurn(
    { tool: "tool_search", input: { query: "spawn_agent" } },
    { tool: "spawn_agent", namespace, input: { message: BRIEF, fork_context: true } },
    (request) => ({
      tool: "wait_agent",
      namespace,
      input: { targets: [/"agent_id":"([^"]+)"/.exec(requestText(request))[1]] },
    }),
  );
  const isChild = ({ body }) => JSON.stringify(body.input.filter(({ role }) => role === "user")).includes(BRIEF);

  const { stdout } = await exec(inTurn(codex.shell("echo hi")));
  const id = JSON.parse(stdout.split("\n")[0]).thread_id;
  await enter("debug");
  await exec((request) => (isChild(request) ? { text: "Three." } : parent(request)), "resume", id);
  await enter("implement");
  await exec(inTurn(), "-c", "model_auto_compact_token_limit=100", "fork", id);
  expect([served.debug.length, served.implement.length]).toEqual([5, 2]);
  await expectCounted("codex");
});

thoroughTest.each([
  ["a fork that copies its parent's lines", "legacy", (threadId) => ["thread/fork", { threadId }]],
  ["a rewind", "paginated", (threadId, beforeTurnId) => ["thread/revert", { threadId, beforeTurnId }]],
])("Codex: %s neither loses a request nor repeats one", async (_, historyMode, branch) => {
  const box = sandbox();
  const { enter, metered, expectCounted } = meter(box);
  async function talk({ stdin, stdout }) {
    const { call, say } = await appServerClient({ stdin, stdout });
    const { id } = (await call("thread/start", { cwd: box.project, historyMode })).thread;
    await enter("debug");
    await say(id);
    const turn = await say(id);
    await enter("implement");
    await say((await call(...branch(id, turn))).thread.id);
    stdin.end();
  }
  await runCodex(box, metered(inTurn()), ["app-server"], talk);
  await expectCounted("codex");
});

test.each([
  ["claude", { tool: "Glob", input: { pattern: "*" } }],
  ["codex", codex.shell("echo hi")],
])(
  "%s, asked as an agent, says what its whole run used, and leaves no transcript to count again",
  async (host, call) => {
    const box = sandbox();
    const { served, enter, metered } = meter(box);
    await realHost(box, host, metered(inTurn(call)));
    await enter("review");
    const reply = await openAgent(openWorkspace(box.options), { host }).ask({ prompt: "Review", access: "read" });
    expect(served.review).toHaveLength(2);
    expect(reply).toEqual({ text: "Done.", tokens: sumTokens(served.review) });
    expect((await workflowStats(box.options)).total.tokens).toBeNull();
  },
);
