import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { SKILL_POINTER } from "../../src/disclosure/standing-index-pointer.js";
import { DELEGATE_POINTER } from "../../src/hooks/delegation.js";
import { sweeps, thoroughTest } from "../support/depth.js";
import { HOST_DRIVERS, inTurn, requestText } from "../support/hosts.js";
import { hookedSandbox } from "../support/own-hook.js";
import { readTree, skill, writeTree } from "../support/tree.js";

const [claude, codex, pi, gemini, opencode] = HOST_DRIVERS;
const OWN = ".config/kitbag/skills";
const INDEX_LINE = "- tides: Predict the tides of a harbour.";

const times = (text, part) => text.split(part).length - 1;
const toolsOf = ({ body }) => body.tools.map(({ name }) => name);

function harbour({ home, project } = {}) {
  return hookedSandbox({
    home: {
      [`${OWN}/tides/SKILL.md`]: skill("tides", { description: "Predict the tides of a harbour." }),
      ".claude/CLAUDE.md": "Answer in the harbour's own time zone.",
      ...home,
    },
    project,
  });
}

test("Claude Code lists stubs, loads one unasked, and runs a lean worker", async () => {
  const box = harbour({
    home: {
      [`${OWN}/cost$1 it's/SKILL.md`]: skill("cost", { description: `"Costs: !\`touch ran\`\\n---\\nhooks: x"` }),
      [`${OWN}/deploy/SKILL.md`]: skill("deploy", { extra: "disable-model-invocation: true" }),
      ".claude/skills/native/SKILL.md": skill("native"),
    },
    project: { ".kitbag/skills/stowaway/SKILL.md": skill("stowaway") },
  });
  const before = readTree(box.project);
  const requests = [];
  const runStub = (request) => claude.shell(/ {4}(kitbag load .*cost.*)/.exec(requestText(request))[1]);
  const steps = inTurn(
    { tool: "Skill", input: { skill: "kitbag:cost-1-it-s", args: "one two" } },
    runStub,
    claude.shell("touch refused"),
    claude.shell("mkdir allowed && rmdir allowed"),
    {
      tool: "Agent",
      input: {
        description: "d",
        prompt: "Sound the channel.",
        subagent_type: "kitbag:worker",
        run_in_background: false,
      },
    },
  );
  const plugin = writeTree(join(box.root, "mine"), {
    ".claude-plugin/plugin.json": '{ "name": "mine" }',
    "skills/kept/SKILL.md": skill("kept"),
  });
  const run = claude.run({
    ...box,
    env: {},
    through: [],
    prompt: "/kitbag:deploy to the north quay",
    args: [
      ...["--append-system-prompt", "Be brief.", "--plugin-dir", plugin, "--allowedTools", "Bash(mkdir *)"],
      ...["--permission-mode", "manual", "--settings", '{ "permissions": { "allow": ["Bash(rmdir *)"] } }'],
    ],
    script: (request) => requests.push(request) && steps(request),
  });
  // With no terminal to ask on, the repository's skill is held back, and the session goes on without it.
  await expect(run).rejects.toThrow(/exit code 1\nDone.\s+error: .*not trusted: skill stowaway/);

  const [first, last] = [requests[0], requests.at(-1)].map(requestText);
  expect(first).toContain("- kitbag:tides: Predict the tides of a harbour.");
  expect(first).toContain("- kitbag:cost-1-it-s: Costs: !`touch ran`");
  expect(first).toMatch(/kitbag load @operator\/deploy.*to the north quay/s);
  expect(first).toMatch(/Be brief\.\s+To delegate.*`kitbag:worker` agent/);
  expect(first).toContain("- mine:kept");
  expect(first).not.toMatch(/stowaway|kitbag:native|Use for deploy/);
  expect([SKILL_POINTER, "Use for native", "own time zone"].map((part) => times(first, part))).toEqual([1, 1, 1]);
  expect(last).toContain("Steps of cost.");
  const refused = requests
    .at(-1)
    .body.messages.flatMap(({ content }) => content)
    .filter((part) => part.is_error);
  expect(refused).toMatchObject([{ content: expect.stringContaining("refused") }]);

  const worker = requests.find((request) => requestText(request).includes("You have been handed one task"));
  expect(requestText(worker)).toContain(`Sound the channel.\n\n${DELEGATE_POINTER}`);
  expect(toolsOf(worker)).toEqual(expect.arrayContaining(["Bash", "Edit", "Read", "Write"]));
  const dispatching = ["Agent", "ListAgents", "ReportFindings"];
  expect(toolsOf(requests[0])).toEqual(expect.arrayContaining(dispatching));
  expect(toolsOf(worker).filter((name) => dispatching.includes(name))).toEqual([]);
  expect(readTree(box.project)).toEqual(before);
});

