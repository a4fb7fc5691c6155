import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { accept, codes, NOTHING_OF_KITBAGS } from "../../support/sandbox.js";
import { executable, link, readTree, skill, writeTree } from "../../support/tree.js";
import { packageBox, skills } from "./support.js";

const claude = { hosts: ["claude"] };
const ids = (result) => result.package.skills.map(({ id }) => id);

test("nothing is usable while the preview is shown, nor after it is declined", async () => {
  const box = packageBox();
  const kit = box.repository("kit", { ...skills("pdf"), "skills/pdf/scripts/fill.py": "pass\n" });
  const during = [];
  const confirm = async () => during.push(await box.packages(), readTree(box.project)) && false;
  expect(await box.add(kit.url, { ...claude, confirm })).toEqual({
    declined: true,
    package: {
      name: "kit",
      url: kit.url,
      commit: kit.first,
      global: false,
      hosts: ["claude"],
      costs: [
        { host: "claude", onDemand: [], listing: { bytes: 125, personalBytes: 0, budgetBytes: 8192, withIndex: true } },
      ],
      skills: [{ id: "pdf", description: "Use for pdf.", scripts: ["scripts/fill.py"] }],
      hooks: [],
      servers: [],
      notCarried: [],
      findings: [],
      diagnostics: [],
    },
    diagnostics: [],
  });
  expect(during).toEqual([[], {}]);
  expect([readTree(box.project), readTree(box.store)]).toEqual([{}, { ".incoming/": "" }]);
});

test("an accepted package is pinned, and arrives with its bytes and modes", async () => {
  const box = packageBox();
  const files = { "SKILL.md": skill("pdf"), "a.ttf": Buffer.from([0, 255, 13, 10]), "run.sh": executable("true\r\n") };
  const kit = box.repository(
    "kit",
    Object.fromEntries(Object.entries(files).map(([path, file]) => [`pdf/${path}`, file])),
  );
  expect((await box.add(kit.url, claude)).diagnostics).toEqual([]);
  expect(box.settings()).toEqual({
    version: 1,
    ...NOTHING_OF_KITBAGS,
    hosts: ["claude"],
    packages: { kit: { url: kit.url } },
  });
  expect(box.pins()).toEqual({
    kit: { url: kit.url, commit: kit.first, hash: expect.stringMatching(/^sha256:\w{64}$/) },
  });
  expect(box.copyOf("pdf")).toEqual(files);
});

test("a SKILL.md at the root is known by its name, and git's folder is no part of it", async () => {
  const box = packageBox();
  const files = { "SKILL.md": skill("tidy"), "references/a.md": "A" };
  await box.add(box.repository("kit", files).url, claude);
  expect(box.delivered()).toEqual(["tidy"]);
  expect(box.delivered(join(box.project, ".claude/skills/tidy"))).not.toContain(".git");
  expect(box.copyOf("tidy")).toEqual(files);
});

test("skills are found in every common layout", async () => {
  const box = packageBox();
  const folders = [
    "skills/a",
    "skills/x/y/b",
    "plugins/p/skills/c",
    "d",
    "x/y/e",
    ".claude/skills/f",
    ".github/skills/g",
  ];
  const kit = box.repository(
    "kit",
    Object.fromEntries(folders.map((path) => [`${path}/SKILL.md`, skill(path.at(-1))])),
  );
  await box.add(kit.url, claude);
  expect(box.delivered()).toEqual([..."abcdefg"]);
});

test("with prepare off, the hosts are recorded and their files wait", async () => {
  const box = packageBox();
  await box.add(box.repository("kit", skills("a")).url, { ...claude, prepare: false });
  expect(Object.keys(readTree(box.project))).toEqual(["kitbag.json", "kitbag.lock"]);
  expect(box.settings().hosts).toEqual(["claude"]);
});

test("with no host anywhere, it says how to deliver", async () => {
  const box = packageBox();
  expect(codes((await box.add(box.repository("kit", skills("a")).url)).diagnostics)).toEqual(["NO_HOSTS"]);
});

