import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readTree } from "../../support/tree.js";
import { bash, projectRunning, replying, specific } from "./project.js";

const shell = (command = "ls") => ({ tool_name: "run_shell_command", tool_input: { command, description: "d" } });
const shellResult = (text) => ({
  tool_response: { llmContent: `<untrusted_context>\nOutput: ${text}\nProcess Group PGID: 7\n</untrusted_context>` },
});
const pre = (fields) => specific({ hookEventName: "PreToolUse", ...fields });
const answer = async (hostId, event, code, hostEvent, payload) =>
  (await projectRunning(hostId, { event }, code).fire(hostEvent, payload)).reply;
const beforeTool = (code) =>
  Promise.all([
    answer("claude", "pre_tool_call", code, "PreToolUse", bash()),
    answer("codex", "pre_tool_call", code, "PreToolUse", bash()),
    answer("gemini", "pre_tool_call", code, "BeforeTool", shell()),
  ]);

test.each([
  ["permissionDecision", replying(specific({ permissionDecision: "deny", permissionDecisionReason: "no" }))],
  ["the older decision", replying({ decision: "block", reason: "no" })],
  ["exit code 2", 'console.error("no"); process.exitCode = 2;'],
  ["Pi's block", replying({ block: true, reason: "no" })],
  ["JSON with a BOM and CRLF", `process.stdout.write('\\uFEFF{\\r\\n"decision": "block", "reason": "no"}\\r\\n')`],
])("a denial by %s", async (_, code) => {
  const denied = pre({ permissionDecision: "deny", permissionDecisionReason: "no" });
  expect(await beforeTool(code)).toEqual([denied, denied, { decision: "deny", reason: "no" }]);
});

test.each([
  ["updatedInput", specific({ updatedInput: { command: "ls -a" } })],
  ["Pi's patchInput", { patchInput: { command: "ls -a" } }],
])("a rewrite by %s gets `allow` for Codex alone", async (_, reply) => {
  expect(await beforeTool(replying(reply))).toEqual([
    pre({ updatedInput: { command: "ls -a" } }),
    pre({ permissionDecision: "allow", updatedInput: { command: "ls -a" } }),
    specific({ hookEventName: "BeforeTool", tool_input: { command: "ls -a", description: "d" } }),
  ]);
});

test("a rewrite takes away a field that Claude Code knows, and keeps one that only the host knows", async () => {
  const call = { tool_name: "run_shell_command", tool_input: { command: "ls", is_background: true, dir_path: "a" } };
  const code = replying(specific({ updatedInput: { command: "ls" } }));
  expect(await answer("gemini", "pre_tool_call", code, "BeforeTool", call)).toEqual(
    specific({ hookEventName: "BeforeTool", tool_input: { command: "ls", dir_path: "a" } }),
  );
});

test("a body's own `allow` reaches Claude Code alone", async () => {
  expect(await beforeTool(replying(specific({ permissionDecision: "allow" })))).toEqual([
    pre({ permissionDecision: "allow" }),
    {},
    {},
  ]);
});

test("`ask` is a denial where nobody can be asked, even with a rewrite", async () => {
  const asked = { permissionDecision: "ask", permissionDecisionReason: "Sure?", updatedInput: { command: "x" } };
  const reason = expect.stringMatching(/^Sure\?\n.*approval/);
  expect(await beforeTool(replying(specific(asked)))).toEqual([
    pre(asked),
    pre({ permissionDecision: "deny", permissionDecisionReason: reason }),
    { decision: "deny", reason },
  ]);
});

test("a block after a tool adds its reason, and leaves the output", async () => {
  const code = replying({ decision: "block", reason: "Lint failed." });
  const added = (hookEventName) => specific({ hookEventName, additionalContext: "Lint failed." });
  expect(await answer("codex", "post_tool_call", code, "PostToolUse", { ...bash(), tool_response: "a" })).toEqual(
    added("PostToolUse"),
  );
  expect(await answer("gemini", "post_tool_call", code, "AfterTool", { ...shell(), ...shellResult("a") })).toEqual(
    added("AfterTool"),
  );
});

test.each([
  ["repeats the output first", "seen.content + '\\n\\nNote'", "Note"],
  ["repeats it last", "'Note\\n' + seen.content", "Note"],
  ["only repeats it", "seen.content", undefined],
  ["does not repeat it", "'okay, it is ok'", "okay, it is ok"],
])("a Pi body that %s adds only its own text", async (_, content, added) => {
  const payload = { ...bash(), tool_response: { stdout: "ok\n", stderr: "" } };
  const reply = await answer(
    "claude",
    "tool_result",
    `console.log(JSON.stringify({ content: ${content} }))`,
    "PostToolUse",
    payload,
  );
  expect(reply).toEqual(added ? specific({ hookEventName: "PostToolUse", additionalContext: added }) : {});
});

test("plain stdout is context only where Claude Code takes it so", async () => {
  const code = 'console.log("[main] is clean")';
  expect(await answer("gemini", "user_prompt_submit", code, "BeforeAgent", { prompt: "hi" })).toEqual(
    specific({ hookEventName: "BeforeAgent", additionalContext: "[main] is clean" }),
  );
  expect(await answer("codex", "post_tool_call", code, "PostToolUse", { ...bash(), tool_response: "" })).toEqual({});
});

