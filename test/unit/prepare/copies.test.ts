import { describe, expect, test } from "vitest";
import { codes, plainSettings } from "../../support/sandbox.js";
import { executable, link, readTree, skill, writeTree } from "../../support/tree.js";
import { CODEX_CONFIG, changed, MARKER, project, RECORD, SETTING, writeTimes } from "./project.js";

const HIDDEN = "disable-model-invocation: true";
const HIDING_FILE = "policy:\n  allow_implicit_invocation: false\n";
const forms = ({ hosts }) => hosts.flatMap(({ host, skills }) => skills.map(({ id, form }) => `${host} ${id} ${form}`));

describe("whole copies", () => {
  test("a package's font, PDF and script arrive with their bytes and modes", async () => {
    const bundle = {
      "SKILL.md": "---\r\nname: art   # odd, yet valid\r\ndescription: >\r\n  Draws\r\n  things.\r\n---\r\nDraw.",
      "assets/font.ttf": Buffer.from([0, 1, 0, 0, 0xff, 0xfe, 13, 10]),
      "assets/guide.pdf": Buffer.from("%PDF-1.7\n%\xe2\xe3\xcf\xd3\r\n", "latin1"),
      "scripts/draw.sh": executable("#!/bin/sh\n"),
    };
    const box = project();
    const { url } = box.repository("kit", bundle);
    box.write({ "kitbag.json": plainSettings({ hosts: ["claude", "codex"], packages: { kit: { url } } }) });

    expect((await box.prepare()).diagnostics).toEqual([]);
    expect(box.delivered(".claude/skills/art")).toEqual(bundle);
    expect(box.delivered(".agents/skills/art")).toEqual(bundle);
  });

  test.each([
    {
      fault: "an unquoted colon",
      source: { "a/SKILL.md": "---\nname: a\ndescription: Use when: reviewing\nuser-invocable: false\n---\nGo.\n" },
      frontMatter: 'name: a\ndescription: "Use when: reviewing"\nuser-invocable: false',
    },
    { fault: "a BOM", source: { "a/SKILL.md": "\uFEFF---\nname: a\ndescription: Use.\n---\nGo.\n" } },
    { fault: "a space after ---", source: { "a/SKILL.md": "--- \nname: a\ndescription: Use.\n---\nGo.\n" } },
    { fault: "no name", source: { "a/SKILL.md": "---\ndescription: Use.\n---\nGo.\n" } },
    { fault: "too long a name", source: { "a/SKILL.md": `---\nname: ${"n".repeat(65)}\ndescription: Use.\n---\nGo.` } },
    {
      fault: "a number for a name",
      source: { "a/SKILL.md": "---\nname: 123\ndescription: Use.\n---\nGo.\n" },
      frontMatter: 'name: "123"\ndescription: Use.',
    },
    {
      fault: "a number for a description",
      source: { "a/SKILL.md": "---\nname: a\ndescription: 404\n---\nGo.\n" },
      frontMatter: 'name: a\ndescription: "404"',
    },
    {
      fault: "no description",
      source: { "a/SKILL.md": "---\nname: a\n---\nGo.\n" },
      frontMatter: "name: a\ndescription: Go.",
    },
    { fault: "no front matter", source: { "a.md": "Go.\n" }, frontMatter: "name: a\ndescription: Go." },
    {
      fault: "a YAML manifest",
      source: { "any.yaml": "schema_version: 1\nid: a\ndescription: Use.\ninstructions: Go.\n" },
    },
    {
      fault: "a TOML manifest",
      source: { "any.toml": 'schema_version = 1\nid = "a"\ndescription = "Use."\ninstructions = "Go."\n' },
    },
  ])("a skill with $fault is rewritten so that hosts read it", async ({ source, frontMatter }) => {
    const box = project();
    writeTree(box.at(".kitbag/skills"), source);
    await box.prepare();
    const expected = { "a/SKILL.md": `---\n${frontMatter ?? "name: a\ndescription: Use."}\n---\n\nGo.\n` };
    expect(box.delivered(".claude/skills")).toEqual(expected);
    expect(box.delivered(".agents/skills")).toEqual(expected);
    expect(box.tree(".kitbag/skills")).toEqual(source);
  });

  test("a hiding key in quotes, which hosts ignore, is rewritten as a boolean", async () => {
    const text = (value) => `---\nname: a\ndescription: Use.\ndisable-model-invocation: ${value}\n---\n\nGo.\n`;
    const box = project({ ".kitbag/skills/a/SKILL.md": text('"true"') });
    await box.prepare();
    expect(box.delivered(".claude/skills")).toEqual({ "a/SKILL.md": text("true") });
  });

  test("a sound single-file skill keeps its bytes, and gains a folder even in a host's own skills folder", async () => {
    const box = project({ ".claude/skills/a.md": skill("a") });
    await box.prepare();
    expect(box.delivered(".claude/skills")).toEqual({ "a.md": skill("a"), "a/SKILL.md": skill("a") });
  });

  test("skills that share a name go by their ids, and a name of its own is kept", async () => {
    const named = (name) => skill(name, { description: "Use.", body: "Go." });
    const box = project({
      ".kitbag/skills/one/SKILL.md": named("same"),
      ".kitbag/skills/two/SKILL.md": named("same"),
      ".kitbag/skills/three/SKILL.md": named("one"),
      ".kitbag/skills/four/SKILL.md": named("unique"),
    });
    await box.prepare();
    expect(box.delivered(".agents/skills")).toEqual({
      "one/SKILL.md": named("one"),
      "two/SKILL.md": named("two"),
      "three/SKILL.md": named("three"),
      "four/SKILL.md": named("unique"),
    });
  });

  test("grouped and nested skills are delivered flat, each once", async () => {
    const box = project({
      ".kitbag/skills/group/outer/SKILL.md": skill("outer"),
      ".kitbag/skills/group/outer/more/notes.md": "Notes",
      ".kitbag/skills/group/outer/more/inner/SKILL.md": skill("inner"),
    });
    await box.prepare();
    expect(box.delivered(".agents/skills")).toEqual({
      "inner/SKILL.md": skill("inner"),
      "outer/SKILL.md": skill("outer"),
      "outer/more/notes.md": "Notes",
    });
  });
});

