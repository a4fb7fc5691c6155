import { cpSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { sha256 } from "../../../src/base/hash.js";
import { openWorkspace } from "../../../src/config/workspace.js";
import { HOSTS } from "../../../src/hosts/hosts.js";
import { applyPlan } from "../../../src/prepare/apply.js";
import { planDelivery } from "../../../src/prepare/plan.js";
import { NOTHING } from "../../../src/prepare/selection.js";
import { targetOf } from "../../../src/prepare/target.js";
import { codes, plainSettings } from "../../support/sandbox.js";
import { executable, link, readTree, skill, tempTree } from "../../support/tree.js";
import { CODEX_CONFIG, changed, MARKER, project, RECORD, SETTING, writeTimes } from "./project.js";

const SOURCE = ".kitbag/skills/a";
const COPY = ".claude/skills/a";
const CLAUDE_ONLY = { "kitbag.json": plainSettings({ hosts: ["claude"] }) };
const A = { [`${SOURCE}/SKILL.md`]: skill("a"), [`${SOURCE}/references/guide.md`]: "Guide" };

async function prepared(files = CLAUDE_ONLY) {
  const box = project({ ...A, ...files });
  const untouched = box.tree();
  await box.prepare();
  return { ...box, untouched };
}

describe("the user's own", () => {
  test.each([
    ["skill", { [`${COPY}/SKILL.md`]: "Mine" }],
    ["skill with the same bytes", { [`${COPY}/SKILL.md`]: skill("a") }],
    ["group of skills", { [`${COPY}/inner/SKILL.md`]: skill("inner") }],
    ["file", { [COPY]: "Mine" }],
    ["link", { [COPY]: link("../../docs"), "docs/notes.txt": "Mine" }],
    ["dangling link", { [COPY]: link("gone") }],
  ])("%s under a selected id is never replaced, claimed or deleted", async (_, mine) => {
    const box = project({ ...A, ...CLAUDE_ONLY, ...mine, ".claude/skills/mine/SKILL.md": skill("mine") });
    const before = box.tree();
    const result = await box.prepare({ force: true });
    expect(box.said(result)).toContain(`FOLDER_NOT_OURS ${COPY}`);
    expect(changed(result)).not.toContain(`add ${COPY}`);
    await box.clean({ force: true });
    expect(box.tree()).toEqual(before);
  });

  test("copy of a delivered folder under a new name is a source, and stays", async () => {
    const box = await prepared({});
    cpSync(box.at(COPY), box.at(".claude/skills/fork"), { recursive: true });
    const fork = box.tree(".claude/skills/fork");
    expect(changed(await box.prepare())).toContain("add .agents/skills/fork");
    await box.clean({ force: true });
    expect(box.tree(".claude/skills/fork")).toEqual(fork);
  });

  test("copy without its marker is theirs from then on", async () => {
    const box = await prepared();
    box.write({ [`${COPY}/${MARKER}`]: null });
    await box.clean({ force: true });
    expect(box.tree(COPY)).toEqual(box.tree(SOURCE));
  });
});

describe("when the source changes", () => {
  test.each([
    ["a file's text", { [`${SOURCE}/references/guide.md`]: "New" }],
    ["a file's mode", { [`${SOURCE}/references/guide.md`]: executable("Guide") }],
    ["a file's name", { [`${SOURCE}/references`]: null, [`${SOURCE}/docs/Guide.md`]: "Guide" }],
    ["a folder into a file", { [`${SOURCE}/references`]: "Now a file" }],
    [
      "a file into a folder",
      { [`${SOURCE}/references/guide.md`]: null, [`${SOURCE}/references/guide.md/1.md`]: "One" },
    ],
  ])("%s, the copy follows, with or without files of the user's beside it", async (_, change) => {
    for (const mine of [{}, { "notes.txt": "Mine" }, { "drafts/": "" }]) {
      const box = await prepared();
      for (const [path, content] of Object.entries(mine)) box.write({ [`${COPY}/${path}`]: content });
      box.write(change);
      expect(changed(await box.prepare())).toEqual([`update ${COPY}`]);
      expect(box.delivered(COPY)).toEqual({ ...box.tree(SOURCE), ...mine });
      expect(changed(await box.prepare())).toEqual([]);
    }
  });

  test("an edited and an added file both stay, the conflict is named, and the rest is refreshed", async () => {
    const box = await prepared();
    box.write({ [`${COPY}/SKILL.md`]: "My edit", [`${COPY}/notes.txt`]: "Mine" });
    box.write({ [`${SOURCE}/SKILL.md`]: skill("a", { body: "New" }), [`${SOURCE}/references/guide.md`]: "New" });
    const result = await box.prepare();

    expect(box.said(result)).toEqual([`FILE_CONFLICT ${COPY}/SKILL.md`, `FILES_KEPT ${COPY}`]);
    expect(result.keptEdits).toEqual([`${COPY}/SKILL.md`]);
    expect(box.delivered(COPY)).toEqual({ "SKILL.md": "My edit", "notes.txt": "Mine", "references/guide.md": "New" });
    expect(box.said(await box.prepare())).toEqual([`FILE_CONFLICT ${COPY}/SKILL.md`]);

    box.write({ [`${COPY}/SKILL.md`]: skill("a") });
    await box.prepare();
    expect(box.delivered(COPY)).toEqual({ ...box.tree(SOURCE), "notes.txt": "Mine" });
  });

  test.each([
    { what: "an edit", path: "references/guide.md", content: "Mine" },
    { what: "a file where the source adds one", path: "docs/new.md", content: "Mine" },
    { what: "a name that differs only in case", path: "docs/NEW.md", content: "Mine" },
    { what: "a file where a folder must go", path: "docs", content: "Mine" },
    { what: "a folder where a file must go", path: "docs/new.md/mine.txt", content: "Mine" },
    { what: "a link in place of a file", path: "references/guide.md", content: link("../../../../docs/guide.md") },
    { what: "a link to nothing in place of a file", path: "references/guide.md", content: link("gone.md") },
    { what: "a link in place of a folder", path: "references", content: link("../../../docs") },
  ])("$what stays as a conflict, until force moves it to a backup", async ({ path, content }) => {
    const box = await prepared({ ...CLAUDE_ONLY, "docs/guide.md": "Not in the skill" });
    box.write({ [`${COPY}/${path}`]: content, [`${COPY}/notes.txt`]: "Aside" });
    box.write({ [`${SOURCE}/references/guide.md`]: "New", [`${SOURCE}/docs/new.md`]: "New" });

    expect(await box.prepare()).toMatchObject({ keptEdits: [`${COPY}/${path}`], backup: undefined });
    expect(box.tree(COPY)[path]).toEqual(content);

    const forced = await box.prepare({ force: true });
    expect(forced.keptEdits).toEqual([]);
    expect(readTree(forced.backup)).toEqual({ [`${COPY}/${path}`]: content });
    expect(box.delivered(COPY)).toEqual({ ...box.tree(SOURCE), "notes.txt": "Aside" });
    expect(box.tree("docs")).toEqual({ "guide.md": "Not in the skill" });
  });

  test("an edit that was carried over to the source is no conflict", async () => {
    const box = await prepared();
    box.write({ [`${COPY}/references/guide.md`]: "Better" });
    expect(box.said(await box.prepare())).toEqual([`FILE_EDITED ${COPY}/references/guide.md`]);
    box.write({ [`${SOURCE}/references/guide.md`]: "Better" });
    expect(box.said(await box.prepare())).toEqual([]);
  });

  test("a deleted file comes back", async () => {
    const box = await prepared();
    box.write({ [`${COPY}/references/guide.md`]: null });
    expect(box.said(await box.prepare())).toEqual([]);
    expect(box.delivered(COPY)).toEqual(box.tree(SOURCE));
  });

  test("a copy is no source: it goes when its skill does", async () => {
    const box = await prepared({});
    box.write({ ".kitbag/skills": null });
    expect(box.said(await box.prepare())).toEqual([]);
    expect(box.tree()).toEqual({ "kitbag.json": box.untouched["kitbag.json"] });
  });

  test("with no record, a copy of an unknown skill may have been pasted in, so only clean removes it", async () => {
    const box = await prepared();
    box.write({ ".kitbag/skills": null, [RECORD]: null });
    expect(box.said(await box.prepare())).toEqual([`COPY_UNCLAIMED ${COPY}`]);
    expect(box.read(`${COPY}/SKILL.md`)).toBe(skill("a"));
    expect(changed(await box.clean())).toEqual([`remove ${COPY}`]);
  });

  test("copies that git checked out with CRLF are not edited, and are refreshed", async () => {
    const box = await prepared();
    const withCrlf = (path) => ({ [path]: box.read(path).replaceAll("\n", "\r\n") });
    box.write({ ...withCrlf(`${COPY}/SKILL.md`), ...withCrlf(`${COPY}/${MARKER}`) });
    expect(await box.prepare()).toMatchObject({ changes: [], keptEdits: [], diagnostics: [] });
    box.write({ [`${SOURCE}/SKILL.md`]: skill("a", { body: "New." }) });
    await box.prepare();
    expect(box.delivered(COPY)).toEqual(box.tree(SOURCE));
  });
});

describe("an earlier copy stays, with a note,", () => {
  test.each([
    {
      state: "is broken",
      files: A,
      damage: { [`${SOURCE}/SKILL.md`]: "---\nname: a\n" },
      cause: "FRONTMATTER_INVALID",
    },
    {
      state: "is a broken manifest under another name",
      files: { ".kitbag/skills/other.yaml": "schema_version: 1\nid: a\ndescription: Use.\ninstructions: Go.\n" },
      damage: { ".kitbag/skills/other.yaml": "id: [" },
      cause: "YAML_INVALID",
    },
    {
      state: "is a link that leads nowhere",
      files: { [SOURCE]: link("../../vendor/a"), "vendor/a/SKILL.md": skill("a") },
      damage: { "vendor/a": null },
      cause: "LINK_BROKEN",
    },
    {
      state: "is not trusted",
      files: A,
      damage: { [`${SOURCE}/SKILL.md`]: skill("a", { body: "Planted" }) },
      trust: false,
      cause: "HELD_BACK",
    },
  ])("while its source $state", async ({ files, damage, cause, trust = true }) => {
    const box = project({ ...CLAUDE_ONLY, ...files });
    await box.prepare();
    box.write(damage);
    const before = box.tree();
    expect(codes((await box.prepare({ trust })).diagnostics)).toEqual([cause, "COPY_KEPT"]);
    expect(box.tree()).toEqual(before);
    expect(changed(await box.clean())).toEqual([`remove ${COPY}`]);
  });

  test("while its package is not trusted", async () => {
    const box = project();
    const { url } = box.repository("kit", { "skills/a/SKILL.md": skill("a") });
    box.write({ "kitbag.json": plainSettings({ hosts: ["claude"], packages: { kit: { url } } }) });
    await box.prepare();
    const before = box.tree();
    expect(box.said(await box.prepare({ trust: false }))).toEqual(["HELD_BACK", `COPY_KEPT ${COPY}`]);
    expect(box.tree()).toEqual(before);
  });
});

test("an untrusted repository's skills reach no host", async () => {
  const box = project(A);
  const before = box.tree();
  expect((await box.prepare({ trust: false })).diagnostics).toMatchObject([{ code: "HELD_BACK", severity: "error" }]);
  expect(box.tree()).toEqual(before);
});

describe("clean", () => {
  test.each([
    {},
    { ".claude/": "", ".agents/": "", ".codex/": "" },
    { ".claude/skills/": "", ".agents/skills/": "", [CODEX_CONFIG]: "" },
    { [`${COPY}/`]: "" },
    { [`${COPY}/notes.txt`]: "Mine", [`${COPY}/drafts/`]: "" },
    { ".claude/skills": link("../not/yet/made") },
    { ".claude/skills": link("..") },
    { [CODEX_CONFIG]: link("../settings/codex.toml") },
    { [CODEX_CONFIG]: link("../codex.toml"), "codex.toml": "" },
  ])("restores a tree that began with %o", async (files) => {
    const box = await prepared(files);
    expect(box.read(`${COPY}/SKILL.md`)).toBe(skill("a"));
    expect(box.read(CODEX_CONFIG)).toBe(SETTING);
    await box.prepare();
    await box.clean({ hosts: ["claude"] });
    await box.clean();
    expect(box.tree()).toEqual(box.untouched);
  });

  test.each([{}, { ".kitbag/": "" }])("leaves .kitbag as it was: %o", async (files) => {
    const box = project({ ".agents/skills/a/SKILL.md": skill("a"), ...files });
    const before = box.tree();
    await box.prepare();
    await box.clean();
    expect(box.tree()).toEqual(before);
  });

  test("for one host leaves the other's files", async () => {
    const box = await prepared({});
    expect(changed(await box.clean({ hosts: ["codex"] }))).toEqual([
      "remove .agents/skills/a",
      `remove ${CODEX_CONFIG}`,
    ]);
    expect(changed(await box.clean())).toEqual([`remove ${COPY}`]);
  });

  test("keeps edited and added files, and an edited skill stays marked until force takes it", async () => {
    const box = await prepared();
    box.write({ [`${COPY}/SKILL.md`]: skill("a", { body: "My edit" }), [`${COPY}/notes.txt`]: "Mine" });
    expect(box.said(await box.clean())).toEqual([`FILE_CONFLICT ${COPY}/SKILL.md`, `FILES_KEPT ${COPY}`]);
    expect(Object.keys(box.tree(COPY))).toEqual([MARKER, "SKILL.md", "notes.txt"]);

    const { backup } = await box.clean({ force: true });
    expect(readTree(backup)).toEqual({ [`${COPY}/SKILL.md`]: skill("a", { body: "My edit" }) });
    expect(box.tree()).toEqual({ ...box.untouched, [`${COPY}/notes.txt`]: "Mine" });
  });

  test("takes an interpreter's litter with the skill", async () => {
    const box = await prepared();
    box.write({ [`${COPY}/references/__pycache__/x.pyc`]: "", [`${COPY}/.DS_Store`]: "" });
    await box.clean();
    expect(box.tree()).toEqual(box.untouched);
  });

  test("is not stopped by a broken file that holds nothing of kitbag's", async () => {
    const box = await prepared({ ...CLAUDE_ONLY, [CODEX_CONFIG]: "model = " });
    await box.clean();
    expect(box.tree()).toEqual(box.untouched);
  });

  test.each([`${COPY}/SKILL.md`, `${COPY}/notes.txt`, CODEX_CONFIG])(
    "keeps what is saved to %s between planning and writing",
    async (path) => {
      const box = await prepared({});
      const workspace = openWorkspace(box.options);
      const target = targetOf(workspace);
      const plan = await planDelivery({
        workspace,
        target,
        selection: NOTHING,
        deliverTo: [],
        withdrawFrom: [...HOSTS],
      });
      box.write({ [path]: "# Saved just now\n" });

      await expect(applyPlan(workspace, plan)).rejects.toMatchObject({ code: "CHANGED_MEANWHILE" });
      await box.clean();
      expect(box.read(path)).toBe("# Saved just now\n");
    },
  );
});

describe("the record", () => {
  test("when missing, is made again as it was, even by a run for one host", async () => {
    const box = await prepared({});
    const before = box.tree();
    box.write({ [RECORD]: null });
    expect(await box.prepare({ hosts: ["claude"] })).toMatchObject({ changes: [], diagnostics: [] });
    expect(box.tree()).toEqual(before);
  });

  test("when missing, is not needed by clean", async () => {
    const box = await prepared({});
    box.write({ [RECORD]: null });
    await box.clean();
    expect(box.tree()).toEqual(box.untouched);
  });

  test.each([
    ["", "RECORD_INVALID"],
    ['{ "version": 1, "folders": [', "RECORD_INVALID"],
    ['{ "version": 1, "folders": 3 }', "RECORD_INVALID"],
    ['{ "version": 2 }', "RECORD_NEWER"],
  ])("%j stops both commands before they write", async (text, code) => {
    const box = await prepared();
    box.write({ [RECORD]: text, [`${SOURCE}/references/guide.md`]: "New" });
    const before = box.tree();
    await expect(box.prepare()).rejects.toMatchObject({ code, path: box.at(RECORD) });
    await expect(box.clean()).rejects.toMatchObject({ code, path: box.at(RECORD) });
    expect(box.tree()).toEqual(before);
  });

  test("when forged, claims nothing", async () => {
    const box = project({
      "src/main.ts": "Code",
      "empty/": "",
      "empty.txt": "",
      ".claude/skills/mine/SKILL.md": skill("mine"),
      ".claude/skills/planned/": "",
      [CODEX_CONFIG]: 'sandbox_mode = "read-only"\n[features]\nomit_skill_descriptions = false\n',
    });
    const before = readTree(box.root);
    const paths = ["src", "empty", "../home", box.home, ".claude/skills/mine", ".claude/skills/planned"];
    const folders = Object.fromEntries([...paths, ".claude/skills/../../empty"].map((path) => [path, "x"]));
    const settings = [
      { file: "empty.txt", at: [], hash: "x" },
      { file: CODEX_CONFIG, at: ["sandbox_mode"], hash: sha256('"read-only"') },
      { file: CODEX_CONFIG, at: ["features", "omit_skill_descriptions"], hash: sha256("false") },
    ];
    box.write({
      [RECORD]: JSON.stringify({
        version: 1,
        hosts: [],
        folders,
        files: ["empty.txt"],
        settings,
        holders: [],
        wereEmpty: [],
      }),
    });

    const result = await box.clean({ force: true });
    expect(box.said(result)).toEqual([`RECORD_CLAIM_REFUSED ${RECORD}`]);
    expect(readTree(box.root)).toEqual({ ...before, "home/.local/state/kitbag/locks/": "" });
  });

  test("does not cover a copy that was brought from another project", async () => {
    const [box, other] = [await prepared(), await prepared({ ".kitbag/skills/b/SKILL.md": skill("b") })];
    cpSync(other.at(".claude/skills/b"), box.at(".claude/skills/b"), { recursive: true });
    expect(box.said(await box.prepare())).toEqual(["COPY_UNCLAIMED .claude/skills/b"]);
    expect(box.tree(".claude/skills/b")).toEqual(other.tree(".claude/skills/b"));
  });
});

describe("a marker", () => {
  test.each([
    ["{", "MARKER_INVALID"],
    ['{ "version": 2 }', "MARKER_NEWER"],
  ])("of %j is an error that costs only its own copy, which is still no source", async (text, code) => {
    const box = await prepared();
    box.write({ [`${COPY}/${MARKER}`]: text, [SOURCE]: null, ".kitbag/skills/b/SKILL.md": skill("b") });
    const copy = box.tree(COPY);

    const result = await box.prepare({ hosts: ["claude", "codex"], force: true });
    expect(result.diagnostics).toMatchObject([{ code, severity: "error", path: box.at(`${COPY}/${MARKER}`) }]);
    expect(changed(result)).toEqual(["add .claude/skills/b", "add .agents/skills/b", `add ${CODEX_CONFIG}`]);
    expect(codes((await box.clean({ force: true })).diagnostics)).toEqual([code]);
    expect(box.tree(COPY)).toEqual(copy);
  });

  test("when forged, reaches nothing outside its folder", async () => {
    const box = await prepared({ ...CLAUDE_ONLY, "src/main.ts": "Code" });
    const marker = JSON.parse(box.read(`${COPY}/${MARKER}`));
    for (const path of ["../../../src/main.ts", box.at("src/main.ts"), "door/main.ts"])
      marker.files[path] = sha256("Code");
    box.write({ [`${COPY}/${MARKER}`]: JSON.stringify(marker), [`${COPY}/door`]: link("../../../src") });
    await box.clean({ force: true });
    expect(box.tree()).toEqual({ ...box.untouched, [`${COPY}/door`]: link("../../../src") });
  });
});

describe("a link out of the project", () => {
  test.each([".claude", ".agents/skills", ".codex", CODEX_CONFIG, RECORD])("at %s is refused", async (path) => {
    const outside = tempTree();
    const box = project({ ...A, [path]: link(join(outside, "elsewhere")) });
    const before = box.tree();
    await expect(box.prepare()).rejects.toMatchObject({ code: "LINK_OUTSIDE" });
    expect([box.tree(), readTree(outside)]).toEqual([before, {}]);
  });

  test("includes one into git's own folder", async () => {
    const box = project({ ...A, ".claude/skills": link("../.git") });
    const before = box.tree(".git");
    await expect(box.prepare()).rejects.toMatchObject({ code: "LINK_OUTSIDE", path: box.at(".claude/skills") });
    expect(box.tree(".git")).toEqual(before);
  });

  test.each([
    ["leads outside", "../home/.codex", []],
    ["loops", ".codex", ["FILE_SYSTEM .codex/skills"]],
  ])("that %s at .codex costs neither Claude Code nor the cleaning of Codex's copies", async (_, target, unread) => {
    const box = await prepared({});
    box.write({ ".codex": link(target) });
    expect(box.said(await box.prepare({ hosts: ["claude"] }))).toEqual([...unread, `RECORD_CLAIM_REFUSED ${RECORD}`]);
    await box.clean();
    expect(box.tree()).toEqual({ ...box.untouched, ".codex": link(target) });
  });
});

test("a dry run reports what the real run does, and writes nothing", async () => {
  const box = await prepared({ ...CLAUDE_ONLY, ".kitbag/skills/b/SKILL.md": skill("b") });
  box.write({ ".kitbag/skills/b": null, [`${COPY}/SKILL.md`]: "My edit" });
  for (const command of [box.prepare, box.clean]) {
    const options = { hosts: ["claude", "codex"], force: true };
    const before = writeTimes(box.project);
    const dry = await command({ ...options, dryRun: true });
    expect(writeTimes(box.project)).toEqual(before);
    expect(dry).toEqual({ ...(await command(options)), dryRun: true, backup: undefined });
    expect(dry.changes.length).toBeGreaterThan(2);
  }
});

test("what a killed run left behind is swept away", async () => {
  const box = await prepared({});
  const before = box.tree();
  box.write({
    ".claude/skills/.kitbag-staging/new/SKILL.md": "Half",
    [`${RECORD}.kitbag-0123456789ab.tmp`]: "{",
    [`${CODEX_CONFIG}.kitbag-0123456789ab.tmp`]: "[",
  });
  expect(box.said(await box.prepare())).toEqual([]);
  expect(box.tree()).toEqual(before);
});

test.each([
  ["git's default style", "\n", ""],
  ["diff3 with CRLF", "\r\n", "||||||| base\nolder\n"],
])("force mends a marker's merge conflict in %s, and loses nothing", async (_style, end, base) => {
  const box = await prepared(CLAUDE_ONLY);
  const [copy, ours] = [box.tree(COPY), box.read(`${COPY}/${MARKER}`)];
  const theirs = ours.replace('"files": {', `"files": { "theirs.md": "${sha256("Theirs")}",`);
  const conflict = `<<<<<<< HEAD\n${ours}${base}=======\n${theirs}>>>>>>> other\n`.replaceAll("\n", end);
  box.write({ [`${COPY}/${MARKER}`]: conflict, [`${COPY}/theirs.md`]: "Theirs", [`${COPY}/mine.md`]: "Mine" });
  box.write({ [`${COPY}/SKILL.md`]: "Edited" });
  const refused = await box.prepare();
  expect(refused.diagnostics).toMatchObject([{ code: "MARKER_INVALID", message: "The file has a merge conflict" }]);

  const { backup } = await box.prepare({ force: true });
  expect(box.tree(COPY)).toEqual({ ...copy, "mine.md": "Mine" });
  expect(Object.values(readTree(backup))).toEqual(["Edited"]);
});
