import { join } from "node:path";
import { expect, test } from "vitest";
import { parseToml } from "../../../src/base/toml.js";
import { SKILL_POINTER } from "../../../src/disclosure/standing-index-pointer.js";
import { hostsNamed } from "../../../src/hosts/hosts.js";
import { optionValues } from "../../../src/hosts/launch-arguments.js";
import { ownHook } from "../../../src/hosts/own-hook.js";
import { planLaunch } from "../../../src/launch/plan.js";
import { sandbox } from "../../support/sandbox.js";
import { executable, skill, writeTree } from "../../support/tree.js";

const own = (id, options) => ({ [`.config/kitbag/skills/${id}/SKILL.md`]: skill("x", options) });
const settings = (values) => ({ ".config/kitbag/config.json": JSON.stringify(values) });

function planner(files) {
  const box = sandbox(files);
  for (const host of ["claude", "codex", "pi", "gemini", "opencode"]) writeTree(box.bin, { [host]: executable("") });
  const plan = (host, { env, ...options } = {}) =>
    planLaunch({ cwd: box.project, env: { ...box.env, ...env }, host, ...options });
  return { box, plan };
}

/** What Codex is left with, the last override winning. */
function instructionsOf({ args }) {
  const last = optionValues(args, ["-c", "--config"]).findLast((text) => text.startsWith("developer_instructions"));
  return last && parseToml(last, "-c").developer_instructions;
}

test("only an orchestrator is shown the library, and --bare leaves out the context", async () => {
  const { plan } = planner({ home: { ...own("tides"), ".claude/CLAUDE.md": "Be kind." } });
  expect(instructionsOf(await plan("codex"))).toMatch(/- tides: .*Be kind/s);
  for (const role of ["worker", "single"]) {
    expect(instructionsOf(await plan("codex", { role, bare: true }))).toBe(SKILL_POINTER);
    const { stubs, folder, args } = await plan("claude", { role });
    expect([stubs.listed, "plugin/agents/worker.md" in folder.files]).toEqual([[], false]);
    expect(args.join()).not.toContain("kitbag:worker");
  }
});

test("stubs share the budget with what the host lists itself, pins first, and hidden ones are free", async () => {
  const description = "d".repeat(200);
  const many = Array.from({ length: 60 }, (_, at) => own(`s${at + 10}`, { description }));
  const hidden = own("zz", { description, extra: "disable-model-invocation: true" });
  const native = { ".claude/skills/native/SKILL.md": skill("native", { description: "n".repeat(1000) }) };
  const { plan } = planner({
    home: Object.assign({}, ...many, hidden, native, settings({ listing: { pin: ["s69"] } })),
  });
  const { stubs, env } = await plan("claude");
  const bytes = 1011 + SKILL_POINTER.length + stubs.listed.length * `- kitbag:s10: ${description}\n`.length;
  expect(bytes).toBeLessThanOrEqual(8192);
  expect(bytes).toBeGreaterThan(8192 - 400);
  expect([stubs.listed[0], stubs.hidden, env.KITBAG_LISTED]).toEqual(["s69", ["zz"], "1"]);
});

test("ids that Claude Code would spell alike get names of their own", async () => {
  const { plan } = planner({ home: Object.assign({}, ...["a b", "a-b", "a.b", "조수", "항구"].map((id) => own(id))) });
  const loads = Object.entries((await plan("claude")).folder.files).flatMap(([path, text]) =>
    text.includes("@operator/") ? [[path.split("/")[2], /kitbag load (.*)/.exec(text)[1]]] : [],
  );
  expect(Object.fromEntries(loads)).toEqual({
    "a-b": "@operator/a-b",
    "a-b-2": "'@operator/a b'",
    "a-b-3": "@operator/a.b",
    skill: "'@operator/조수'",
    "skill-2": "'@operator/항구'",
  });
});

test("settings turn the index and the allow rules off", async () => {
  const { plan } = planner({
    home: { ...own("tides"), ...settings({ index: { enabled: false }, gateway: { allowRules: false } }) },
  });
  const { stubs, args } = await plan("claude");
  expect([stubs.listed, optionValues(args, ["--allowedTools"])]).toEqual([[], []]);
  expect(instructionsOf(await plan("codex", { role: "worker" }))).toBeUndefined();
  expect((await plan("gemini")).args).toEqual([]);
});