describe("stubs", () => {
  test.each([{ "required-capabilities": "shell.exec" }, { "required-integrations": "linear" }, { dependencies: "b" }])(
    "a skill with %o arrives as a call of kitbag load",
    async (fields) => {
      const box = project({
        ".kitbag/skills/a/SKILL.md": skill("a", { fields }),
        ".kitbag/skills/a/references/more.md": "More",
        ".kitbag/skills/b/SKILL.md": skill("b"),
      });
      const result = await box.prepare({ hosts: ["claude"] });

      expect(forms(result)).toEqual(["claude a stub", "claude b copy"]);
      expect(codes(result.diagnostics)).toEqual(["KITBAG_NOT_ON_PATH"]);
      expect(box.delivered(".claude/skills/a")).toEqual({
        "SKILL.md": expect.stringMatching(/^---\nname: a\ndescription: Use for a\.\n---\n.*kitbag load @repo\/a\n/s),
      });
      expect(box.read(".claude/skills/a/SKILL.md")).not.toContain("Steps of a");
    },
  );

  test("a stub stays hidden from Codex when only agents/openai.yaml hides its skill", async () => {
    const box = project({
      ".kitbag/skills/a/SKILL.md": skill("a", { fields: { "required-integrations": "linear" } }),
      ".kitbag/skills/a/agents/openai.yaml": HIDING_FILE,
    });
    await box.prepare();
    expect(box.read(".agents/skills/a/agents/openai.yaml")).toBe(HIDING_FILE);
  });
});

describe("hidden skills", () => {
  const hidden = skill("a", { extra: HIDDEN });

  test("only Codex's copy gains the file that hides it", async () => {
    const box = project({ ".kitbag/skills/a/SKILL.md": hidden });
    await box.prepare();
    expect(box.delivered(".claude/skills/a")).toEqual({ "SKILL.md": hidden });
    expect(box.delivered(".agents/skills/a")).toEqual({ "SKILL.md": hidden, "agents/openai.yaml": HIDING_FILE });
  });

  test.each([{ "implicit-activation": "false" }, { "implicit-activation": "false", dependencies: "b" }])(
    "a skill with %o gets both hosts' own switches",
    async (fields) => {
      const box = project({ ".kitbag/skills/a/SKILL.md": skill("a", { fields }) });
      await box.prepare();
      expect(box.read(".claude/skills/a/SKILL.md")).toContain(`\n${HIDDEN}\n`);
      expect(box.read(".agents/skills/a/agents/openai.yaml")).toBe(HIDING_FILE);
    },
  );

  test.each([
    [
      "interface:\n  display_name: A\npolicy:\n  products: [cli]\n  allow_implicit_invocation: true\n",
      "interface:\n  display_name: A\npolicy:\n  products:\n    - cli\n  allow_implicit_invocation: false\n",
    ],
    ["policy: { allow_implicit_invocation: false } # mine\n", "policy: { allow_implicit_invocation: false } # mine\n"],
    ["", HIDING_FILE],
  ])("an agents/openai.yaml of %j is merged", async (own, merged) => {
    const box = project({ ".kitbag/skills/a/SKILL.md": hidden, ".kitbag/skills/a/agents/openai.yaml": own });
    await box.prepare();
    expect(box.read(".agents/skills/a/agents/openai.yaml")).toBe(merged);
    expect(box.read(".claude/skills/a/agents/openai.yaml")).toBe(own);
  });

  test("one that cannot be hidden is kept from Codex, and costs no other", async () => {
    const box = project({
      ".kitbag/skills/a/SKILL.md": hidden,
      ".kitbag/skills/a/agents/openai.yaml": "policy: [",
      ".kitbag/skills/b/SKILL.md": skill("b"),
    });
    const result = await box.prepare();
    expect(box.said(result)).toEqual(["YAML_INVALID .kitbag/skills/a/agents/openai.yaml"]);
    expect(forms(result)).toEqual(["claude a copy", "claude b copy", "codex b copy"]);
  });
});

