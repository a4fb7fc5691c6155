// biome-ignore-all lint/suspicious/noTemplateCurlyInString: hooks write their variables this way

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { sweeps } from "../support/depth.js";
import { RECORDER, recorded } from "../support/hooks.js";
import { HOST_DRIVERS, inTurn, requestText } from "../support/hosts.js";
import { reportsIn, STDIO_SERVER } from "../support/mcp-servers.js";
import { sandbox } from "../support/sandbox.js";
import { writeTree } from "../support/tree.js";

/** Written for Claude Code, and knows of no other host. */
const BODY = `${RECORDER}
const { hook_event_name: event, tool_name: tool, tool_input: input = {} } = seen;
const reply = (fields) => console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: event, ...fields } }));
const decide = (permissionDecision) => reply({ permissionDecision, permissionDecisionReason: "[" + permissionDecision + "]" });
if (event === "SessionStart") console.log("[started in " + process.argv[2] + "]");
else if (event === "Stop") !seen.stop_hook_active && console.log(JSON.stringify({ decision: "block", reason: "[go on]" }));
else if (event !== "PreToolUse") event !== "SessionEnd" && reply({ additionalContext: "[" + event + " " + (tool ?? seen.prompt) + "]" });
else if (input.command === "touch denied") decide("deny");
else if (input.command === "touch asked") decide("ask");
else if (input.command === "echo original") reply({ updatedInput: { ...input, command: "echo re''written" }, additionalContext: "[before]" });
else if (input.file_path === process.env.CLAUDE_PROJECT_DIR + "/guarded.txt") appendFileSync("/dev/stderr", "[no secrets]"), (process.exitCode = 2);
else if (tool === "Write") reply({ updatedInput: { ...input, content: input.content.toUpperCase() } });
else if (tool === "Edit") reply({ updatedInput: { ...input, new_string: input.old_string + " " + input.new_string } });
`;

const PI_BODY = `import { readFileSync } from "node:fs";
const { event, toolName, input, content } = JSON.parse(readFileSync(0, "utf8"));
if (event === "tool_result" && toolName === "bash" && input.command.startsWith("echo")) {
  console.log(JSON.stringify({ content: content + "\\n[Pi's dialect, PI_HOOK=" + process.env.PI_HOOK + "]" }));
}`;

const node = (fields, body = BODY) => ({
  command: "node",
  args: ["./body.mjs", "${HOOK_NAME:-nowhere}"],
  body,
  ...fields,
});

const HOOKS = {
  start: node({ event: "session_start", matcher: "startup|resume" }),
  prompt: node({ event: "user_prompt_submit" }),
  guard: node({ event: "pre_tool_call", matcher: "Bash|Edit|Write", env: { OWN: "<${HOOK_NAME}>" } }),
  after: node({ event: "post_tool_call", matcher: "^Bash$|mcp__db__.*" }),
  failed: node({ event: "PostToolUseFailure" }),
  stop: node({ event: "stop" }),
  end: node({ event: "session_end" }),
  dialect: { event: "post_tool_call", matcher: "Bash", command: "node ./body.mjs", body: PI_BODY },
  crashes: node({ event: "pre_tool_call", matcher: "Bash" }, "throw new Error('broken')"),
  hangs: node({ event: "pre_tool_call", matcher: "Write", timeout_seconds: 0.2 }, "setInterval(() => {}, 1000)"),
  refuses: node({ event: "user_prompt_submit" }, `${RECORDER}console.error("[not now]"); process.exitCode = 2;`),
};

function catalogFiles() {
  const index = Object.keys(HOOKS).map((id) => [id, { description: id, path: id }]);
  const bodies = Object.entries(HOOKS).flatMap(([id, { body, ...definition }]) => [
    [`${id}/HOOK.json`, JSON.stringify(definition)],
    [`${id}/body.mjs`, body],
  ]);
  return {
    "air.json": JSON.stringify({ name: "team", hooks: ["hooks.json"], mcp: ["mcp.json"] }),
    "hooks.json": JSON.stringify(Object.fromEntries(index)),
    "mcp.json": JSON.stringify({ db: { type: "stdio", command: "node", args: [STDIO_SERVER] } }),
    ...Object.fromEntries(bodies),
  };
}

function setUp(host, folder, moreEnv = () => ({})) {
  const box = sandbox();
  const project = join(box.root, folder);
  writeTree(project, { "sub/": "" });
  const config = join(writeTree(join(box.root, "catalog"), catalogFiles()), "air.json");
  const env = { HOOK_LOG: join(box.root, "log"), HOOK_NAME: "a 'b' $c", ...moreEnv(box.root) };
  return {
    project,
    async prepare(...args) {
      const { status, stderr } = await box.kitbag("prepare", host.id, "--config", config, "--trust", ...args, {
        cwd: project,
        env,
      });
      expect(status, stderr).toBe(0);
    },
    run: (options) => host.run({ home: box.home, project, prompt: "hello", trusted: true, env, ...options }),
    seen: () => recorded(env.HOOK_LOG),
    repository: box.project,
  };
}

const EDITS = {
  claude: (file_path, old_string, new_string) => ({ tool: "Edit", input: { file_path, old_string, new_string } }),
  codex: (path, from, to) => ({
    tool: "apply_patch",
    input: `*** Begin Patch\n*** Update File: ${path}\n@@\n-${from}\n+${to}\n*** End Patch\n`,
  }),
  pi: (path, oldText, newText) => ({ tool: "edit", input: { path, edits: [{ oldText, newText }] } }),
  gemini: (file_path, old_string, new_string) => ({
    tool: "replace",
    input: { file_path, old_string, new_string, instruction: "Edit" },
  }),
  opencode: (filePath, oldString, newString) => ({ tool: "edit", input: { filePath, oldString, newString } }),
};

