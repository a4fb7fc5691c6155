import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { sweeps } from "../support/depth.js";
import { callOnce, requestText, runClaude, runCodex } from "../support/hosts.js";
import { CLI, codes, sandbox } from "../support/sandbox.js";
import { skill, writeTree } from "../support/tree.js";

const RELEASE = {
  "skills/release/SKILL.md": skill("release", {
    description: "Use when cutting a teal release.",
    body: "Tag the teal build.",
  }),
};
const BOTH = ["--host", "claude", "--host", "codex"];

async function added(files, flags = BOTH) {
  const box = sandbox().withoutOwnParts();
  symlinkSync(CLI, join(box.bin, "kitbag"));
  const result = await box.json("add", box.repository("kit", files).url, ...flags, "--yes");
  expect(result.status).toBe(0);
  return { ...box, result, launch: { home: box.home, project: box.project, path: [box.bin], prompt: "hello" } };
}

const texts = ({ requests }) => requests.map(requestText);

describe.each(
  [
    {
      host: "Claude Code",
      id: "claude",
      run: runClaude,
      invoke: (id) => `/${id}`,
      shell: (command) => ({ script: callOnce("Bash", { command }), args: ["--allowedTools", "Bash"] }),
    },
    {
      host: "Codex",
      id: "codex",
      run: (options) => runCodex({ trustProject: true, ...options }),
      invoke: (id) => `$${id}`,
      shell: (cmd) => ({ script: callOnce("exec_command", { cmd }) }),
    },
  ].filter(sweeps),
)("$host", ({ id, run, invoke, shell }) => {
  test("offers its model a skill that was added from a git URL, until clean", async () => {
    const box = await added(RELEASE);
    const [request] = texts(await run(box.launch));
    expect(request).toContain("Use when cutting a teal release.");
    expect(request).not.toContain("Tag the teal build.");
    await box.kitbag("clean");
    expect(texts(await run(box.launch))[0]).not.toContain("teal");
  });

  test("offers every skill that it would have dropped or misread as it was written, each once", async () => {
    const files = {
      "colon/SKILL.md": skill("colon", { description: "Teal when: colon" }),
      "bom/SKILL.md": `\uFEFF${skill("bom", { description: "Teal bom." }).replaceAll("\n", "\r\n")}`,
      "blank/SKILL.md": `\n${skill("blank", { description: "Teal blank." })}`,
      "nameless/SKILL.md": "---\ndescription: Teal nameless.\n---\nSteps.",
      "long/SKILL.md": skill("n".repeat(65), { description: "Teal long." }),
      "bare/SKILL.md": "# Bare\n\nTeal bare.\n\nSteps.",
      "indent/SKILL.md": skill("indent", { description: "Teal indent.", extra: "tags:\n    a: 1\n  b: 2" }),
      "odd/SKILL.md": skill("odd", { description: "Teal odd.", extra: "metadata: text" }),
      "lower/skill.md": skill("lower", { description: "Teal lower." }),
      "one/SKILL.md": skill("twin", { description: "Teal one." }),
      "two/SKILL.md": skill("twin", { description: "Teal two." }),
      "two/inner/SKILL.md": skill("inner", { description: "Teal inner." }),
      "skills/single.md": skill("single", { description: "Teal single." }),
      "skills/any.toml": 'schema_version = 1\nid = "flat"\ndescription = "Teal flat."\ninstructions = "Steps."',
    };
    const [request] = texts(await run((await added(files)).launch));
    const names = "bare. blank. bom. flat. indent. inner. long. lower. nameless. odd. one. single. two.".split(" ");
    expect(request.match(/Teal (when: )?\S+/g).sort()).toEqual([...names, "when: colon"].map((name) => `Teal ${name}`));
  });

  test.each([
    ["disable-model-invocation", { extra: "disable-model-invocation: true" }],
    ["implicit-activation", { fields: { "implicit-activation": false } }],
  ])("keeps a skill with %s from the model, but not from the person", async (_, hiding) => {
    const box = await added({
      ...RELEASE,
      "skills/wipe/SKILL.md": skill("wipe", { description: "Mauve wipe.", body: "Mauve steps.", ...hiding }),
    });
    const [request] = texts(await run(box.launch));
    expect(request).toContain("teal release");
    expect(request).not.toMatch(/Mauve|wipe\/SKILL|- wipe/);
    expect(texts(await run({ ...box.launch, prompt: invoke("wipe") }))[0]).toContain("Mauve steps.");
  });

  test("loads a stub's skill and its dependency by the command that the stub gives", async () => {
    const box = await added({
      ...RELEASE,
      "skills/ship/SKILL.md": skill("ship", { body: "Ship the ochre crate.", fields: { dependencies: "release" } }),
    });
    const command = "kitbag load @kit/ship";
    const [first, second] = texts(await run({ ...box.launch, prompt: invoke("ship"), ...shell(command) }));
    expect(first).toContain(command);
    expect(first).not.toContain("ochre");
    expect(second).toMatch(/Tag the teal build.*Ship the ochre crate/s);
  });

  test("keeps a skill that it ships in the listing exactly where kitbag warns of that", async () => {
    const listing = async (box) => texts(await run(box.launch))[0];
    const entries = (text) => /\n(- .*\n)*- release: .*\n(- .*\n?)*/.exec(text)[0].match(/(?<=^- )[\w-]+/gm);
    const shipped = entries(await listing(await added(RELEASE))).filter((name) => name !== "release");
    const namesakes = shipped.map((name) => [`${name}/SKILL.md`, skill(name, { description: "Teal namesake." })]);
    const box = await added({ ...RELEASE, ...Object.fromEntries(namesakes) }, ["--host", id]);
    const text = await listing(box);
    const kept = shipped.filter((name) => new RegExp(`^- ${name}: (?!Teal namesake)`, "m").test(text));
    const warned = box.result.diagnostics.flatMap(
      ({ message }) => /ships a skill named (\S+),/.exec(message)?.[1] ?? [],
    );
    expect(warned).not.toEqual([]);
    expect(warned).toEqual(kept.sort());
  });

  test("offers a global package in a project that has nothing", async () => {
    const box = await added(RELEASE, ["--global", ...BOTH]);
    expect(texts(await run({ ...box.launch, trustProject: false }))[0]).toContain("Use when cutting a teal release.");
  });

  test("offers the repository's own skills once it is trusted, whichever host's folder they are in", async () => {
    const box = sandbox({
      project: {
        ".kitbag/skills/a/SKILL.md": skill("a", { description: "Teal a." }),
        ".claude/skills/b/SKILL.md": skill("b", { description: "Teal b." }),
        ".agents/skills/c/SKILL.md": skill("c", { description: "Teal c." }),
      },
    });
    const offered = async () => {
      const [request] = texts(await run({ home: box.home, project: box.project, prompt: "hello" }));
      return (request.match(/Teal \w/g) ?? []).sort();
    };
    expect((await box.kitbag("prepare", "claude", "codex")).status).toBe(1);
    expect(await offered()).not.toContain("Teal a");
    await box.kitbag("trust", "--yes");
    await box.kitbag("prepare", "claude", "codex");
    expect(await offered()).toEqual(["Teal a", "Teal b", "Teal c"]);
  });
});

