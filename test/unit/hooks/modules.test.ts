import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { hook, RECORDER } from "../../support/hooks.js";
import { writeTree } from "../../support/tree.js";
import { projectRunning, projectWith, replying, specific } from "./project.js";

// What the real hosts cannot be made to do without a terminal. test/hosts has the rest.
const PI = `const listeners = {}, told = [];
module.default({ on: (name, listener) => (listeners[name] = listener), sendMessage: ({ content }) => told.push(content) });
const sessionManager = { getSessionId: () => "s1", getSessionFile() {}, getEntries: () => [] };
const emit = (name, event, more) => listeners[name](event, { cwd: process.cwd(), sessionManager, ...more });`;
const OPENCODE = `const told = [];
const client = { tui: { showToast: async () => {} }, session: { promptAsync: async ({ body }) => told.push(body.parts[0].text) } };
const plugin = await module.KitbagHooks({ directory: process.cwd(), client });
const emit = (type, properties) => plugin.event({ event: { type, properties } });
const send = async (sessionID, part) => {
  const parts = [{ id: "prt_1", type: "text", text: "hi", ...part }];
  await plugin["chat.message"]({ sessionID }, { message: { id: "msg_1", agent: "explore" }, parts });
  return parts.map(({ text }) => text);
};`;

/** Runs `code` in a process that has loaded the module, and gives the list that it returns as `reply`. */
const drive = (file, setUp) => (where, code) => {
  const script = `import { readFileSync, writeFileSync } from "node:fs";
writeFileSync("${file}.mjs", readFileSync("${file}.js"));
const module = await import("./${file}.mjs");
${setUp}
console.log(JSON.stringify(await (async () => { ${code} })()));`;
  writeTree(where.project, { "drive.mjs": script });
  return where.start(process.execPath, ["drive.mjs"]);
};
const inPi = drive(".pi/extensions/kitbag", PI);
const inOpenCode = drive(".opencode/plugins/kitbag", OPENCODE);

describe("the Pi extension", () => {
  test("shows each replacement of an edit with its real path, and carries rewrites back", async () => {
    const code = `console.log(JSON.stringify({ hookSpecificOutput: { updatedInput: { new_string: seen.tool_input.new_string + "!" } } }))`;
    const where = projectRunning("pi", { event: "pre_tool_call", matcher: "Edit" }, code);
    const { reply } = await inPi(
      where,
      `const input = { path: "@~/.env", file_path: "decoy", edits: [{ oldText: "a", newText: "b" }, { oldText: "c", newText: "d" }] };
      await emit("tool_call", { toolName: "edit", input });
      return [input.path, ...input.edits];`,
    );
    expect(where.seen()).toMatchObject(
      ["a", "c"].map((old_string) => ({
        tool_input: { file_path: join(where.home, ".env"), old_string },
        env: { PI_HOOK: "1", PI_HOOK_TOOL: "edit" },
      })),
    );
    expect(reply).toEqual(["@~/.env", { oldText: "a", newText: "b!" }, { oldText: "c", newText: "d!" }]);
  });

  test("asks the user where there is one, about a call too large for a variable", async () => {
    const where = projectRunning(
      "pi",
      { event: "pre_tool_call" },
      replying(specific({ permissionDecision: "ask", permissionDecisionReason: "Sure?" })),
    );
    const { reply } = await inPi(
      where,
      `const call = { toolName: "bash", input: { command: "x".repeat(200000), timeout: 2 } };
      const answered = (answer) => emit("tool_call", call, { hasUI: true, ui: { confirm: async () => answer } });
      return [await answered(true), await answered(false)];`,
    );
    expect(reply).toEqual([null, { block: true, reason: "The user declined. Sure?" }]);
    expect(where.seen()[0]).toMatchObject({ tool_input: { timeout: 2000 }, input: { timeout: 2 } });
  });

  test("skips folders that are being written, and reports a damaged hook without losing the others", async () => {
    const hooks = ["a", ".b", "c"].map((id) =>
      hook(id, {}, { event: "session_start", matcher: "compact", command: `echo ${id}` }),
    );
    const where = projectWith("pi", hooks);
    writeTree(where.project, { ".pi/kitbag-hooks/a/.kitbag-hook.json": "{", ".pi/kitbag-hooks/notes.txt": "" });
    const { reply, stderr } = await inPi(
      where,
      `await emit("session_start", { reason: "startup" }); await emit("session_compact", {}); return told;`,
    );
    expect(reply).toEqual(["c"]);
    expect(stderr).toMatch(/^kitbag: hook a did not run: cannot read .*\.kitbag-hook\.json/);
  });

  test("lets the agent stop after eight blocks in a row", async () => {
    const where = projectWith("pi", hook("h", {}, { event: "stop", command: "exit 2" }));
    const { reply, stderr } = await inPi(
      where,
      `let blocks = 0;
      while (await emit("agent_before_settle", { entries: [], outcome: "completed", context: { llmMessages: [] } })) blocks++;
      return [blocks];`,
    );
    expect(reply).toEqual([8]);
    expect(stderr).toContain("blocked 8 times in a row");
  });
});