test("a broken skill is named once, and costs no other", async () => {
  const box = packageBox();
  const kit = box.repository("kit", { ...skills("a"), "skills/b/SKILL.md": skill("b", { fields: { nonsense: "1" } }) });
  expect((await box.add(kit.url, claude)).diagnostics).toMatchObject([
    { severity: "warning", path: "kit/skills/b/SKILL.md", message: expect.stringMatching(/^Skill b was refused/) },
  ]);
  expect(box.delivered()).toEqual(["a"]);
  await expect(box.add(kit.url, { name: "two", skills: ["a", "b"] })).rejects.toMatchObject({
    code: "PACKAGE_SKILL_MISSING",
  });
});

test("an empty, skill-less or unreachable source is told apart, and changes nothing", async () => {
  const box = packageBox();
  box.git(box.root, "init", "empty");
  await expect(box.add("../empty")).rejects.toMatchObject({ code: "REF_NOT_FOUND" });
  await expect(box.add(box.repository("code", { "a.c": "" }).url)).rejects.toMatchObject({ code: "NO_SKILLS" });
  await expect(box.add(`file://${box.root}/gone`)).rejects.toMatchObject({ code: "FETCH_FAILED" });
  expect(readTree(box.project)).toEqual({});
});

test("git's progress reaches the callback", async () => {
  const box = packageBox();
  const { url } = box.repository("kit", skills("a", "b"));
  const messages = [];
  await box.add(url, { onProgress: (message) => messages.push(message) });
  expect(messages[0]).toBe(`Fetching ${url}`);
  expect(messages).toContainEqual(expect.stringMatching(/objects: +\d+% /));
});

describe("choosing skills", () => {
  const files = {
    ...skills("base", "other", "spare"),
    "skills/top/SKILL.md": skill("top", { fields: { dependencies: "base" } }),
  };

  test("dependencies come along, and adding again takes nothing away", async () => {
    const box = packageBox();
    const { url } = box.repository("kit", files);
    expect(ids(await box.add(url, { ...claude, skills: ["top"] }))).toEqual(["base", "top"]);
    await box.add(url, { skills: ["other"] });
    expect(box.settings().packages).toEqual({ kit: { url, skills: ["top", "other"] } });
    expect(box.delivered()).toEqual(["base", "other", "top"]);
    await box.add(url);
    expect(box.settings().packages).toEqual({ kit: { url } });
  });

  test("an unknown id gets the nearest, whether or not the package is there", async () => {
    const box = packageBox();
    const { url } = box.repository("kit", files);
    const refusal = { code: "PACKAGE_SKILL_MISSING", hint: expect.stringContaining("other") };
    await expect(box.add(url, { skills: ["othr"] })).rejects.toMatchObject(refusal);
    await box.add(url);
    await expect(box.add(url, { skills: ["othr"] })).rejects.toMatchObject(refusal);
  });
});

describe("refs", () => {
  function history(box) {
    const kit = box.repository("kit", skills("a"));
    box.git(kit.path, "tag", "1.1");
    const second = kit.commit(skills("b"));
    box.git(kit.path, "tag", "--annotate", "--message", "Release", "1.10");
    box.git(kit.path, "tag", "20260101");
    box.git(kit.path, "checkout", "-b", "release/2");
    const side = kit.commit(skills("c"));
    box.git(kit.path, "checkout", "main");
    kit.commit(skills("d"));
    return { ...kit, second, side };
  }

  test.each([
    ["a branch", () => "release/2", "side"],
    ["the tag 1.10", () => "1.10", "second"],
    ["a tag that looks like a commit", () => "20260101", "second"],
    ["a full commit", (kit) => kit.first, "first"],
    ["a short commit on another branch", (kit) => kit.side.slice(0, 7), "side"],
  ])("%s", async (_, refOf, commit) => {
    const box = packageBox();
    const kit = history(box);
    const ref = refOf(kit);
    await box.add(kit.url, { ref });
    expect(box.settings().packages.kit).toEqual({ url: kit.url, ref });
    expect(box.pins().kit).toMatchObject({ ref, commit: kit[commit] });
  });

  test("an unknown ref gets the nearest", async () => {
    const box = packageBox();
    const { url } = history(box);
    await expect(box.add(url, { ref: "mian" })).rejects.toMatchObject({
      code: "REF_NOT_FOUND",
      hint: expect.stringContaining("main"),
    });
    await expect(box.add(url, { ref: "a".repeat(40) })).rejects.toMatchObject({ code: "REF_NOT_FOUND" });
  });

  test.each([
    ["acme/kit", { url: "https://github.com/acme/kit" }, ["a", "b", "d"]],
    ["git@github.com:acme/kit", { url: "git@github.com:acme/kit" }, ["a", "b", "d"]],
    ["ssh://git@github.com/acme/kit", { url: "ssh://git@github.com/acme/kit" }, ["a", "b", "d"]],
    [
      "https://github.com/acme/kit/tree/release/2/skills/c",
      { url: "https://github.com/acme/kit", ref: "release/2", path: "skills/c" },
      ["c"],
    ],
  ])("%s goes where the user's git settings send it", async (source, spec, found) => {
    const box = packageBox();
    history(box);
    for (const prefix of ["https://github.com/acme/", "git@github.com:acme/", "ssh://git@github.com/acme/"]) {
      box.configureGit(`url.file://${box.root}/.insteadOf`, prefix);
    }
    expect(ids(await box.add(source))).toEqual(found);
    expect(box.settings().packages).toEqual({ kit: spec });
  });
});

