import { join } from "node:path";
import { expect, test } from "vitest";
import { checkFrontend } from "../../../src/frontend/check/check.js";
import { readWaivers } from "../../../src/frontend/waivers/waivers-file.js";
import { NO_ALT, OPERATOR_WAIVERS, UNPARSABLE, WAIVERS, waiversToml } from "../../support/frontend-check.js";
import { link, tempTree, writeTree } from "../../support/tree.js";
import { worktree } from "../../support/worktree.js";

const [ALT, FONT] = ["a11y/image-alt", "craft/overused-font"];
const [INTER, ARIAL] = ["a { font-family: Inter }\n", "b { font-family: Arial }\n"];

function project(files, homeFiles = {}) {
  const box = worktree();
  box.write(files);
  writeTree(box.home, homeFiles);
  return { ...box, check: (scope = { all: true }) => checkFrontend(box.placeAt(box.project), scope) };
}

const waivedIn = ({ findings }) => findings.filter(({ waived }) => waived).map(({ path, line }) => `${path}:${line}`);
const named = ({ diagnostics }) => diagnostics.map(({ code, line }) => `${code} ${line}`);

test("a waiver fits by rule, by exact path or folder, and by a part of the evidence", async () => {
  const files = Object.fromEntries(["a.css", "ui/a.css", "ui/x/a.css", "uix/a.css"].map((path) => [path, INTER]));
  const result = await project({
    ...files,
    "app/[id]/a.css": INTER,
    "app/[id]/b.css": ARIAL,
    [WAIVERS]: waiversToml([FONT, "a.css"], [FONT, " .\\ui\\** "]),
    ".zirv/frontend-waivers.toml": waiversToml([FONT, "app/[id]/**", "Arial"]),
  }).check();
  expect([waivedIn(result), named(result)]).toEqual([
    ["a.css:1", "app/[id]/b.css:1", "ui/a.css:1", "ui/x/a.css:1"],
    [],
  ]);
});

test("only the operator can waive a blocking finding, or a file that cannot be checked", async () => {
  const waivers = waiversToml([ALT, "a.html"], ["scan/unchecked", "b.tsx"]);
  const box = project({ "a.html": NO_ALT, "b.tsx": UNPARSABLE, [WAIVERS]: waivers });
  const refused = await box.check();
  expect(refused).toMatchObject({ verdict: "failed", findings: [{ waived: false }], unchecked: [{ waived: false }] });
  expect(named(refused).slice(1)).toEqual(["WAIVER_REJECTED 2", "WAIVER_REJECTED 7"]);

  for (const file of [".zirv/frontend-waivers.toml", OPERATOR_WAIVERS]) {
    writeTree(box.home, { [file]: waivers });
    const waiver = { source: "operator", file: join(box.home, file), line: 2, reason: "Meant" };
    expect(await box.check()).toMatchObject({
      verdict: "passed",
      findings: [{ severity: "blocking", waived: true, waiver }],
      unchecked: [{ waived: true }],
    });
  }
});

test("the operator's absolute path holds in one repository and its worktrees", async () => {
  const box = project({ "src/a.html": NO_ALT });
  box.commit();
  box.run("worktree", "add", "--quiet", "../second");
  const other = box.repository("other", { "src/a.html": NO_ALT });
  writeTree(box.home, { [OPERATOR_WAIVERS]: waiversToml([ALT, "~/../project/src/**"]) });
  const results = [];
  for (const folder of [box.project, join(box.root, "second"), other.path])
    results.push(await checkFrontend(box.placeAt(folder), { all: true }));
  expect(results).toMatchObject(["passed", "passed", "failed"].map((verdict) => ({ verdict, diagnostics: [] })));
});

test("a project's paths start from its own folder", async () => {
  const box = project({
    "web/kitbag.json": "{}",
    [`web/${WAIVERS}`]: waiversToml([FONT, "**"]),
    "web/a.css": INTER,
    "a.css": INTER,
  });
  expect(waivedIn(await checkFrontend(box.placeAt(box.at("web")), { all: true }))).toEqual(["web/a.css:1"]);
});

