// biome-ignore-all lint/suspicious/noTemplateCurlyInString: hosts write variables this way
// These hosts are small programs that send a request of the test's choosing. test/hosts has the real ones.
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { probeHost } from "../../../src/probe/probe-host.js";
import { watchLitter } from "../../../src/probe/scratch.js";
import { hook, writeHooks } from "../../support/hooks.js";
import { codes, run, sandbox } from "../../support/sandbox.js";
import { executable, readTree, skill, tempTree, writeTree } from "../../support/tree.js";

const json = JSON.stringify;
const listing = (...lines) => `The following skills are available for use with the Skill tool:\n\n${lines.join("\n")}`;

/** Sends `system`, and answers the tool call with `output`, which is JavaScript. */
const session = (system, output = 'command.replace("echo ", "").replace("  ", " ")') => `
const send = (...messages) => fetch(process.env.ANTHROPIC_BASE_URL + "/v1/messages", {
  method: "POST", body: JSON.stringify({ system: ${json(system)}, tools: [{ name: "Bash" }], messages }),
}).then((response) => response.text());
send().then((reply) => { const [command] = /echo \\w+ +\\w+/.exec(reply); return send(command, ${output}); });`;

function setUp({ program = session(listing("- other")), version = "2.1.358", host = "claude", env, ...files } = {}) {
  const box = sandbox(files);
  const started = join(box.root, "started");
  const answer = `if [ "$1" = --version ]; then echo ${version}; else touch ${started}; exec node ${box.root}/host.cjs; fi`;
  writeTree(box.root, { "tmp/": "", "host.cjs": program, [`bin/${host}`]: executable(`#!/bin/sh\n${answer}\n`) });
  const options = { cwd: box.project, env: { ...box.env, TMPDIR: join(box.root, "tmp"), ...env }, host, trust: true };
  return {
    ...box,
    probe: (more) => probeHost({ ...options, ...more }),
    hasStarted: () => existsSync(started),
    leftBehind: () => readdirSync(join(box.root, "tmp")),
  };
}

test("each skill is told by what was listed for it", async () => {
  const names = ["whole", "cut", "bare", "twice", "absent", "replaced"];
  const hidden = (name) => [name, skill(name, { extra: "disable-model-invocation: true" })];
  const skills = [...names.map((name) => [name, skill(name)]), hidden("hidden"), hidden("exposed")];
  const box = setUp({
    project: Object.fromEntries(skills.map(([name, text]) => [`.claude/skills/${name}/SKILL.md`, text])),
    home: { ".claude/skills/mine/SKILL.md": skill("mine") },
    program: session(
      listing(
        "- whole: Use for whole. - And when asked.",
        "- cut: Use f…",
        "- bare",
        "- twice: Use for twice.",
        "- twice: Another.",
        "- replaced: Another.",
        "- exposed: Use for exposed.",
        "- shipped: Its own.",
      ),
    ),
  });
  const report = await box.probe();
  expect(Object.fromEntries(report.skills.map(({ id, status }) => [id, status]))).toEqual({
    whole: "whole",
    cut: "cut",
    bare: "name-only",
    twice: "duplicated",
    absent: "absent",
    replaced: "replaced",
    hidden: "hidden",
    exposed: "exposed",
    mine: "absent",
  });
  expect(report).toMatchObject({ verdict: "failed", otherSkills: [{ id: "shipped", bytes: 20 }] });
  expect(report.diagnostics.map(({ severity, code }) => `${severity} ${code}`)).toEqual([
    "error PROBE_SKILL_ABSENT",
    "error PROBE_SKILL_NAME_ONLY",
    "error PROBE_SKILL_CUT",
    "error PROBE_SKILL_EXPOSED",
    "warning PROBE_SKILL_ABSENT",
    "error PROBE_SKILL_REPLACED",
    "warning PROBE_SKILL_DUPLICATED",
    "warning PROBE_NOTHING_PREPARED",
  ]);
});

test("a listing that the prompt or an instruction file quotes is not the host's", async () => {
  const [inFile, inPrompt] = [
    listing("- paint: Use for paint.", "- both: Use for both."),
    listing("- sand: Use for sand."),
  ];
  const skills = ["paint", "sand", "both", "bot"].map((name) => [`.claude/skills/${name}/SKILL.md`, skill(name)]);
  const box = setUp({
    project: { ...Object.fromEntries(skills), "CLAUDE.md": inFile },
    program: session([listing("- both: Use for both."), inFile, inPrompt]),
  });
  expect((await box.probe({ prompt: inPrompt })).skills).toMatchObject([
    { id: "bot", status: "absent" },
    { id: "both", status: "whole" },
    { id: "paint", status: "absent" },
    { id: "sand", status: "absent" },
  ]);
});

