import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { STRICT_LIMITS } from "../../../src/config/settings.js";
import { readSkill } from "../../../src/skill/read-skill.js";
import { executable, link, skill, tempTree, writeTree } from "../../support/tree.js";
import { discover, places, read, readHome, skillsHome } from "./reading.js";

const paths = ({ resources }) => resources.map(({ path }) => path);

describe("a skills folder", () => {
  test("holds bundles, groups, nested skills and single files, but a README is no skill", async () => {
    const { skills, problems } = await read({
      "README.md": "About these skills.",
      "CHANGELOG.md": "What changed.",
      "changelog.md": skill("changelog"),
      "group/a/SKILL.md": skill("a"),
      "group/notes.md": "Notes.",
      "outer/SKILL.md": skill("outer"),
      "outer/inner/SKILL.md": skill("inner"),
      "outer/inner/notes.md": "Notes.",
      "small/skill.md": skill("small"),
      ".trash/old/SKILL.md": skill("old"),
    });
    expect(Object.fromEntries(skills.map((found) => [found.id, paths(found)]))).toEqual({
      a: [],
      changelog: [],
      inner: ["notes.md"],
      outer: [],
      small: [],
    });
    expect(problems).toEqual([]);
  });

  test("is searched to a bounded depth, and a link can still reach below it", async () => {
    const deep = { "1/2/3/4/5/6/7/a/SKILL.md": skill("a"), "1/2/3/4/5/6/7/8/b/SKILL.md": skill("b") };
    expect(await read(deep)).toMatchObject({ ids: ["a"], problems: ["info SEARCH_TOO_DEEP 1/2/3/4/5/6/7/8/b"] });
    expect((await read({ ...deep, b: link("1/2/3/4/5/6/7/8/b") })).ids).toEqual(["a", "b"]);
  });

  test("is not itself a skill", async () => {
    expect(await read({ "SKILL.md": skill("x") })).toMatchObject({
      ids: [],
      problems: ["warning SKILL_MISPLACED SKILL.md"],
    });
  });

  test("of two skills with one id the bundle wins, and the warning names both", async () => {
    const home = skillsHome({ "x.md": skill("x", { body: "File." }), "x/SKILL.md": skill("x", { body: "Bundle." }) });
    const message = `@operator/x at ${home.folder}/x wins over @operator/.agents/skills/x at ${home.folder}/x.md`;
    expect(await readHome(home)).toMatchObject({
      skills: [{ instructions: "Bundle." }],
      diagnostics: [{ code: "SKILL_SHADOWED", message }],
    });
  });

  test("two folders with one name both load under their ids", async () => {
    expect(await read({ "a/SKILL.md": skill("same"), "b/SKILL.md": skill("same") })).toMatchObject({
      skills: [
        { id: "a", name: "same" },
        { id: "b", name: "same" },
      ],
      problems: [],
    });
  });

  test("35 skills give the same bytes in 20 fresh starts, in whatever order they were written", async () => {
    const files = Array.from({ length: 35 }, (_, n) => [`s${n}/SKILL.md`, skill(`s${n}`)]);
    const outputs = new Set();
    for (let n = 0; n < 20; n++) {
      outputs.add(JSON.stringify(await read(Object.fromEntries([...files.slice(n), ...files.slice(0, n)]))));
    }
    expect([...outputs].map((output) => JSON.parse(output).ids.length)).toEqual([35]);
  });

  test("a FIFO is reported and never opened", async () => {
    const home = skillsHome({ "a/": "", "b/SKILL.md": skill("b") });
    execFileSync("mkfifo", ["a/SKILL.md", "b/pipe", "c.md", "d.toml"], { cwd: home.folder });
    const { skills, problems } = await readHome(home);
    expect(skills).toMatchObject([{ id: "b", resources: [] }]);
    expect(problems.sort()).toEqual([
      "error NOT_A_FILE a/SKILL.md",
      "error NOT_A_FILE c.md",
      "error NOT_A_FILE d.toml",
      "warning NOT_A_FILE b/pipe",
    ]);
  });
});