describe("skills that a host reads in place", () => {
  test("each host gets only what it would not find", async () => {
    const box = project({
      ".claude/skills/c/SKILL.md": skill("c"),
      ".agents/skills/a/SKILL.md": skill("a"),
      ".agents/skills/group/deep/SKILL.md": skill("deep"),
      ".claude/skills/group/low/SKILL.md": skill("low"),
    });
    const result = await box.prepare();
    expect(result.diagnostics).toEqual([]);
    expect(forms(result)).toEqual([
      ...["claude a copy", "claude c in-place", "claude deep copy", "claude low copy"],
      ...["codex a in-place", "codex c copy", "codex deep in-place", "codex low copy"],
    ]);
  });

  test.each([
    [".agents/skills/a", "../../.kitbag/skills/a"],
    [".agents/skills/alias", "../../.kitbag/skills/a"],
    [".agents/skills/team", "../../.kitbag/skills"],
    [".agents/skills", "../.kitbag/skills"],
  ])("a link from %s to %s needs no copy", async (path, target) => {
    const box = project({ ".kitbag/skills/a/SKILL.md": skill("a"), [path]: link(target) });
    const result = await box.prepare({ hosts: ["codex"] });
    expect(forms(result)).toEqual(["codex a in-place"]);
    expect(changed(result)).toEqual([`add ${CODEX_CONFIG}`]);
  });

  test("a copy goes once the host reads the source itself", async () => {
    const box = project({ ".kitbag/skills/a/SKILL.md": skill("a") });
    await box.prepare();
    box.write({ ".kitbag/skills/a": null, ".agents/skills/group/a/SKILL.md": skill("a") });
    expect(changed(await box.prepare())).toEqual(["remove .agents/skills/a"]);
  });

  test("whatever the host will get wrong is named, and the user's files are not touched", async () => {
    const box = project({
      ".agents/skills/bare/SKILL.md": "---\ndescription: Use.\n---\nGo.",
      ".agents/skills/gated/SKILL.md": skill("gated", { fields: { "required-integrations": "linear" } }),
      ".agents/skills/hidden/SKILL.md": skill("hidden", { extra: HIDDEN }),
      ".agents/skills/linked/SKILL.md": link("../../../docs/linked/SKILL.md"),
      "docs/linked/SKILL.md": skill("linked"),
    });
    const before = box.tree(".agents");
    expect(box.said(await box.prepare({ hosts: ["codex"] }))).toEqual([
      "SKILL_NOT_PORTABLE .agents/skills/bare/SKILL.md",
      "GATES_BYPASSED .agents/skills/gated/SKILL.md",
      "HIDDEN_SKILL_SHOWN .agents/skills/hidden/SKILL.md",
      "SKILL_NOT_PORTABLE .agents/skills/linked/SKILL.md",
    ]);
    expect(box.tree(".agents")).toEqual(before);
  });
});

