import { join } from "node:path";
import { expect, test } from "vitest";
import { DELEGATE_POINTER } from "../../src/hooks/delegation.js";
import { ownHook } from "../../src/hosts/own-hook.js";
import { sweeps, thoroughTest } from "../support/depth.js";
import { writeHooks } from "../support/hooks.js";
import { HOST_DRIVERS, inTurn, requestText, runClaude, runCodex, runGemini, runOpenCode } from "../support/hosts.js";
import { hookedSandbox, SKILLS, skillFile, TASK } from "../support/own-hook.js";

const BRIEF = "Count the parrots.";
const POINTER = "say which skills you loaded";

/** For each host: a name of instruction file that it does not read, and how it reads, uses a skill and delegates. */
const WAYS = {
  claude: {
    unread: "AGENTS.md",
    read: (file_path) => ({ tool: "Read", input: { file_path } }),
    use: (skill) => ({ tool: "Skill", input: { skill } }),
    delegate: { tool: "Agent", input: { description: "Count", prompt: BRIEF, run_in_background: false } },
  },
  codex: {
    read: (path) => ({ tool: "exec_command", input: { cmd: `cat ${path}` } }),
    delegate: [
      { tool: "tool_search", input: { query: "spawn_agent" } },
      { tool: "spawn_agent", namespace: "multi_agent_v1", input: { message: BRIEF } },
      (request) => ({
        tool: "wait_agent",
        namespace: "multi_agent_v1",
        input: { targets: [/"agent_id":"([^"]+)"/.exec(requestText(request))[1]] },
      }),
    ],
  },
  pi: { read: (path) => ({ tool: "read", input: { path } }) },
  gemini: {
    read: (file_path) => ({ tool: "read_file", input: { file_path } }),
    use: (name) => ({ tool: "activate_skill", input: { name } }),
    delegate: { tool: "invoke_agent", input: { agent_name: "generalist", prompt: BRIEF } },
    finish: { tool: "complete_task", input: { result: { response: "Three." } } },
  },
  opencode: {
    read: (filePath) => ({ tool: "read", input: { filePath } }),
    use: (name) => ({ tool: "skill", input: { name } }),
    delegate: { tool: "task", input: { description: "Count", prompt: BRIEF, subagent_type: "general" } },
  },
};

const times = (text, part) => text.split(part).length - 1;
const isDelegate = (request) => !requestText(request).includes(TASK);

/** Registered both for the project and for the user. */
function hookedTwice(hostId, { config = {}, project } = {}) {
  const box = hookedSandbox({ home: { ...SKILLS, ".config/kitbag/config.json": JSON.stringify(config) }, project });
  for (const scope of ["project", "global"]) writeHooks(hostId, [ownHook()], { ...box, scope });
  const options = { home: box.home, project: box.project, path: [box.bin], prompt: TASK, trusted: true };
  return { box, options };
}

test.for(HOST_DRIVERS.filter(sweeps))("$name hears all that kitbag's hook says, once", async (host) => {
  const { read, use, delegate = [], finish = { text: "Three." } } = WAYS[host.id];
  const bundle = `${host.id === "claude" ? ".claude" : ".agents"}/skills/native`;
  const { box, options } = hookedTwice(host.id, {
    project: {
      "CLAUDE.md": "[root rules]",
      "deep/AGENTS.md": "[deep rules]",
      "deep/a.txt": "a",
      [`${bundle}/SKILL.md`]: skillFile("native", "Listed by the host."),
    },
  });
  const main = inTurn(
    read(join(box.project, "deep/a.txt")),
    read(join(box.project, "deep/a.txt")),
    use?.("native") ?? read(join(box.project, bundle, "SKILL.md")),
    delegate,
  );
  const { requests } = await host.run({
    ...options,
    script: (request) => (isDelegate(request) ? finish : main(request)),
  });

  const own = requests.filter((request) => !isDelegate(request)).map(requestText);
  const counts = (text) =>
    ["- bake-sourdough: ", "may fit this request", "[root rules]", "[deep rules]"].map((part) => times(text, part));
  expect([counts(own[0]), counts(own.at(-1))]).toEqual([
    [1, 1, 1, 0],
    [1, 1, 1, 1],
  ]);
  expect(own[0]).toMatch(/follow it\.\n- rotate-certificates: /);
  expect(requests.filter(isDelegate).map((request) => times(requestText(request), DELEGATE_POINTER))).toEqual(
    WAYS[host.id].delegate ? [1] : [],
  );
  expect((await box.json("journal")).events).toMatchObject([{ id: "native", surface: "native", host: host.id }]);
});

