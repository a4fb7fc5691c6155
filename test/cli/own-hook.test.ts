import { readdirSync, readFileSync, rmSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { SKILL_POINTER } from "../../src/disclosure/standing-index-pointer.js";
import { DELEGATE_POINTER } from "../../src/hooks/delegation.js";
import { ownHook } from "../../src/hosts/own-hook.js";
import { writeHooks } from "../support/hooks.js";
import { hookedSandbox, SKILLS, skillFile, TASK } from "../support/own-hook.js";
import { readTree, writeTree } from "../support/tree.js";

const CONVERSATIONS = ".local/state/kitbag/conversations";
const start = (source = "startup", more = {}) => ({ hook_event_name: "SessionStart", source, ...more });
const prompt = (text, more = {}) => ({ hook_event_name: "UserPromptSubmit", prompt: text, ...more });
const used = (tool_name, tool_input, more = {}) => ({
  hook_event_name: "PostToolUse",
  tool_name,
  tool_input,
  ...more,
});
const settings = (values) => ({ ".config/kitbag/config.json": JSON.stringify(values) });

/** A sandbox whose library has been indexed. */
async function indexed({ home, ...options } = {}) {
  const box = hookedSandbox({ home: { ...SKILLS, ...home }, ...options });
  await box.kitbag("match", "anything");
  return box;
}

test.each([
  ["nothing", "", []],
  ["broken JSON", "{", []],
  ["no object", "[1]", []],
  ["fields of the wrong type", { hook_event_name: "PostToolUse", tool_name: "Read", tool_input: 1, cwd: 2 }, []],
  ["a folder that is gone", prompt("hello", { cwd: "/no/such/folder" }), []],
  ["an unknown host", start(), ["constructor"]],
])("given %s, it says nothing and succeeds", async (_, payload, args) => {
  expect(await hookedSandbox().hook(payload, args)).toBeUndefined();
});

test("broken settings are told to the person at the start, and at no other time", async () => {
  const { hook } = hookedSandbox({ project: { "kitbag.json": "{ nonsense" } });
  expect(await Promise.all([hook(start()), hook(start(), ["--context"]), hook(prompt(TASK))])).toEqual([
    { systemMessage: expect.stringContaining("kitbag.json") },
    undefined,
    undefined,
  ]);
});

test("a folder's name adds no line or escape to that notice", async () => {
  const folder = "a\nb\x1b[1A";
  const { hook, project } = hookedSandbox({ project: { [`${folder}/kitbag.json`]: "{ nonsense" } });
  const { systemMessage } = await hook(start("startup", { cwd: join(project, folder) }));
  expect(systemMessage).toContain("/a\\nb\\u001b[1A/kitbag.json: ");
});

describe("a session's start", () => {
  test("brings the index, made on the spot: once however often registered, and again only when it was lost", async () => {
    const box = hookedSandbox({ home: SKILLS });
    const thrice = async (source) => (await Promise.all([1, 2, 3].map(() => box.said(start(source))))).filter(Boolean);
    const first = await thrice("startup");
    const index = (await box.kitbag("index", "--host", "claude")).stdout.trimEnd();
    expect(index).toContain("- bake-sourdough: ");
    expect([first, await thrice("resume"), await thrice("compact"), await thrice("clear")]).toEqual([
      [index],
      [],
      [index],
      [index],
    ]);
  });

  test.each([
    [{ KITBAG_ROLE: "worker" }, {}, SKILL_POINTER],
    [{ KITBAG_ROLE: "single" }, {}, SKILL_POINTER],
    [{ KITBAG_ROLE: "orchestrator", KITBAG_LISTED: "1" }, {}, SKILL_POINTER],
    [{ KITBAG_ROLE: "worker" }, { index: { enabled: false } }, undefined],
    [{}, { hooks: { enabled: false } }, undefined],
  ])("with %j and the settings %j", async (env, values, expected) => {
    const { said } = hookedSandbox({ project: { "kitbag.json": JSON.stringify(values) } });
    expect(await said(start(), [], env)).toBe(expected);
  });

  test("forgets old conversations", async () => {
    const box = hookedSandbox({ home: { [`${CONVERSATIONS}/old.json`]: "", [`${CONVERSATIONS}/recent.json`]: "" } });
    utimesSync(join(box.home, CONVERSATIONS, "old.json"), 1, 1);
    await box.hook(start(), [], { KITBAG_LISTED: "1" });
    expect(readdirSync(join(box.home, CONVERSATIONS))).toEqual(["claude-s1.json", "recent.json"]);
  });
});

describe("the hint", () => {
  test("names a skill once in a conversation, also when events coincide, and the prompt is not stored", async () => {
    const box = await indexed();
    const hints = await Promise.all([1, 2, 3, 4].map(() => box.said(prompt(`${TASK} zanzibar`))));
    expect(hints.filter(Boolean)).toEqual([expect.stringContaining("\n- rotate-certificates: Rotate expiring")]);
    expect(await box.said(prompt("thanks, that is all", { session_id: "s2" }))).toBeUndefined();
    expect(await box.hook(prompt(TASK, { session_id: "s3" }))).toEqual({
      hookSpecificOutput: { hookEventName: "UserPromptSubmit", additionalContext: hints.find(Boolean) },
    });
    await box.hook(start("compact"));
    expect(await box.said(prompt(TASK))).toBeUndefined();
    await box.settled();
    expect(JSON.stringify(readTree(box.home))).not.toContain("zanzibar");
  });

  test("marks untrusted skills, and stays under 1 KiB", async () => {
    const ids = ["one", "two", "three", "four"].map((word) => `${"long-".repeat(10)}${word}`);
    const triggers = "metadata:\n  x-kitbag-triggers: renew every service mesh certificate\n";
    const project = Object.fromEntries(
      ids.map((id) => [`.kitbag/skills/${id}/SKILL.md`, skillFile(id, "証".repeat(400), triggers)]),
    );
    const text = await (await indexed({ project })).said(prompt("renew every service mesh certificate"));
    expect(text.match(/\(untrusted\)/g)).toHaveLength(3);
    expect(Buffer.byteLength(text)).toBeLessThan(1024);
  });

  test.each([
    ["a load in the shell", used("Bash", { command: "kitbag load '@operator/rotate-certificates@1'" })],
    ["a load over MCP", used("mcp__kitbag__skill_load", { id: "rotate-certificates" })],
    ["a stub of `kitbag run`", used("Skill", { skill: "kitbag:rotate-certificates" })],
    ["the gateway", prompt("/kitbag rotate-certificates now")],
  ])("leaves out a skill after %s, which is not journalled as native", async (_, event) => {
    const box = await indexed();
    expect([await box.hook(event), await box.hook(prompt(TASK))]).toEqual([undefined, undefined]);
    expect((await box.json("journal")).events).toEqual([]);
  });

  test("comes for a request after `/kitbag` that names no skill, and no word of that is stored", async () => {
    const box = await indexed();
    expect(await box.said(prompt(`/kitbag hunter2 ${TASK}`))).toContain("- rotate-certificates:");
    const folder = join(box.home, CONVERSATIONS);
    const stored = readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"));
    expect(stored).toEqual([expect.stringContaining("rotate-certificates")]);
    expect(stored[0]).not.toContain("hunter2");
  });

  test("can be turned off", async () => {
    expect(await (await indexed({ home: settings({ hooks: { hints: false } }) })).hook(prompt(TASK))).toBeUndefined();
  });

  test("is not repeated where the state folder cannot be written, by way of a private temporary one", async () => {
    const box = await indexed({ home: { [CONVERSATIONS]: "a file" } });
    expect([await box.said(prompt(TASK)), await box.said(prompt(TASK))]).toEqual([expect.any(String), undefined]);
    const temporary = join(box.root, `kitbag-conversations-${process.getuid()}`);
    expect(statSync(temporary).mode & 0o777).toBe(0o700);

    rmSync(temporary, { recursive: true });
    symlinkSync(box.bin, temporary);
    expect(await box.said(prompt(TASK))).toContain("rotate-certificates");
    expect(readdirSync(box.bin)).not.toContain("claude-s1.json");
  });

  test("outlasts a damaged state and the lock of a hook that was killed", async () => {
    const file = `${CONVERSATIONS}/claude-s1.json`;
    const box = await indexed({ home: { [file]: "{", [`${file}.next`]: "" } });
    utimesSync(join(box.home, `${file}.next`), 1, 1);
    expect([await box.said(prompt(TASK)), await box.said(prompt(TASK))]).toEqual([expect.any(String), undefined]);
  });
});

describe("instruction files", () => {
  const project = { "CLAUDE.md": "[root]", "deep/CLAUDE.md": "[deep]", "deep/a.txt": "" };
  const CONTEXT = ["codex", "--context"];

  test("arrive once, follow changes, and come again after a compaction", async () => {
    const box = hookedSandbox({ project, home: settings({ hooks: { hints: false } }) });
    const twice = async (event, args = ["codex"]) =>
      (await Promise.all([box.said(event, args), box.said(event, args)])).filter(Boolean).join("|");
    expect(await twice(start(), CONTEXT)).toMatch(/^[^|]*untrusted[^|]*> \[root\]\n$/);
    expect(await twice(start("resume"), CONTEXT)).toBe("");
    expect(await twice(used("Bash", { command: "cat 'deep/a.txt'" }))).toMatch(/^# deep\/CLAUDE.md[^|]*\[deep\]\n$/);
    expect(await twice(used("Bash", { command: "cat deep/a.txt" }))).toBe("");

    await box.kitbag("trust", "--yes");
    writeTree(box.project, { "CLAUDE.md": "[newer]" });
    rmSync(join(box.project, "deep/CLAUDE.md"));
    expect(await twice(prompt("go on"))).toMatch(
      /^# deep\/CLAUDE.md is gone[^|]*replaces the earlier copy.\n\n\[newer\]\n$/,
    );
    expect(await twice(start("compact"), CONTEXT)).toMatch(/^[^|]*\n\[newer\]\n$/);
  });

  test.each([
    ["the host reads them", ["claude", "--context"], {}, {}],
    ["the run is bare", CONTEXT, { KITBAG_BARE: "1" }, {}],
    ["hooks.context is off", CONTEXT, {}, settings({ hooks: { context: false } })],
  ])("do not arrive when %s", async (_, args, env, home) => {
    expect(await hookedSandbox({ project, home }).hook(start(), args, env)).toBeUndefined();
  });
});

describe("a dispatch", () => {
  const dispatch = (tool_input, more) => ({
    hook_event_name: "PreToolUse",
    tool_name: "Agent",
    model: "big-Fable-2",
    tool_input,
    ...more,
  });
  const pointed = `Look.\n\n${DELEGATE_POINTER}`;
  const pre = (fields) => ({ hookSpecificOutput: { hookEventName: "PreToolUse", ...fields } });
  const rewritten = (fields) => pre({ updatedInput: { prompt: pointed, ...fields } });
  const denied = pre({ permissionDecision: "deny", permissionDecisionReason: expect.stringContaining("big-Fable-2") });
  const policy = (model = "") => ({ delegation: { expensiveModels: ["fable"], model } });

  test.each([
    ["gets the pointer, and no `allow`", {}, { description: "d" }, rewritten({ description: "d" })],
    ["that mentions kitbag is left alone", {}, { prompt: "Use Kitbag." }, undefined],
    ["with no brief is left alone", policy(), { prompt: " " }, undefined],
    ["gets no pointer when the index is off", { index: { enabled: false } }, {}, undefined],
    ["gets the configured model", policy("haiku"), {}, rewritten({ model: "haiku" })],
    [
      "gets the model without the pointer",
      policy("haiku"),
      { prompt: "kitbag" },
      rewritten({ prompt: "kitbag", model: "haiku" }),
    ],
    ["to the worker is denied when none is configured", policy(), { subagent_type: "kitbag:worker" }, denied],
    ["that forks can take no model", policy("haiku"), { subagent_type: "fork" }, denied],
    ["keeps an explicit model, however expensive", policy("haiku"), { model: "fable" }, rewritten({ model: "fable" })],
    ["to a named agent keeps its model", policy(), { subagent_type: "critic" }, rewritten({ subagent_type: "critic" })],
    ["from a cheap seat keeps its model", { delegation: { expensiveModels: ["other"] } }, {}, rewritten()],
  ])("%s", async (_, values, input, expected) => {
    expect(await hookedSandbox({ home: settings(values) }).hook(dispatch({ prompt: "Look.", ...input }))).toEqual(
      expected,
    );
  });

  test.each(['{ "hooks": { "enabled": false } }', "{ broken"])(
    "obeys the policy beside a kitbag.json of %s",
    async (text) => {
      const answer = (values) =>
        hookedSandbox({ home: settings(values), project: { "kitbag.json": text } }).hook(dispatch({ prompt: "Look." }));
      expect(await answer(policy("haiku"))).toEqual(rewritten({ prompt: "Look.", model: "haiku" }));
      expect(await answer({ ...policy("haiku"), hooks: { enabled: false } })).toBeUndefined();
    },
  );

  test("in Codex gets `allow`, and an encrypted brief is followed by the pointer", async () => {
    const { hook, said } = hookedSandbox({ home: settings(policy("small")) });
    const allowed = (input) => pre({ permissionDecision: "allow", updatedInput: { ...input, model: "small" } });
    const starts = (agent_id) => said({ hook_event_name: "SubagentStart", agent_id }, ["codex"]);
    expect(await hook(dispatch({ message: "Look." }, { tool_name: "spawn_agent" }), ["codex"])).toEqual(
      allowed({ message: pointed }),
    );
    expect(await hook(dispatch({ items: [] }, { tool_name: "spawn_agent" }), ["codex"])).toEqual(
      allowed({ items: [{ type: "text", text: DELEGATE_POINTER }] }),
    );
    expect(await starts("a")).toBeUndefined();
    const sealed = { message: "gAAAA", task_name: "look" };
    expect(await hook(dispatch(sealed, { tool_name: "collaborationspawn_agent" }), ["codex"])).toEqual(allowed(sealed));
    expect([await starts("b"), await starts("b")]).toEqual([DELEGATE_POINTER, undefined]);
  });
});

describe("native use", () => {
  const OWN = {
    ".claude/skills/own/SKILL.md": skillFile("own", "Mine."),
    ".agents/skills/shared/SKILL.md": skillFile("shared", "Ours."),
  };
  const journalled = async (box) =>
    (await box.json("journal")).events.map(({ id, surface, host }) => `${id} ${surface} ${host}`);

  test("is journalled once for each event that shows it", async () => {
    const box = await indexed({ home: OWN });
    const file = join(box.home, ".agents/skills/shared/SKILL.md");
    for (const [event, host] of [
      [used("Skill", { skill: "own" }, { tool_use_id: "1" }), "claude"],
      [prompt("/own please", { prompt_id: "2" }), "claude"],
      [prompt("/bake-sourdough is no command of the host's"), "claude"],
      [prompt("use $shared here"), "codex"],
      [used("Bash", { command: "sed -n 1,99p ~/.agents/skills/shared/SKILL.md" }, { tool_use_id: "3" }), "codex"],
      [used("Bash", { command: `git add ${file}` }, { tool_use_id: "4" }), "codex"],
      [used("Edit", { file_path: file }, { tool_use_id: "5" }), "claude"],
      [prompt("/skill:shared"), "pi"],
    ]) {
      await Promise.all([box.hook(event, [host]), box.hook(event, [host])]);
    }
    expect(await journalled(box)).toEqual([
      "own native claude",
      "own native claude",
      "shared native codex",
      "shared native codex",
      "shared native pi",
    ]);
  });

  test("of a delivered copy is journalled, and that of a stub is left to its load", async () => {
    const box = hookedSandbox();
    const { url } = box.repository("pack", {
      "whole/SKILL.md": skillFile("whole", "Whole."),
      "gated/SKILL.md": skillFile("gated", "Gated.", "metadata:\n  x-kitbag-dependencies: whole\n"),
    });
    expect(await box.kitbag("add", url, "--host", "claude", "--yes")).toMatchObject({ status: 0 });
    await box.kitbag("match", "anything");
    for (const skill of ["whole", "gated"]) await box.hook(used("Skill", { skill }));
    expect(await journalled(box)).toEqual(["whole native claude"]);
  });

  test("is unknown, and never unused, on a host without kitbag's hook", async () => {
    const box = await indexed({ home: OWN });
    const uses = async () => {
      const { nativeUse, skills } = await box.json("journal", "--by-skill");
      return [nativeUse, ...["own", "bake-sourdough"].map((id) => skills.find((skill) => skill.id === id).use)];
    };
    const reason = "kitbag's hook is not registered";
    expect(await uses()).toEqual([[{ host: "claude", use: "unknown", reason }], "unknown", "unused"]);
    expect((await box.kitbag("journal")).stdout).toContain(`Native use on claude is unknown: ${reason}`);
    writeHooks("claude", [ownHook()], box);
    expect(await uses()).toEqual([[{ host: "claude", use: "journalled" }], "unused", "unused"]);
    await box.hook(used("Skill", { skill: "own" }));
    expect((await uses())[1]).toBe("used");
  });
});

test("a first list leaves the hint to the session's start, and later ones keep it current", async () => {
  const box = hookedSandbox({ home: SKILLS });
  await box.kitbag("list");
  expect(readdirSync(join(box.home, ".cache/kitbag"))).not.toContain("views");
  await box.hook(start());
  await box.settled();
  expect(await box.said(prompt(TASK))).toContain("- rotate-certificates: ");
  const task = "Poach ripe quinces in honey syrup.";
  writeTree(box.home, { ".claude/skills/poach-quinces/SKILL.md": skillFile("poach-quinces", task) });
  await box.kitbag("list");
  expect(await box.said(prompt(task))).toContain("- poach-quinces: ");
});

test("with the standing index off, `prepare --all` readies the first hint itself", async () => {
  const box = hookedSandbox({ home: { ...SKILLS, ...settings({ index: { enabled: false } }) } });
  await box.kitbag("prepare", "claude", "--all");
  await box.hook(start());
  expect(await box.said(prompt(TASK))).toContain("- rotate-certificates: ");
});