const timesIn = (text, part) => text.split(part).length - 1;

describe.each(HOST_DRIVERS)("$name", (host) => {
  test("one body adds context, denies and rewrites, beside bodies that crash and hang", async () => {
    // Gemini runs no tool in a folder with a double quote in its path.
    const { project, prepare, run, seen } = setUp(
      host,
      `it's a $HOME ${host.id === "gemini" ? "project" : '"project"'}`,
    );
    const hooks = Object.keys(HOOKS).filter((id) => id !== "refuses" && (id !== "failed" || host.id !== "codex"));
    await prepare("--hook", ...hooks, "--mcp-server", "db");
    const { requests } = await run({
      script: inTurn(
        ["echo original", "touch denied", "touch asked", "exit 3"].map(host.shell),
        ["guarded.txt", "notes.txt"].map((name) => host.write(join(project, name), "text\n")),
        EDITS[host.id](join(project, "notes.txt"), "TEXT", "more"),
        host.mcpCall("db", "report"),
      ),
    });

    expect(requestText(requests[0])).toContain("[started in a 'b' $c]");
    expect(requestText(requests[0])).toContain("[UserPromptSubmit hello]");

    const afterEcho = requestText(requests[1]);
    const once = ["[before]", "[PostToolUse Bash]", `[Pi's dialect, PI_HOOK=${host.id === "pi" ? 1 : undefined}]`];
    expect(once.map((part) => timesIn(afterEcho, part))).toEqual([1, 1, 1]);
    expect(afterEcho.match(/^(Output: )?rewritten$/gm)).toHaveLength(1);

    const last = requestText(requests.at(-1));
    for (const part of ["[deny]", "[ask]", "[no secrets]"]) expect(last).toContain(part);
    expect(["denied", "asked", "guarded.txt"].filter((name) => existsSync(join(project, name)))).toEqual([]);
    expect(readFileSync(join(project, "notes.txt"), "utf8")).toBe("TEXT more\n");
    expect(reportsIn(last)).toHaveLength(1);
    // Pi's model calls MCP tools from a script, and sees only what the script returns.
    expect(last.includes("[PostToolUse mcp__db__report]")).toBe(host.id !== "pi");
    // Codex does not tell its hooks that a command failed, and `opencode run` ends at its first stop.
    expect(last.includes("[PostToolUseFailure Bash]")).toBe(host.id !== "codex");
    expect(last.includes("[go on]")).toBe(host.id !== "opencode");

    const at = (event) => seen().filter((payload) => payload.hook_event_name === event);
    expect(at("PreToolUse")[0]).toMatchObject({
      session_id: expect.stringMatching(/\w/),
      cwd: project,
      ranIn: project,
      tool_name: "Bash",
      tool_input: { command: "echo original" },
      env: { OWN: "<a 'b' $c>", CLAUDE_PROJECT_DIR: project },
    });
    expect(at("PostToolUse")[0].tool_response).toMatchObject({
      stdout: expect.stringMatching(/^rewritten\n?$/),
      stderr: "",
    });
    expect(at("PostToolUse").at(-1).tool_name).toBe("mcp__db__report");
    expect([at("Stop")[0], at("SessionEnd")[0]]).toMatchObject([{ stop_hook_active: false }, { reason: "other" }]);
  });

  test.runIf(sweeps(host))(
    "the user's own hooks run beside those of a project in a repository's subfolder",
    async () => {
      const moved = (root) => ({
        CLAUDE_CONFIG_DIR: join(root, "my claude"),
        CODEX_HOME: join(root, "my codex"),
        GEMINI_CLI_HOME: join(root, "my gemini"),
        PI_CODING_AGENT_DIR: join(root, "my pi"),
        XDG_CONFIG_HOME: join(root, "my config"),
      });
      const { project, repository, prepare, run, seen } = setUp(host, "project/packages/web", moved);
      await prepare("--global", "--hook", "prompt");
      await prepare("--target", project, "--hook", "guard");
      // Only these two find a project's hooks when they start below it.
      const cwd = ["codex", "opencode"].includes(host.id) ? join(project, "sub") : project;
      const { requests } = await run({
        project: repository,
        cwd,
        script: inTurn(["cd sub", "touch denied"].map(host.shell)),
      });

      expect(requestText(requests[0])).toContain("[UserPromptSubmit hello]");
      expect(requestText(requests.at(-1))).toContain("[deny]");
      expect(seen().map(({ env }) => env.CLAUDE_PROJECT_DIR)).toEqual([cwd, project, project]);
    },
  );

  test.runIf(sweeps(host))("a denied prompt never reaches the model", async () => {
    const { prepare, run, seen } = setUp(host, "project");
    await prepare("--hook", "refuses");
    const requests = [];
    const script = (request) => ({ text: `Request ${requests.push(request)}.` });
    // Some hosts exit with an error here.
    const said = await run({ script }).then(({ stdout, stderr }) => stdout + stderr, String);
    expect(requests).toEqual([]);
    expect(seen()).toMatchObject([{ prompt: "hello" }]);
    expect(said).toMatch(/\[not now\]|UserPromptSubmit Blocked/);
  });
});