describe("Claude Code", () => {
  test("gets what only it understands, unchanged", async () => {
    const reply = {
      suppressOutput: true,
      ...specific({ hookEventName: "PermissionRequest", decision: { behavior: "deny", interrupt: true } }),
    };
    expect(await answer("claude", "PermissionRequest", replying(reply), "PermissionRequest", bash())).toEqual(reply);
    const fired = (event, code) => projectRunning("claude", { event }, code).fire(event);
    expect(await fired("WorktreeCreate", 'console.log("trees/a")')).toMatchObject({ status: 0, stdout: "trees/a\n" });
    expect(await fired("TaskCompleted", 'console.error("no"); process.exitCode = 2')).toMatchObject({
      status: 2,
      stderr: "no\n",
    });
  });

  test("shares its hooks with Cursor, whose names the body never sees", async () => {
    const { fire, seen } = projectRunning("claude", { event: "pre_tool_call", matcher: "Bash" });
    await fire(
      "PreToolUse",
      { ...bash(), hook_event_name: "preToolUse", tool_name: "Shell" },
      { env: { CLAUDE_PROJECT_DIR: "" } },
    );
    expect(seen()).toMatchObject([{ hook_event_name: "PreToolUse", tool_name: "Bash" }]);
  });
});

describe("Codex", () => {
  test("a message to a subagent is no prompt", async () => {
    const { fire, seen } = projectRunning("codex", { event: "user_prompt_submit" });
    await fire("UserPromptSubmit", { prompt: "sub", agent_id: "a1" });
    await fire("UserPromptSubmit", { prompt: "main" });
    expect(seen()).toMatchObject([{ prompt: "main" }]);
  });

  test("a body is stopped before Codex kills the runner at a session's end", async () => {
    const { fire } = projectRunning("codex", { event: "session_end", command: "sleep 300" });
    expect((await fire("SessionEnd")).stderr).toContain("was stopped after 2.5 s");
  });

  test.each([
    [
      { behavior: "deny", message: "no" },
      { behavior: "deny", message: "no" },
    ],
    [{ behavior: "allow" }, { behavior: "allow" }],
    [{ behavior: "allow", updatedInput: { command: "ls -a" } }, undefined],
  ])("a permission request answered with %j gets %j", async (decision, expected) => {
    const reply = await answer(
      "codex",
      "PermissionRequest",
      replying(specific({ decision })),
      "PermissionRequest",
      bash(),
    );
    expect(reply.hookSpecificOutput?.decision).toEqual(expected);
  });
});

describe("Gemini", () => {
  test("gets context from before a tool with its result, once, and the body runs once", async () => {
    const { fire, home, seen } = projectRunning(
      "gemini",
      { event: "pre_tool_call" },
      replying(specific({ additionalContext: "Careful." })),
    );
    await fire("BeforeTool", shell());
    expect((await fire("AfterTool", { ...shell(), session_id: "other" })).reply).toEqual({});
    expect((await fire("AfterTool", shell())).reply).toEqual(
      specific({ hookEventName: "AfterTool", additionalContext: "Careful." }),
    );
    expect(readTree(home)).toEqual({ ".gemini/tmp/": "" });
    expect(seen()).toHaveLength(1);
  });

  test("an edit is shown and rewritten in both namings", async () => {
    const { fire, project, seen } = projectRunning(
      "gemini",
      { event: "pre_tool_call" },
      replying({ patchInput: { "edits.0.newText": "c" } }),
    );
    const tool_input = { file_path: "a.txt", instruction: "i", old_string: "a", new_string: "b", allow_multiple: true };
    const { reply } = await fire("BeforeTool", { tool_name: "replace", tool_input });
    const path = join(project, "a.txt");
    expect(seen()).toMatchObject([
      {
        tool_name: "Edit",
        tool_input: { file_path: path, replace_all: true },
        toolName: "edit",
        input: { path, edits: [{ oldText: "a", newText: "b" }] },
      },
    ]);
    expect(reply.hookSpecificOutput.tool_input).toEqual({ ...tool_input, new_string: "c" });
  });
});

test.each([
  ["session_start", "startup|resume", { source: "resume" }, 1],
  ["session_start", "startup|resume", { source: "clear" }, 0],
  ["Stop", "ignored", {}, 1],
  ["PreToolUse", "^B", bash(), 1],
  ["PreToolUse", "Bas|Edit", bash(), 0],
  ["PreToolUse", "Task", { tool_name: "spawn_agent" }, 1],
  ["PreToolUse", "mcp__db", { tool_name: "mcp__db__query" }, 0],
  ["PreToolUse", "mcp__my-db__[a-z]+", { tool_name: "mcp__my_db__query" }, 1],
  ["PreToolUse", "*", { tool_name: "constructor" }, 1],
])("on %s, the matcher %s with %j runs the body %i times", async (event, matcher, payload, times) => {
  const { fire, seen } = projectRunning("codex", { event, matcher });
  expect(await fire(event.replace("session_start", "SessionStart"), payload)).toMatchObject({
    stdout: "{}",
    stderr: "",
  });
  expect(seen()).toHaveLength(times);
});