test("Claude Code in a mode without plugins gets the index, and hears of no worker", async () => {
  const { requests } = await claude.run({ ...harbour(), env: {}, through: [], prompt: "hello", args: ["--bare"] });
  expect(times(requestText(requests[0]), INDEX_LINE)).toBe(1);
  expect(requestText(requests[0])).not.toContain("kitbag:");
});

// Each user has a word of their own in the prompt, and a rule that keeps `touch` from running unasked.
thoroughTest.each([
  {
    host: codex,
    home: {
      ".codex/config.toml": 'developer_instructions = "Be brief."\n[shell_environment_policy]\ninherit = "core"',
    },
    args: ["-c", "allow_login_shell=true"],
  },
  { host: pi, home: { ".pi/agent/APPEND_SYSTEM.md": "Be brief." }, asksNothing: true },
  {
    host: gemini,
    home: {
      ".gemini/GEMINI.md": "Be brief.",
      ".gemini/policies/own.toml":
        '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "echo"\ndecision = "allow"\npriority = 1',
    },
    env: { GEMINI_CLI_TRUST_WORKSPACE: "true" },
  },
  {
    host: opencode,
    home: {
      "brief.md": "Be brief.",
      ".config/opencode/opencode.json": JSON.stringify({
        instructions: ["~/brief.md"],
        permission: { bash: { "*": "ask", "echo *": "allow" } },
      }),
    },
  },
])(
  "$host.name gets the index and the context, and loads with the run's trust",
  async ({ host, home, env, args, asksNothing }) => {
    const box = harbour({
      home,
      project: {
        ".kitbag/skills/moor/SKILL.md": skill("moor", { description: "Moor as in @GEMINI.md or @ropes.md." }),
      },
    });
    const before = readTree(box.project);
    const commands = ["kitbag load moor", "echo still-$HOME", ...(asksNothing ? [] : ["touch refused"])];
    const script = inTurn(commands.map(host.shell));
    const { requests } = await host.run({ ...box, env, through: ["--trust"], prompt: "hello", args, script });

    const [first, last] = [requests[0], requests.at(-1)].map(requestText);
    const said = [INDEX_LINE, "- moor: Moor as in @GEMINI.md or @ropes.md.", "own time zone", "Be brief."];
    expect(said.map((part) => times(first, part))).toEqual([1, 1, 1, 1]);
    expect(last).toContain("Steps of moor.");
    expect(last).not.toMatch(/untrusted repository/i);
    expect(last).toContain(`still-${box.home}`);
    expect(readTree(box.project)).toEqual(before);
    expect(existsSync(join(box.home, ".local/state/kitbag/trust.json"))).toBe(false);
  },
);

test.each(HOST_DRIVERS.filter(sweeps))("$name hears nothing twice in a prepared project", async (host) => {
  const box = harbour();
  await box.kitbag("prepare", host.id);
  const prompt = "Predict the tides of a harbour";
  const { requests } = await host.run({ ...box, env: {}, through: ["--role", "single"], prompt, trusted: true });
  const said = [SKILL_POINTER, "own time zone", "may fit this request", INDEX_LINE];
  expect(said.map((part) => times(requestText(requests[0]), part))).toEqual([1, 1, 1, 1]);
});