test.each([
  [["exec", "-c", 'developer_instructions="Typed."'], "Typed."],
  [["--config=developer_instructions=Bare words.", "resume"], "Bare words."],
  [["-cdeveloper_instructions='Tight.'"], "Tight."],
  [["-p", "calm"], "Profile."],
  [["--", "-c", "developer_instructions=Prompt."], "User."],
])("Codex keeps the instructions in force with %j", async (args, kept) => {
  const { plan } = planner({
    home: {
      ".codex/config.toml": 'developer_instructions = "User."',
      ".codex/calm.config.toml": 'developer_instructions = "Profile."',
    },
    project: { ".codex/config.toml": 'developer_instructions = "From a project that Codex does not trust."' },
  });
  expect(instructionsOf(await plan("codex", { args, role: "worker" }))).toBe(`${kept}\n\n${SKILL_POINTER}`);
});

test("a run inside another's session keeps nothing of that seat", async () => {
  const { plan } = planner({ env: { OPENCODE_CONFIG_CONTENT: '{ "plugin": ["mine"], /* and */ "model": "m", }' } });
  const outer = await plan("opencode", { bare: true });
  const inner = await plan("opencode", { role: "worker", env: { ...outer.env, KITBAG_LISTED: "1", CLAUDECODE: "1" } });
  const removed = Object.keys(inner.env).filter((name) => inner.env[name] === undefined);
  expect(removed.sort()).toEqual(["CLAUDECODE", "KITBAG_BARE", "KITBAG_LISTED"]);
  expect(inner.env.OPENCODE_CONFIG_CONTENT).toBe(
    (await plan("opencode", { role: "worker" })).env.OPENCODE_CONFIG_CONTENT,
  );
  expect(JSON.parse(inner.env.OPENCODE_CONFIG_CONTENT)).toMatchObject({
    model: "m",
    plugin: expect.arrayContaining(["mine"]),
  });
});

test.each([
  [undefined, undefined],
  [{ bash: "deny" }, { bash: "deny" }],
  [
    "ask",
    { "*": "ask", bash: { "*": "ask", "kitbag match *": "allow", "kitbag load *": "allow", "kitbag read *": "allow" } },
  ],
  [
    { bash: { "*": "ask", "kitbag load *": "deny" } },
    { bash: { "*": "ask", "kitbag match *": "allow", "kitbag load *": "deny", "kitbag read *": "allow" } },
  ],
])("OpenCode's permission %j gets rules only where it would ask", async (permission, expected) => {
  const { files } = (await planner().plan("opencode")).folder;
  const { KitbagRules } = await import(`data:text/javascript,${encodeURIComponent(files["plugins/kitbag-rules.js"])}`);
  const config = { permission };
  await (await KitbagRules()).config(config);
  expect(JSON.stringify(config.permission)).toBe(JSON.stringify(expected));
});

test("a subcommand that starts no session is left as typed, and asks for no trust", async () => {
  const { box, plan } = planner({ project: { ".kitbag/skills/own/SKILL.md": skill("own") } });
  expect(await plan("pi", { args: ["list"] })).toMatchObject({
    program: join(box.bin, "pi"),
    args: ["list"],
    diagnostics: [],
  });
});

test("a prepared hook that Codex may not run leaves the telling to the prompt, and is told so", async () => {
  const { item } = hostsNamed(["codex"])[0].hooks.translate(ownHook(), "global").registrations[0];
  const { plan } = planner({
    home: { ".codex/hooks.json": JSON.stringify({ hooks: { SessionStart: [{ hooks: [item] }] } }) },
  });
  const doubtful = await plan("codex");
  expect(instructionsOf(doubtful)).toContain("- kitbag-guide: ");
  expect(doubtful.env).toMatchObject({ KITBAG_LISTED: "1", KITBAG_BARE: "1" });
  const certain = await plan("codex", { args: ["--dangerously-bypass-hook-trust"] });
  expect([instructionsOf(certain), certain.env.KITBAG_LISTED, certain.env.KITBAG_BARE]).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
});

test.each([
  [{}, [], true],
  [settings({ hooks: { enabled: false } }), [], false],
  [{ ".claude/settings.json": '{ "disableAllHooks": true }' }, [], false],
  [{}, ["--settings", '{ "disableAllHooks": true }'], false],
])("with %j and %j, Claude Code gets the pointer from the hook or else the prompt", async (home, args, byHook) => {
  const plan = await planner({ home }).plan("claude", { args });
  expect("plugin/hooks/hooks.json" in plan.folder.files).toBe(byHook);
  expect(plan.args.join().includes(SKILL_POINTER)).toBe(!byHook);
});