test("a waiver is unused only where the scan covered its path", async () => {
  const box = project(
    {
      "ui/plain.css": "",
      "ui/other.css": "",
      "used.css": INTER,
      "broken.css": "a {",
      "dist/a.css": INTER,
      [WAIVERS]: waiversToml(
        ...["ui/plain.css", "ui/**", "gone.css", "ui", "used.css", "broken.css", "dist/**"].map((path) => [FONT, path]),
      ),
    },
    { [OPERATOR_WAIVERS]: waiversToml([FONT, "used.css"], [ALT, "elsewhere/**"], [ALT, "**"]) },
  );
  const unused = async (scope) =>
    (await box.check(scope)).diagnostics
      .filter(({ code }) => code === "WAIVER_UNUSED")
      .map(({ path, line, message }) => [path, line, message.replace(/.*: /, "")]);
  const expected = [
    [box.at(WAIVERS), 2, "nothing at its path fits it"],
    [box.at(WAIVERS), 7, "nothing at its path fits it"],
    [box.at(WAIVERS), 12, "its path does not exist"],
    [box.at(WAIVERS), 17, "its path is a folder"],
  ];
  expect(await unused({ all: true })).toEqual(expected);
  expect(await unused({ paths: ["ui"] })).toEqual(expected.toSpliced(2, 1));
  expect(await unused({ paths: ["ui/plain.css"] })).toEqual(expected.slice(0, 1));
  expect(await unused({})).toEqual(expected.slice(0, 1));
});

function read(files) {
  const root = join(tempTree({ "outside.toml": "" }), "project");
  const folders = { home: join(root, "home"), settingsFile: join(root, "home/config.json") };
  return readWaivers({ folders, project: { root: writeTree(root, files), repositoryRoot: root } });
}

const ONE = waiversToml([FONT, "a.css", "Inter"]);

test("a file reads the same however it was saved, and one with only comments has no waivers", () => {
  const typed = `\uFEFF${ONE.replace(FONT, " Craft/Overused-Font ").replace("= 1", '= "1"').replaceAll("\n", " \r\n")}`;
  expect(read({ [WAIVERS]: typed })).toMatchObject([{ rule: FONT, target: { path: "a.css" }, origin: { line: 2 } }]);
  expect(read({ [WAIVERS]: "# None yet.\n" })).toEqual([]);
});

test.each([
  ["= 1", "= 2", 1, /Upgrade/],
  ["schema_version = 1", "", 1, /schema_version = 1/],
  ["[[waivers]]", "[waivers]", 2, /\[\[waivers\]\]/],
  ["rule_id", "rule", 3, /Did you mean rule_id/],
  ["overused-font", "overused-fonts", 3, /Did you mean craft\/overused-font/],
  ["path = 'a.css'", "", 2, /Add path/],
  ["a.css", "src/*.css", 4, /src\/legacy\/\*\*/],
  ["a.css", "src/", 4, /path = "src\/\*\*"/],
  ["a.css", "../a.css", 4, /project's root/],
  ["a.css", "/**", 4, /project's root/],
  ["Inter", " ", 5, /value = /],
  ['reason = "Meant"', "", 2, /Add reason/],
  ["Meant", "x".repeat(513), 6, /reason = /],
  ['"Meant"', '"Meant', 6, /Correct that line/],
])("fault %# names its line and its fix", (from, to, line, hint) => {
  expect(() => read({ [WAIVERS]: ONE.replace(from, to) })).toThrow(
    expect.objectContaining({ line, path: expect.stringContaining(WAIVERS), hint: expect.stringMatching(hint) }),
  );
});

test("a repository's file is not read through a link that leaves it", () => {
  expect(() => read({ [WAIVERS]: link("../../outside.toml") })).toThrow(/leads outside/);
});