test("a skill may ask to be hidden in other words, and one of the user's that is listed anyway fails nothing", async () => {
  const hidden = (name, word) => skill(name, { extra: `disable-model-invocation: ${word}` });
  const box = setUp({
    project: { ".claude/skills/a/SKILL.md": hidden("a", '"true"'), ".claude/skills/b/SKILL.md": hidden("b", "yes") },
    home: { ".claude/skills/mine/SKILL.md": hidden("mine", "true") },
    program: session(listing("- mine: Use for mine.")),
  });
  expect(await box.probe()).toMatchObject({
    verdict: "passed",
    skills: [{ status: "hidden" }, { status: "hidden" }, { status: "exposed" }],
  });
});

test("a fault in a skill's own file is named as the likely cause", async () => {
  const box = setUp({
    project: {
      ".claude/skills/marked/SKILL.md": `\uFEFF${skill("marked")}`,
      ".claude/skills/mute/SKILL.md": "---\nname: mute\n---\nSteps.\n",
      ".claude/skills/noted/SKILL.md": skill("noted", { description: "Use when: it breaks # often" }),
    },
    program: session(listing("- noted: Use when: it breaks")),
  });
  expect((await box.probe()).diagnostics.slice(0, 3).map(({ message }) => message)).toEqual([
    expect.stringMatching(/marked.*byte-order mark/),
    expect.stringMatching(/mute.*wants a description/),
    expect.stringMatching(/noted.*for a comment/),
  ]);
});

test("a prepared skill whose copy is gone is absent, and a context file that did not arrive is named", async () => {
  const box = setUp({ project: { ".kitbag/skills/paint/SKILL.md": skill("paint"), "CLAUDE.md": "Use tabs.\n" } });
  await box.withoutOwnParts().kitbag("prepare", "claude", "--trust");
  rmSync(join(box.project, ".claude/skills/paint"), { recursive: true });
  const report = await box.probe();
  expect(report).toMatchObject({ verdict: "failed", skills: [{ id: "paint", status: "absent", prepared: true }] });
  expect(codes(report.diagnostics)).toEqual(["PROBE_SKILL_ABSENT", "PROBE_CONTEXT_ABSENT"]);
});

test.each([
  ["a version that is far off", { version: "3.0.0" }, /3\.0\.0 is too far/, false],
  ["no version", { version: "unknown" }, /did not give its version/, false],
  ["no request", { program: "console.error('No luck.')" }, /began no session.*No luck/, true],
  ["a listing of another form", { program: session("Skills: paint") }, /no list of skills/, true],
  [
    "no answer to the call",
    { program: session(listing("- paint: Use for paint."), "process.exit()") },
    /before it answered/,
    true,
  ],
])("%s gives could not tell", async (_, host, message, hasStarted) => {
  const box = setUp({ ...host, project: { ".claude/skills/paint/SKILL.md": skill("paint") } });
  const report = await box.probe();
  expect([report.verdict, box.hasStarted()]).toEqual(["unknown", hasStarted]);
  expect(report.diagnostics[0]).toMatchObject({
    code: "PROBE_COULD_NOT_TELL",
    message: expect.stringMatching(message),
  });
});

test.each([
  ["the call ran", undefined, "not-fired", "failed"],
  ["the host refused the call", '"Not allowed: " + command', "unknown", "unknown"],
])("a tool hook that left no trace, when %s", async (_, output, status, verdict) => {
  const box = setUp({ program: session(listing("- other"), output) });
  writeHooks("claude", [hook("guard", {}, { event: "PreToolUse", matcher: "Bash", command: "true" })], box);
  expect(await box.probe()).toMatchObject({ verdict, hooks: [{ id: "guard", status }] });
});

test("a hook whose runner does nothing has not fired, and the user's own are listed without their commands", async () => {
  const mine = { hooks: { Stop: [{ hooks: [{ type: "command", command: "notify secret-word" }] }] } };
  const box = setUp({ home: { ".claude/settings.json": json(mine) } });
  writeHooks("claude", [hook("greet", {}, { event: "SessionStart", command: "true" })], box);
  writeTree(box.project, { ".claude/hooks/kitbag-run.mjs": "// Emptied." });
  const report = await box.probe();
  expect(report).toMatchObject({ verdict: "failed", hooks: [{ status: "not-fired" }, { status: "not-traced" }] });
  expect(json(report)).not.toContain("secret-word");
});

const plainHooks = (...items) => json({ hooks: { Stop: [{ hooks: items }] } });
const runs = (command) => ({ type: "command", command });