describe("links", () => {
  test("a linked folder is followed once and merged by real path", async () => {
    const files = { alias: link("real"), "real/SKILL.md": skill("real"), far: link("../../dotfiles/far") };
    const result = await read(files, { "dotfiles/far/SKILL.md": skill("far") });
    expect(result).toMatchObject({ ids: ["far", "real"], problems: [] });
  });

  test("a loop and a dead end are diagnostics", async () => {
    const files = { gone: link("nowhere"), self: link("self"), up: link("."), "x/SKILL.md": skill("x") };
    expect(await read(files)).toMatchObject({
      ids: ["x"],
      problems: ["warning LINK_BROKEN gone", "warning LINK_LOOP self", "warning LINK_LOOP up"],
    });
  });

  test("a linked SKILL.md brings the resources of its own bundle", async () => {
    const elsewhere = { "dotfiles/x/SKILL.md": skill("x"), "dotfiles/x/a.txt": "a" };
    const { skills } = await read({ "x/SKILL.md": link("../../../dotfiles/x/SKILL.md") }, elsewhere);
    expect(skills.map(paths)).toEqual([["a.txt"]]);
  });

  test("a SKILL.md that links to the README beside it is a bundle", async () => {
    const { skills } = await read({ "x/SKILL.md": link("README.md"), "x/README.md": skill("x"), "x/a.txt": "a" });
    expect(skills.map(paths)).toEqual([["README.md", "a.txt"]]);
  });

  test("a SKILL.md that links to a single file takes its folder's whole name", async () => {
    const result = await read({ "next.js/SKILL.md": link("../../../a.md") }, { "a.md": skill("a") });
    expect(result).toMatchObject({ ids: ["next.js"], problems: [] });
  });

  test("a link cannot pass another kind of file off as a skill", async () => {
    const files = { "a/SKILL.md": link("../../../.env"), "b.md": link("../../.env") };
    expect(await read(files, { ".env": "KEY=1" })).toMatchObject({
      ids: [],
      problems: ["warning LINK_NOT_A_SKILL a/SKILL.md", "warning LINK_NOT_A_SKILL b.md"],
    });
  });
});

describe("resources", () => {
  const bundle = (files) => {
    const inside = Object.entries({ "SKILL.md": skill("x"), ...files }).map(([path, value]) => [`x/${path}`, value]);
    return read(Object.fromEntries(inside), { "secret.txt": "s" });
  };

  test("have the kind of their top folder, a size and a mode", async () => {
    const { skills } = await bundle({
      "scripts/deep/run": executable("run"),
      "references/skill.md": "About skills.",
      "assets/font.ttf": Buffer.from([0xff, 0]),
      "docs/scripts/a.txt": "",
    });
    expect(skills.map(({ resources }) => resources.map(({ hash, ...rest }) => rest))).toEqual([
      [
        { kind: "asset", path: "assets/font.ttf", bytes: 2, executable: false },
        { kind: "other", path: "docs/scripts/a.txt", bytes: 0, executable: false },
        { kind: "reference", path: "references/skill.md", bytes: 13, executable: false },
        { kind: "script", path: "scripts/deep/run", bytes: 3, executable: true },
      ],
    ]);
  });

  test("two links to one folder both count", async () => {
    const { skills } = await bundle({ "lib/f": "f", "a/lib": link("../lib"), "b/lib": link("../lib") });
    expect(skills.map(paths)).toEqual([["a/lib/f", "b/lib/f", "lib/f"]]);
  });

  test("two folders that link to each other are followed once, with a diagnostic", async () => {
    const { skills, problems } = await bundle({ "a/f": "f", "a/to-b": link("../b"), "b/to-a": link("../a") });
    expect(skills.map(paths)).toEqual([["a/f", "b/to-a/f"]]);
    expect(problems).toEqual(["warning LINK_LOOP x/a/to-b/to-a", "warning LINK_LOOP x/b/to-a/to-b"]);
  });

  test("no link leads out of the bundle or into its .git", async () => {
    expect(await bundle({ ".git/config": "c", a: link("../../../secret.txt"), b: link(".git/config") })).toMatchObject({
      skills: [{ resources: [] }],
      problems: ["warning LINK_OUTSIDE x/a", "warning LINK_OUTSIDE x/b"],
    });
  });
});