describe("local sources", () => {
  test("a relative path is kept from the project's root, with the folder that it names", async () => {
    const box = packageBox({ project: { "src/": "" } });
    box.repository("kit", skills("a", "b"));
    expect(ids(await box.add("../../kit/skills/b", { cwd: join(box.project, "src") }))).toEqual(["b"]);
    expect(box.settings().packages).toEqual({ kit: { url: "../kit", path: "skills/b" } });
  });

  test("new, staged and edited files of skills are named as left out", async () => {
    const box = packageBox();
    const kit = box.repository("kit", { ...skills("edited", "same"), "notes.txt": "1", ".gitignore": "ignored/" });
    writeTree(kit.path, {
      ...skills("new", "staged", "ignored"),
      "skills/edited/SKILL.md": skill("edited", { body: "2" }),
      "notes.txt": "2",
    });
    box.git(kit.path, "add", "skills/staged");
    expect((await box.add(kit.path, claude)).diagnostics).toMatchObject([
      {
        code: "UNCOMMITTED_SKIPPED",
        message: expect.stringMatching(/: skills.edited.SKILL.md, skills.new.SKILL.md, skills.staged.SKILL.md$/),
      },
    ]);
    expect(box.copyOf("edited")).toEqual({ "SKILL.md": skill("edited") });
  });

  test("when no skill is committed, the refusal names those that are not", async () => {
    const box = packageBox();
    const path = writeTree(box.repository("kit", { "a.txt": "" }).path, skills("a"));
    await expect(box.add(path)).rejects.toMatchObject({
      code: "NO_SKILLS",
      hint: expect.stringContaining("skills/a/SKILL.md"),
    });
  });
});

describe("several packages", () => {
  test("the same source again, however spelled, changes nothing though its branch has moved", async () => {
    const box = packageBox();
    const kit = box.repository("my kit", skills("a"));
    await box.add(kit.url, claude);
    const before = readTree(box.project);
    kit.commit(skills("b"));
    for (const source of [kit.url, `${kit.path}/`, "../my kit"]) await box.add(source);
    expect(readTree(box.project)).toEqual(before);
  });

  test("a second repository called skills takes its owner's name too; the first keeps a shared id", async () => {
    const box = packageBox();
    await box.add(box.repository("zeta/skills", skills("a")).url, claude);
    const second = box.repository("acme/skills", {
      ...skills("b"),
      "skills/a/SKILL.md": skill("a", { body: "Other." }),
    });
    const result = await box.add(second.url);
    expect(Object.keys(box.settings().packages)).toEqual(["skills", "acme-skills"]);
    expect(result.package.skills.map(({ clash }) => clash)).toEqual([
      { qualifiedId: "@skills/a", keepsId: true, trusted: true },
      undefined,
    ]);
    expect(codes(result.diagnostics)).toEqual(["SKILL_SHADOWED"]);
    expect(box.copyOf("a")).toEqual({ "SKILL.md": skill("a") });
  });

  test("widening the first package says that the second loses the id", async () => {
    const box = packageBox();
    const one = box.repository("one", skills("a", "b"));
    await box.add(one.url, { skills: ["a"] });
    await box.add(box.repository("two", skills("b")).url);
    expect((await box.add(one.url)).package.skills[1].clash).toEqual({
      qualifiedId: "@two/b",
      keepsId: false,
      trusted: true,
    });
  });

  test("a name is taken whatever its letter case, and may be one that every object has", async () => {
    const box = packageBox();
    await box.add(box.repository("one", skills("a")).url, { name: "constructor" });
    await expect(box.add(box.repository("two", skills("b")).url, { name: "Constructor" })).rejects.toMatchObject({
      code: "NAME_TAKEN",
    });
    expect(await box.packages()).toMatchObject([{ name: "constructor", skills: ["a"] }]);
  });

  test.each([false, true])(
    "a skill added while another add waits for its answer stays (global: %s)",
    async (global) => {
      const box = packageBox();
      const { url } = box.repository("kit", skills("a", "b", "c"));
      await box.add(url, {
        global,
        skills: ["a"],
        confirm: async () => !(await box.add(url, { global, skills: ["b"] })).declined,
      });
      expect(await box.packages()).toMatchObject([{ name: "kit", skills: ["a", "b"] }]);
    },
  );

  test("a name taken while an add waits for its answer is not taken over", async () => {
    const box = packageBox();
    const [one, two] = [box.repository("a/kit", skills("a")), box.repository("b/KIT", skills("b"))];
    const confirm = async () => !(await box.add(two.url)).declined;
    await expect(box.add(one.url, { confirm })).rejects.toMatchObject({ code: "NAME_TAKEN" });
    expect(box.settings().packages).toEqual({ KIT: { url: two.url } });
  });
});