test("a plain hook fails when its script is gone or cannot start, in whichever settings file", async () => {
  const box = setUp({
    project: {
      "here.sh": executable("#!/bin/sh\n"),
      "text.sh": "#!/bin/sh\n",
      ".claude/settings.json": plainHooks({ type: "prompt" }, runs('"$CLAUDE_PROJECT_DIR"/here.sh'), runs("./text.sh")),
      ".claude/settings.local.json": plainHooks(runs("node scripts/gone.mjs secret-word")),
    },
    home: { ".claude/settings.json": plainHooks(runs("python3 ~/gone.py")) },
  });
  const report = await box.probe();
  expect(report.verdict).toBe("failed");
  expect(report.hooks.map(({ scope, status }) => `${scope} ${status}`)).toEqual([
    "project not-traced",
    "global failed",
    "project not-traced",
    "project failed",
    "project failed",
  ]);
  expect(report.diagnostics.slice(0, 3).map(({ message }) => message.split(": its script ")[1])).toEqual([
    `${box.home}/gone.py is gone`,
    `${box.project}/text.sh is not executable`,
    `${box.project}/scripts/gone.mjs is gone`,
  ]);
  expect(json(report)).not.toContain("secret-word");
});

test("a plain hook fails the probe when the host runs no hooks", async () => {
  const project = { ".claude/settings.json": plainHooks(runs("true")) };
  const box = setUp({ project, home: { ".claude/settings.json": json({ disableAllHooks: true }) } });
  const { verdict, diagnostics } = await box.probe();
  expect([verdict, diagnostics[0].code]).toEqual(["failed", "HOST_NEEDS_TRUST"]);
});

test("a prepared hook that nothing starts fails when the project's script for it is gone", async () => {
  const box = setUp({
    project: {
      "air.json": json({ name: "kit", catalogs: ["."] }),
      "hooks.json": json({ edits: { description: "Checks edits.", path: "edits" } }),
      "edits/HOOK.json": json({ event: "pre_tool_call", matcher: "Write", command: "node scripts/check.mjs" }),
      "scripts/check.mjs": "",
    },
  });
  await box.withoutOwnParts().kitbag("prepare", "claude", "--trust", "--hook", "edits");
  expect(await box.probe()).toMatchObject({ verdict: "passed", hooks: [{ status: "not-exercised" }] });
  rmSync(join(box.project, "scripts/check.mjs"));
  expect(await box.probe()).toMatchObject({ verdict: "failed", hooks: [{ id: "edits", status: "failed" }] });
});

test("a server that kitbag tries by itself gets no model's key, and one that needs it could not be told", async () => {
  const script = 'require("fs").writeFileSync("key", process.env.KEY); process.exit(1)';
  const asks = { command: "node", args: ["-e", script], env: { KEY: "${OPENAI_API_KEY}" } };
  const box = setUp({ project: { ".mcp.json": json({ mcpServers: { asks } }) }, env: { OPENAI_API_KEY: "s3cret" } });
  const report = await box.probe();
  expect(readTree(box.project).key).toBe("kitbag-probe");
  expect(report).toMatchObject({ verdict: "unknown", servers: [{ status: "unknown" }] });
  expect(report.diagnostics[0].message).toContain("only a placeholder for its OPENAI_API_KEY");
});

test.each([
  ["claude", ".claude/settings.json", json({ env: { ANTHROPIC_BASE_URL: "http://secret" } }), "env.ANTHROPIC_BASE_URL"],
  ["claude", ".claude/settings.local.json", json({ env: { CLAUDE_CODE_USE_VERTEX: "1" } }), "CLAUDE_CODE_USE_VERTEX"],
  ["claude", ".claude/settings.json", json({ env: { https_proxy: "http://secret" } }), "https_proxy"],
  ["claude", ".claude/settings.json", json({ apiKeyHelper: "echo secret" }), "apiKeyHelper"],
  ["claude", ".claude/settings.json", '{ "env": {}, "env": { "ANTHROPIC_BASE_URL": "secret" } }', "appears twice"],
  ["claude", ".claude/settings.local.json", '{ "env": { "ANTHROPIC_API_KEY": secret } }', "Not valid JSON"],
  ["codex", ".codex/config.toml", 'model_provider = "secret"', "model_provider"],
  ["gemini", ".gemini/settings.json", json({ security: { auth: { selectedType: "vertex-ai" } } }), "selectedType"],
])("%s is not started when %s holds %s", async (host, file, text, named) => {
  const box = setUp({ host, project: { [file]: text } });
  const error = await box.probe().catch((thrown) => thrown);
  expect(error).toMatchObject({ path: join(box.project, file), message: expect.stringContaining(named) });
  expect(error.message).not.toContain("secret");
  expect([box.hasStarted(), box.leftBehind()]).toEqual([false, []]);
});