describe("the OpenCode plugin", () => {
  test("tells a subagent's session from the user's, and sends only the user's agent back to work", async () => {
    const events = ["SessionStart", "UserPromptSubmit", "Stop", "SubagentStart", "SubagentStop", "SessionEnd"];
    const body = `${RECORDER}if (seen.stop_hook_active === false) { console.error("Go on."); process.exitCode = 2; }`;
    const where = projectWith(
      "opencode",
      hook("h", { "a.mjs": body }, ...events.map((event) => ({ event, command: "node ./a.mjs" }))),
    );
    const { reply } = await inOpenCode(
      where,
      `await send("main");
      await emit("session.created", { info: { id: "child", parentID: "main" } });
      await send("child");
      for (const sessionID of ["child", "main", "main"]) await emit("session.idle", { sessionID });
      await send("main", { synthetic: true });
      emit("session.idle", { sessionID: "main" });
      await plugin.dispose();
      return told;`,
    );
    expect(reply).toEqual(["Go on."]);
    expect(where.seen()).toMatchObject([
      { hook_event_name: "SessionStart", source: "resume" },
      { hook_event_name: "UserPromptSubmit", prompt: "hi" },
      { hook_event_name: "SubagentStart", session_id: "main", agent_type: "explore" },
      { hook_event_name: "SubagentStop" },
      { hook_event_name: "Stop", stop_hook_active: false },
      { hook_event_name: "Stop", stop_hook_active: true },
      { hook_event_name: "SessionEnd" },
    ]);
  });

  test("resumes a session at the user's message, and not at a blocked stop's that comes late", async () => {
    const where = projectRunning("opencode", { event: "session_start" });
    await inOpenCode(where, `await send("ended", { synthetic: true }); await send("resumed");`);
    expect(where.seen()).toMatchObject([{ session_id: "resumed", source: "resume" }]);
  });

  test("shows patches, edits and MCP tools in Claude Code's names", async () => {
    const where = projectRunning("opencode", { event: "pre_tool_call" });
    await inOpenCode(
      where,
      `await plugin.config({ mcp: { my: {}, "my.db": {}, apply: {} } });
      const calls = { my_db_query: {}, apply_patch: { patchText: "*** Add File: a" }, edit: { filePath: "b", oldString: "x" } };
      for (const [tool, args] of Object.entries(calls)) await plugin["tool.execute.before"]({ tool, sessionID: "s" }, { args });`,
    );
    expect(where.seen()).toMatchObject([
      { tool_name: "mcp__my_db__query" },
      { tool_name: "Write", tool_input: { file_path: join(where.project, "a") } },
      { tool_name: "Edit", tool_input: { file_path: join(where.project, "b"), old_string: "x" } },
    ]);
  });
});