describe("a package", () => {
  function readPackage(files, options) {
    const root = writeTree(`${tempTree({ "outside/SKILL.md": skill("outside") })}/kit`, files);
    const { entries, diagnostics } = discover(root, options);
    const readings = entries.map((entry) => ({ entry, ...readSkill(entry, STRICT_LIMITS) }));
    return {
      found: readings.flatMap(({ entry, skill }) => (skill ? [`${skill.header.id} at ${entry.relativePath}`] : [])),
      problems: places([...diagnostics, ...readings.flatMap((reading) => reading.diagnostics)], root),
    };
  }

  test.each([
    "skills/x",
    "engineering/backend/x",
    "sales/skills/x",
    "plugins/p/skills/x",
    "skills/cloud/storage/x",
    "skills/.curated/x",
    "x",
    "tasks/t/environment/skills/x",
    ...["claude", "agents", "github", "kiro", "cursor", "gemini"].map((host) => `.${host}/skills/x`),
  ])("may keep a skill in %s", (folder) => {
    const files = {
      "README.md": "About.",
      ".claude-plugin/marketplace.json": "{}",
      [`${folder}/SKILL.md`]: skill("x"),
    };
    expect(readPackage(files)).toEqual({ found: [`x at ${folder}`], problems: [] });
  });

  test.each([
    ["name: ship", "ship"],
    ["name: ../Ship It", "ship-it"],
    ["license: MIT", "kit"],
  ])("may itself be a skill, whose %j gives the id %s", (line, id) => {
    const files = { "SKILL.md": `---\n${line}\ndescription: D\n---\n`, "skills/y/SKILL.md": skill("y") };
    expect(readPackage(files, { rootName: "kit" }).found).toEqual(["y at skills/y", `${id} at `]);
  });

  test("puts skills/ first and hosts' folders last, and counts linked skills once", () => {
    const files = {
      ".claude/skills/x/SKILL.md": skill("x"),
      ".agents/skills/x": link("../../skills/group/x"),
      ".gemini/skills/x/SKILL.md": link("../../../skills/group/x/SKILL.md"),
      "other/x/SKILL.md": skill("x"),
      "skills/group/x/SKILL.md": skill("x"),
      "node_modules/p/x/SKILL.md": skill("x"),
    };
    expect(readPackage(files)).toEqual({
      found: ["x at skills/group/x", "x at other/x", "x at .claude/skills/x"],
      problems: [],
    });
  });

  test("has single files in skills/, and at its root only those that declare themselves", () => {
    const files = {
      "skills/a.md": skill("a"),
      "b.md": skill("b"),
      "c.yaml": "schema_version: 1\nid: c\ndescription: D\ninstructions: I",
      "docs/d.md": skill("d"),
      "guide.md": "---\ntitle: [\n---\nA guide.",
      "index.md": link("README.md"),
      "README.md": "About.",
      "pyproject.toml": "[project",
    };
    expect(readPackage(files)).toEqual({ found: ["a at skills/a.md", "b at b.md", "c at c.yaml"], problems: [] });
  });

  test("offers nothing from outside itself", () => {
    const files = { "skills/a": link("../../outside"), "skills/b/SKILL.md": link("../../../outside/SKILL.md") };
    expect(readPackage(files)).toEqual({
      found: [],
      problems: ["warning LINK_OUTSIDE skills/a", "warning LINK_OUTSIDE skills/b/SKILL.md"],
    });
  });
});