test("Claude Code gives a delegate the configured model, hints at no loaded skill, and has one index after resuming or compacting", async () => {
  const { options } = hookedTwice("claude", { config: { delegation: { expensiveModels: ["opus"], model: "haiku" } } });
  const script = inTurn({ tool: "Bash", input: { command: "kitbag load rotate-certificates" } }, WAYS.claude.delegate);
  const { requests } = await runClaude({ ...options, prompt: "hello", script });
  expect(requests.map(({ body }) => /opus|haiku/.exec(body.model)[0])).toEqual(["opus", "opus", "haiku", "opus"]);
  const resumed = requestText((await runClaude({ ...options, args: ["--continue"] })).requests[0]);
  expect([times(resumed, "- bake-sourdough: "), times(resumed, "may fit this request")]).toEqual([1, 0]);

  const goOn = (prompt) => runClaude({ ...options, prompt, args: ["--continue"] });
  await goOn("/compact");
  expect(times(requestText((await goOn("hello")).requests[0]), "- bake-sourdough: ")).toBe(1);
});

test("Codex's default model, whose briefs are encrypted, has its delegate pointed and given the configured model", async () => {
  const { options } = hookedTwice("codex", {
    config: { delegation: { expensiveModels: ["astra"], model: "gpt-6-luna" } },
  });
  const collaborate = (tool, input) => ({ tool, namespace: "collaboration", input });
  const main = inTurn(
    collaborate("spawn_agent", { message: BRIEF, task_name: "count" }),
    collaborate("wait_agent", {}),
  );
  const isChild = ({ body }) => body.model !== "gpt-6.3-astra";
  const script = (request) => (isChild(request) ? { text: "Three." } : main(request));
  const { requests } = await runCodex({ ...options, script, args: ["--model", "gpt-6.3-astra"] });
  expect(requests.filter(isChild).map((request) => times(requestText(request), POINTER))).toEqual([1]);
});

thoroughTest(
  "Gemini CLI, which names its model only in its transcript, is denied a generic delegate on an expensive one",
  async () => {
    const { options } = hookedTwice("gemini", { config: { delegation: { expensiveModels: ["pro"] } } });
    const { requests } = await runGemini({ ...options, script: inTurn(WAYS.gemini.delegate) });
    expect(requests).toHaveLength(2);
    expect(requestText(requests[1])).toContain("inheriting the expensive model gemini-2.5-pro");
  },
);

thoroughTest("OpenCode is denied a generic delegate on an expensive model", async () => {
  const { options } = hookedTwice("opencode", { config: { delegation: { expensiveModels: ["sonnet"] } } });
  const { requests } = await runOpenCode({ ...options, script: inTurn(WAYS.opencode.delegate) });
  expect(requests).toHaveLength(2);
  expect(requestText(requests[1])).toContain("inheriting the expensive model claude-sonnet-4-5");
});

// OpenCode is slow to start, and runs the same commands in the same way as Pi.
test.for(HOST_DRIVERS.filter(({ id }) => id !== "opencode").filter(sweeps))(
  "$name without kitbag shows no error, and says once how to install it",
  async (host) => {
    const box = hookedSandbox({ project: { "a.txt": "a" } });
    writeHooks(host.id, [ownHook()], box);
    const script = inTurn(WAYS[host.id].read(join(box.project, "a.txt")), host.shell("echo kitbag load x"));
    const { requests, stdout, stderr } = await host.run({
      home: box.home,
      project: box.project,
      prompt: "hello",
      trusted: true,
      script,
    });
    expect(times(requestText(requests.at(-1)), "install section")).toBe(1);
    expect(stdout + stderr).not.toMatch(/not found|hook.*(failed|error)/i);
  },
);