describe("when .claude/skills is a link to .agents/skills", () => {
  const files = { ".claude/skills": link("../.agents/skills"), ".kitbag/skills/a/SKILL.md": skill("a") };

  test.each([
    ["that holds a skill", { ".agents/skills/mine/SKILL.md": skill("mine") }],
    ["that is empty", { ".agents/skills/": "" }],
    ["that does not exist", {}],
  ])("%s, one copy serves both, and clean restores it", async (_, more) => {
    const box = project({ ...files, ...more });
    const before = box.tree();
    const result = await box.prepare();
    expect(changed(result)).toEqual(["add .agents/skills/a", `add ${CODEX_CONFIG}`]);
    expect(result.diagnostics).toEqual([]);
    expect(box.read(".claude/skills/a/SKILL.md")).toBe(skill("a"));
    await box.clean();
    expect(box.tree()).toEqual(before);
  });

  test("a run for Claude Code alone still hides a hidden skill from Codex", async () => {
    const box = project({ ...files, ".kitbag/skills/a/SKILL.md": skill("a", { extra: HIDDEN }) });
    await box.prepare({ hosts: ["claude"] });
    expect(box.read(".agents/skills/a/agents/openai.yaml")).toBe(HIDING_FILE);
  });

  test("copies for Claude Code do not make Codex a chosen host", async () => {
    const box = project({ ...files, "kitbag.json": plainSettings() });
    await box.prepare({ hosts: ["claude"] });
    expect(await box.prepare()).toMatchObject({ hosts: [{ host: "claude" }], changes: [] });
  });

  test("the copies stay when one of the two hosts leaves", async () => {
    const box = project(files);
    await box.prepare();
    box.write({ "kitbag.json": plainSettings({ hosts: ["claude"] }) });
    expect(changed(await box.prepare())).toEqual([`remove ${CODEX_CONFIG}`]);
  });
});

describe("the output", () => {
  const files = {
    ".kitbag/skills/a/SKILL.md": skill("a", { extra: HIDDEN }),
    ".kitbag/skills/b/SKILL.md": skill("b", { fields: { dependencies: "a" } }),
    ".kitbag/skills/c.md": "No front matter.",
    "app/.agents/skills/local/SKILL.md": skill("local"),
  };

  test("is the copies, their markers, the record and one setting", async () => {
    const box = project({ ".kitbag/skills/a/SKILL.md": skill("a") });
    const before = box.tree();
    await box.prepare();
    expect(box.tree()).toEqual({
      ...before,
      ".claude/skills/a/SKILL.md": skill("a"),
      ".agents/skills/a/SKILL.md": skill("a"),
      [`.claude/skills/a/${MARKER}`]: expect.stringContaining('"source": "@repo/a"'),
      [`.agents/skills/a/${MARKER}`]: expect.stringContaining('"source": "@repo/a"'),
      [CODEX_CONFIG]: SETTING,
      [RECORD]: expect.stringContaining('".claude/skills/a"'),
    });
  });

  test("is not written again by a second run", async () => {
    const box = project(files);
    await box.prepare();
    const before = writeTimes(box.project);
    expect(changed(await box.prepare())).toEqual([]);
    expect(writeTimes(box.project)).toEqual(before);
  });

  test("is the same for any home, checkout and working directory, and names none of them", async () => {
    const home = {
      ".claude/skills/personal/SKILL.md": skill("personal"),
      ".config/kitbag/skills/p/SKILL.md": skill("p", { body: "The operator's own." }),
      ".config/kitbag/config.json": plainSettings({ hosts: ["codex"] }),
    };
    const [first, second] = [project(files), project(files, { home })];
    const { url } = first.repository("kit", { "skills/p/SKILL.md": skill("p") });
    const settings = { "kitbag.json": plainSettings({ hosts: ["claude", "codex"], packages: { kit: { url } } }) };
    for (const box of [first, second]) box.write(settings);

    await first.prepare();
    await second.prepare({ cwd: second.at("app") });

    expect(Object.keys(first.delivered(".claude/skills"))).toEqual(["a", "b", "c", "p"].map((id) => `${id}/SKILL.md`));
    expect(second.tree()).toEqual(first.tree());
    const output = JSON.stringify([".claude", ".agents", ".codex", ".kitbag"].map((folder) => first.tree(folder)));
    expect(output).not.toContain(first.root);
  });

  test("leaves the hosts' home folders alone", async () => {
    const home = { ".claude/settings.json": "{}", ".codex/config.toml": "# mine\n", ".agents/skills/": "" };
    const box = project(files, { home });
    await box.prepare({ env: { ...box.env, KITBAG_HOME: `${box.root}/kitbag` } });
    expect(readTree(box.home)).toEqual(home);
  });

  test("a relative KITBAG_HOME starts from the working directory, as for every command", async () => {
    const box = project(files, { env: { KITBAG_HOME: "state-here" } });
    await box.prepare({ cwd: box.at("app") });
    expect(Object.keys(box.tree()).filter((path) => path.endsWith("/locks/"))).toEqual(["app/state-here/state/locks/"]);
  });
});