test("comments in kitbag.json survive add and remove", async () => {
  const text = '{\n  // Ours\n  "hosts": ["claude"], /* for now */\n  "packages": {\n    // None yet\n  }\n}\n';
  const box = packageBox({ project: { "kitbag.json": text } });
  await box.add(box.repository("kit", skills("a")).url, { confirm: accept });
  expect(box.read("kitbag.json").match(/\/\/ \w.*|\/\*.*\*\//g)).toEqual(["// Ours", "/* for now */", "// None yet"]);
  await box.remove("kit");
  expect(readTree(box.project)).toEqual({ "kitbag.json": text });
});

test("remove takes only that package's copies, with its source gone, and hands a shared id on", async () => {
  const box = packageBox();
  const one = box.repository("one", skills("a", "b"));
  await box.add(one.url, claude);
  await box.add(box.repository("two", { "b/SKILL.md": skill("b", { body: "Two." }) }).url);
  rmSync(one.path, { recursive: true });
  await expect(box.remove("onee")).rejects.toMatchObject({
    code: "PACKAGE_NOT_FOUND",
    hint: expect.stringContaining("one"),
  });
  await box.remove("one");
  expect([Object.keys(box.pins()), box.delivered()]).toEqual([["two"], ["b"]]);
  expect(box.copyOf("b")).toEqual({ "SKILL.md": skill("b", { body: "Two." }) });
});

test.each([false, true])("adding a host, a skill and an alias needs no network (global: %s)", async (global) => {
  const box = packageBox();
  const kit = box.repository("kit", { ...skills("a", "b"), "skills/b/also.md": link("SKILL.md") });
  await box.add(kit.url, { global, skills: ["a"] });
  rmSync(kit.path, { recursive: true });
  const added = await box.add(kit.url, { global, hosts: ["claude"], skills: ["b"], aliases: { b: "c" } });
  expect(added.package).toMatchObject({ url: kit.url, commit: kit.first });
  expect(box.delivered(join(global ? box.home : box.project, ".claude/skills"))).toEqual(["a", "c"]);
  expect(await box.packages()).toMatchObject([{ url: kit.url, commit: kit.first }]);
});

test("a pin that waits for trust is fetched from its URL, though the store has its commit", async () => {
  const box = packageBox();
  const [kit, other] = ["kit", "other"].map((name) => box.repository(name, skills(name)));
  await box.add(kit.url);
  for (const file of ["kitbag.json", "kitbag.lock"])
    writeTree(box.project, { [file]: box.read(file).replace(kit.url, other.url) });
  await expect(box.add(other.url)).rejects.toMatchObject({ code: "REF_NOT_FOUND" });
});

test("a global package that is removed while it is being added again is not put back without its origin", async () => {
  const box = packageBox();
  const { url } = box.repository("kit", skills("a"));
  await box.add(url, { global: true });
  const confirm = async () => Boolean(await box.remove("kit"));
  await expect(box.add(url, { global: true, confirm })).rejects.toMatchObject({ code: "PACKAGE_CHANGED" });
  expect(await box.packages()).toEqual([]);
});
