import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { HOOK_SUPPORT, hook } from "../../support/hooks.js";

const { claude, codex, gemini, pi } = HOOK_SUPPORT;
const translated = (host, handler, scope = "project") =>
  host.translate(hook("h", {}, { command: "true", ...handler }), scope);
const hostsWith = (handler) => Object.keys(HOOK_SUPPORT).filter((id) => translated(HOOK_SUPPORT[id], handler).files);
const ALL = Object.keys(HOOK_SUPPORT);

describe("events", () => {
  test.each([
    ["session_start", "SessionStart", ALL],
    ["session_end", "SessionEnd", ALL],
    ["pre_tool_call", "PreToolUse", ALL],
    ["post_tool_call", "PostToolUse", ALL],
    ["user_prompt_submit", "UserPromptSubmit", ALL],
    ["stop", "Stop", ALL],
    ["pre_compact", "PreCompact", ALL],
    ["notification", "Notification", ["claude", "gemini", "opencode"]],
    ["subagent_stop", "SubagentStop", ["claude", "codex", "opencode"]],
    ["PostToolUseFailure", "PostToolUseFailure", ["claude", "gemini", "pi", "opencode"]],
    ["FileChanged", "FileChanged", ["claude"]],
    ["BeforeTool", "PreToolUse", ALL],
    ["tool_result", "PostToolUse", ALL],
    ["tool.execute.before", "PreToolUse", ALL],
  ])("%s is %s", (event, name, hosts) => {
    expect(translated(claude, { event }).registrations).toMatchObject([{ event: name }]);
    expect(hostsWith({ event })).toEqual(hosts);
  });

  test.each(["pre_commit", "post_commit", "pre_tol_call", "constructor"])("%s is a gap everywhere", (event) => {
    for (const host of Object.values(HOOK_SUPPORT)) {
      expect(translated(host, { event })).toEqual({ registrations: [], gaps: [`it has no event for ${event}`] });
    }
  });

  test("a gap costs only its own handler, and the spec is the last file", () => {
    const handlers = ["notification", "stop", "stop"].map((event) => ({ event, command: "true" }));
    const { files, registrations, gaps } = codex.translate(
      hook("h", { ".kitbag-hook.json": "", z: "" }, ...handlers),
      "project",
    );
    expect(gaps).toEqual(["it has no event for notification"]);
    expect([...files.keys()]).toEqual(["z", ".kitbag-hook.json"]);
    expect(registrations.map(({ item }) => item.command.split('" ').at(-1))).toEqual(["h Stop 0", "h Stop 1"]);
  });
});

describe("matchers", () => {
  test.each([
    ["Bash", "Bash", "^(Bash)$", "^(run_shell_command)$"],
    ["bash", "Bash", "^(Bash)$", "^(run_shell_command)$"],
    ["Edit, Write", "Edit, Write", "^(apply_patch)$", "^(replace|write_file)$"],
    ["apply_patch", "Edit|Write", "^(apply_patch)$", "^(replace|write_file)$"],
    ["Task|NotebookEdit", "Task|NotebookEdit", "^(spawn_agent|collaborationspawn_agent)$", "^(invoke_agent)$"],
    ["mcp__db__query", "mcp__db__query", "^(mcp_.*)$", "^(mcp_.*)$"],
    ["mcp__db__.*", "mcp__db__.*", undefined, undefined],
    ["*", undefined, undefined, undefined],
    ["", undefined, undefined, undefined],
  ])("%j is registered in each host's names", (matcher, ...expected) => {
    const registered = (host) => translated(host, { event: "pre_tool_call", matcher }).registrations[0].matcher;
    expect([claude, codex, gemini].map(registered)).toEqual(expected);
  });

  test("one that is no regular expression, or names only tools that the host lacks, is a gap", () => {
    expect(hostsWith({ event: "pre_tool_call", matcher: "Bash(" })).toEqual([]);
    expect(translated(pi, { event: "pre_tool_call", matcher: "Bash(" }).gaps).toEqual([
      'it cannot use the matcher "Bash(", which is not a valid regular expression',
    ]);
    expect(translated(pi, { event: "pre_tool_call", matcher: "WebFetch" }).gaps).toEqual([
      "it has no tool that matches WebFetch",
    ]);
  });
});

test("a host waits longer than the runner, in its own unit", () => {
  const timeouts = (handler) =>
    [claude, codex, gemini].map((host) => translated(host, handler).registrations[0].item.timeout);
  expect(timeouts({ event: "stop", timeoutSeconds: 9.5 })).toEqual([15, 15, 15_000]);
  expect(timeouts({ event: "stop" })).toEqual([65, 65, 65_000]);
  expect(timeouts({ event: "pre_tool_call", matcher: "Edit", timeoutSeconds: 10 })).toEqual([15, 25, 15_000]);
  expect(timeouts({ event: "session_end", timeoutSeconds: 1e12 })).toEqual([86_405, 3, 86_405_000]);
});

test("any id can be read back from its command, and adds nothing that a shell reads", () => {
  const arbitraryId = fc.oneof(
    fc.string({ minLength: 1, unit: "grapheme" }),
    fc.string({ minLength: 1 }),
    fc.constantFrom("-e", "$HOME", "__proto__"),
  );
  fc.assert(
    fc.property(
      arbitraryId,
      fc.constantFrom(claude, codex, gemini),
      fc.constantFrom("project", "global"),
      (id, host, scope) => {
        const commandOf = (name) =>
          host.translate(hook(name, {}, { event: "PreToolUse", command: "x" }), scope).registrations[0].item.command;
        expect(host.registry.hookIdOf(commandOf(id))).toBe(id);
        expect(commandOf(id).replace(/" [\w.%][\w.%-]* Pre/, '" h Pre')).toBe(commandOf("h"));
      },
    ),
  );
});

test.each([
  "npm test",
  'node "$CLAUDE_PROJECT_DIR/.claude/hooks/h/run.mjs" h Stop 0',
  'node "kitbag-run.mjs" % Stop 0',
])("%s is not kitbag's", (command) => expect(claude.registry.hookIdOf(command)).toBeUndefined());

test.each(ALL)("the program for %s needs only Node, and stays small", (id) => {
  const text = HOOK_SUPPORT[id].program.text("project");
  const imported = [...text.matchAll(/^import .*"(.*)";$/gm)].map(([, name]) => name);
  expect(imported).toContain("node:child_process");
  expect(imported.filter((name) => !name.startsWith("node:"))).toEqual([]);
  expect(text.length).toBeLessThan(36_000);
});