test("managed settings that lead elsewhere are refused too", async () => {
  const managed = tempTree({ "managed-settings.d/10.json": json({ env: { CLAUDE_CODE_USE_BEDROCK: "1" } }) });
  const box = setUp({ env: { CLAUDE_CODE_MANAGED_SETTINGS_PATH: managed } });
  await expect(box.probe()).rejects.toMatchObject({ code: "PROBE_REFUSED" });
});

test("the host finds none of the user's credentials, in its environment or in its private folder", async () => {
  const program = `const { KITBAG_PROBE: scratch, HOME } = process.env, fs = require("fs");
    const files = fs.readdirSync(scratch, { recursive: true }).map((name) => scratch + "/" + name).filter((path) => fs.statSync(path).isFile());
    const found = [process.env, files.map((path) => fs.readFileSync(path, "utf8"))];
    fs.writeFileSync(HOME + "/found", JSON.stringify({ mode: fs.statSync(scratch).mode & 0o777, found }));`;
  const box = setUp({
    program,
    env: Object.fromEntries(
      [
        "ANTHROPIC_API_KEY",
        "ANTHROPIC_AUTH_TOKEN",
        "ANTHROPIC_CUSTOM_HEADERS",
        "CLAUDE_CODE_OAUTH_TOKEN",
        "OPENAI_API_KEY",
      ].map((name) => [name, "s3cret"]),
    ),
    home: {
      ".claude/.credentials.json": "s3cret",
      ".claude.json": json({ primaryApiKey: "s3cret", projects: { "/another": { history: "s3cret" } } }),
      ".claude/settings.json": json({ model: "chosen-model", env: { ANTHROPIC_AUTH_TOKEN: "s3cret" } }),
    },
  });
  const { diagnostics } = await box.probe();
  const found = readFileSync(join(box.home, "found"), "utf8");
  expect(found).toContain("chosen-model");
  expect(found).not.toContain("s3cret");
  expect(JSON.parse(found).mode).toBe(0o700);
  expect(diagnostics.at(-1).message).toContain("without these settings of yours: env.ANTHROPIC_AUTH_TOKEN");
});

test("an untrusted repository is refused, and so is a server of its own that was never accepted", async () => {
  const box = setUp({ project: { ".mcp.json": json({ mcpServers: { theirs: { command: "true" } } }) } });
  const refusal = (text) => ({ code: "REPOSITORY_UNTRUSTED", message: expect.stringContaining(text) });
  await expect(box.probe({ trust: false })).rejects.toMatchObject(refusal("not trusted it"));
  await expect(box.probe({ trust: false, confirmTrust: async () => true })).rejects.toMatchObject(refusal("theirs"));
  expect(box.hasStarted()).toBe(false);
});

test("Cursor, a host that is not installed, and an empty prompt each get their own message", async () => {
  const box = setUp();
  await expect(box.probe({ host: "cursor" })).rejects.toMatchObject({ code: "HOST_NOT_PROBEABLE" });
  await expect(box.probe({ host: "pi" })).rejects.toMatchObject({ code: "HOST_MISSING" });
  await expect(box.probe({ prompt: " " })).rejects.toMatchObject({ code: "USAGE" });
});

test("an interruption ends the host and what it started in another group, and deletes its folder", async () => {
  const box = setUp({
    program: `const hook = require("child_process").spawn("node", ["-e", "setTimeout(() => {}, 90000)"], { detached: true });
      require("fs").writeFileSync("hook", String(hook.pid));
      require("fs").writeFileSync("pid", String(process.pid));`,
  });
  const controller = new AbortController();
  const report = box.probe({ signal: controller.signal });
  const pid = await vi.waitUntil(() => Number(readTree(box.project).pid), { timeout: 60_000 });
  controller.abort();
  expect(await report).toMatchObject({ verdict: "unknown" });
  expect(() => process.kill(pid, 0)).toThrow("ESRCH");
  // A killed orphan stays in the table where nothing reaps it.
  const state = async () => (await run("ps", ["-o", "stat=", "-p", readTree(box.project).hook], {})).stdout;
  await expect.poll(state, { timeout: 20_000 }).toMatch(/^\s*(Z|$)/);
  expect(box.leftBehind()).toEqual([]);
});

test("what a host leaves in the project is taken away, but not an edit of the user's", () => {
  const root = tempTree({ "a.json": '{ "a": 1 } // mine', "b.json": "{}" });
  const tidy = watchLitter(["a.json", "b.json", "new"].map((name) => join(root, name)));
  writeTree(root, { "a.json": '{ "$schema": "x", "a": 1 }', "b.json": '{ "b": 2 }', "new/file": "" });
  tidy();
  expect(readTree(root)).toEqual({ "a.json": '{ "a": 1 } // mine', "b.json": '{ "b": 2 }' });
});