test("Claude Code loads the body when its model asks, and kitbag knows that it runs in Claude Code", async () => {
  const box = await added(RELEASE);
  const loading = await runClaude({ ...box.launch, script: callOnce("Skill", { skill: "release" }) });
  expect(texts(loading).map((text) => text.includes("Tag the teal build."))).toEqual([false, true]);
  await runClaude({
    ...box.launch,
    script: callOnce("Bash", { command: "kitbag load release" }),
    args: ["--allowedTools", "Bash"],
  });
  expect((await box.json("journal")).events).toMatchObject([{ id: "release", host: "claude" }]);
});

test("kitbag knows that it runs in Codex", async () => {
  const box = await added(RELEASE);
  const [, second] = texts(
    await runCodex({ ...box.launch, script: callOnce("exec_command", { cmd: "kitbag capabilities" }) }),
  );
  expect(second).toContain("Host: codex");
});

test("Codex sends no description until it trusts the project, and kitbag warns exactly until then", async () => {
  const box = await added(RELEASE);
  expect(codes(box.result.diagnostics)).toEqual(["HOST_NEEDS_TRUST"]);
  const [before] = texts(await runCodex(box.launch));
  expect(before).toContain("release/SKILL.md");
  expect(before).not.toContain("teal");

  writeTree(box.home, { ".codex/config.toml": `[projects.${JSON.stringify(box.project)}]\ntrust_level = "trusted"\n` });
  expect((await box.json("prepare")).diagnostics).toEqual([]);
  expect(texts(await runCodex(box.launch))[0]).toContain("Use when cutting a teal release.");
});

test("Claude Code runs a body's inline commands, which is why trust counts them as scripts", async () => {
  const body = "!`echo inline-$((1 + 1))`\n\n```!\necho block-$((1 + 2))\n```";
  const box = await added({ "x/SKILL.md": skill("x", { body, extra: "allowed-tools: Bash" }) });
  expect(texts(await runClaude({ ...box.launch, prompt: "/x" }))[0]).toMatch(/inline-2.*block-3/s);
});
