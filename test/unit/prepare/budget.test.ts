import { readdirSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { openLibrary } from "../../../src/disclosure/open-library.js";
import { skillIndex } from "../../../src/disclosure/skill-index.js";
import { addPackage } from "../../../src/install/add.js";
import { removePackage } from "../../../src/install/remove.js";
import { updatePackages } from "../../../src/install/update/update.js";
import { INDEX_FRAME_BYTES } from "../../../src/prepare/select-native.js";
import { costlyRuns } from "../../support/depth.js";
import { accept, codes, sandbox } from "../../support/sandbox.js";
import { readTree, skill, writeTree } from "../../support/tree.js";
import { catalog, withNamedCatalog } from "../library/catalog-support.js";
import { changed, project } from "./project.js";
import { ALL_HOSTS, FIVE_HOSTS } from "./team.js";

const KiB = 1024;
const WORDS = "Use when the work is long and winding, and wants a careful procedure with many steps. ".repeat(2).trim();
const idsOf = (amount, prefix = "s") => Array.from({ length: amount }, (_, index) => `${prefix}${100 + index}`);
const skillsIn = (folder, ids, more = {}) =>
  Object.fromEntries(ids.map((id) => [`${folder}/${id}/SKILL.md`, skill(id, { description: WORDS, ...more })]));

const MANY = skillsIn(".kitbag/skills", idsOf(60));
const library = (settings, files = MANY, options = { home: {} }) =>
  project({ ...files, "kitbag.json": JSON.stringify(settings) }, options);
const listed = (folder) => readdirSync(folder).filter((id) => id !== "kitbag");
const said = ({ diagnostics }, code) => diagnostics.filter((diagnostic) => diagnostic.code === code);

describe("a project's budget", () => {
  test.each([
    [["claude"], 28, undefined],
    [["codex"], undefined, 24],
    [["claude", "codex", "pi"], 28, 13],
    // OpenCode reads both folders, and lists a name once.
    [["claude", "opencode"], 13, 13],
  ])("for %j, each folder is filled for its costliest reader", async (hosts, inClaudes, inShared) => {
    const box = library({ hosts });
    const result = await box.prepare();
    if (inClaudes) expect(listed(box.at(".claude/skills"))).toEqual(idsOf(inClaudes));
    if (inShared) expect(listed(box.at(".agents/skills"))).toEqual(idsOf(inShared));
    for (const { skills, onDemand } of result.hosts)
      expect([...skills.map(({ id }) => id), ...onDemand]).toEqual(idsOf(60));
    for (const host of hosts) expect((await box.prepare({ hosts: [host] })).changes).toEqual([]);
  });

  test("with the user's folders filled too, every host's listing and index stay within the one budget", async () => {
    const description = fc.string({
      unit: fc.constantFrom("word ", "<a> ", "語"),
      minLength: 1,
      maxLength: 120,
      size: "max",
    });
    const descriptions = fc.array(description, { minLength: 20, maxLength: 30 });
    const files = (folder, prefix, texts) =>
      Object.fromEntries(
        texts.map((text, at) => [
          `${folder}/${prefix}${at}/SKILL.md`,
          skill(`${prefix}${at}`, { description: JSON.stringify(text) }),
        ]),
      );
    const property = fc.asyncProperty(
      fc.subarray(ALL_HOSTS, { minLength: 1 }),
      descriptions,
      descriptions,
      async (hosts, ours, mine) => {
        const home = files(".config/kitbag/skills", "mine", mine);
        const box = library({ hosts }, files(".kitbag/skills", "ours", ours), { home: {} });
        const env = { ...box.env, KITBAG_HOME: join(box.home, ".config/kitbag") };
        writeTree(box.home, home);
        await box.prepare({ global: true, hosts, env });
        for (const { host, listing } of (await box.prepare({ env })).hosts) {
          const index = await skillIndex({ ...box.options, env, trust: true, host });
          expect(index.nativeBytes).toBe(listing.bytes);
          expect(index.nativeBytes + index.bytes).toBeLessThanOrEqual(8 * KiB);
        }
      },
    );
    await fc.assert(property, costlyRuns(8));
  });

  test("the room kept for the index holds its lead and last line", async () => {
    const box = library({ hosts: ["claude"], listing: { pin: ["s100", "*"], onDemand: ["s159"] } });
    await box.prepare();
    const { bytes, counts } = await skillIndex({ ...box.options, trust: true, host: "claude" });
    expect(counts.listed).toBe(0);
    expect(bytes + "10,000".length).toBeLessThanOrEqual(INDEX_FRAME_BYTES);
  });

  test("the bytes are the same for any home, checkout path and operator's settings", async () => {
    const files = { ...MANY, ...skillsIn(".agents/skills", ["here"]) };
    const plain = library({ hosts: FIVE_HOSTS }, files);
    const operator = {
      listing: { budgetBytes: 99_999, pin: ["s159"] },
      hooks: { enabled: false },
      gateway: { skill: false },
    };
    const home = {
      ...skillsIn(".claude/skills", idsOf(70, "m")),
      ".config/kitbag/config.json": JSON.stringify(operator),
    };
    const other = library({}, {}, { home });
    const cwd = writeTree(join(other.root, `R&D's ${"deep".repeat(40)}`), plain.tree());
    await Promise.all([plain.prepare(), other.prepare({ cwd })]);
    expect(readTree(cwd)).toEqual(plain.tree());
  });

  test("a variable that turns a host's folder off changes no file", async () => {
    const box = library({ hosts: ["opencode"] }, { ...MANY, ...skillsIn(".claude/skills", idsOf(5, "z")) });
    await box.prepare();
    expect((await box.prepare({ env: { ...box.env, OPENCODE_DISABLE_CLAUDE_CODE: "1" } })).changes).toEqual([]);
  });

  test("a pattern that can match nothing is named", async () => {
    const listing = { pin: ["s1*", "@nope/*", "@repo/*"], onDemand: ["*", "@operator/*"] };
    const result = await library({ hosts: ["claude"], listing }, {}).prepare();
    expect(said(result, "LISTING_ID_UNKNOWN").map(({ message }) => message.split('"')[1])).toEqual(["s1*", "@nope/*"]);
  });

  test("a new skill displaces one, which loses its copy but no edit, and still loads", async () => {
    const box = library({ hosts: ["claude"] });
    await box.prepare();
    box.write(skillsIn(".kitbag/skills", ["a100"]));
    expect(changed(await box.prepare())).toEqual(["add .claude/skills/a100", "remove .claude/skills/s127"]);
    expect((await (await openLibrary({ ...box.options, trust: true })).load("s127")).text).toContain("Steps");

    box.write({ ...skillsIn(".kitbag/skills", ["a101"]), ".claude/skills/s126/SKILL.md": "Mine." });
    expect((await box.prepare()).keptEdits).toEqual([".claude/skills/s126/SKILL.md"]);
    expect(box.read(".claude/skills/s126/SKILL.md")).toBe("Mine.");
  });

  test("skills read in place take room, a long one keeps no other out, and hidden ones are free", async () => {
    const box = library(
      { hosts: ["claude"], listing: { onDemand: ["z100"] } },
      {
        ...skillsIn(".claude/skills", idsOf(26, "z")),
        ...skillsIn(".kitbag/skills", ["a"], { description: WORDS.repeat(8) }),
        ...skillsIn(".kitbag/skills", ["b", "c", "d"]),
        ...skillsIn(".kitbag/skills", idsOf(40, "h"), { extra: "disable-model-invocation: true" }),
      },
    );
    const result = await box.prepare();
    expect(result.hosts[0].onDemand).toEqual(["a", "d"]);
    expect(said(result, "LISTED_IN_PLACE")).toMatchObject([{ message: expect.stringMatching(/: z100$/) }]);
  });

  test("pins come first, listing.onDemand beats --all, and a wrong id is named", async () => {
    const box = library({ hosts: ["claude"], listing: { pin: ["s159", "s95"], onDemand: ["@repo/s100"] } });
    const result = await box.prepare();
    expect(listed(box.at(".claude/skills"))).toEqual([...idsOf(28).slice(1), "s159"]);
    expect(said(result, "LISTING_ID_UNKNOWN")).toMatchObject([{ message: expect.stringContaining('"s95"') }]);
    expect(said(result, "LISTING_OVER_BUDGET")).toEqual([]);

    const all = await box.prepare({ all: true });
    expect([all.hosts[0].onDemand, said(all, "LISTING_OVER_BUDGET").length]).toEqual([["s100"], 1]);
    box.write({ "kitbag.json": JSON.stringify({ hosts: ["claude"], listing: { pin: ["s159"], onDemand: ["*"] } }) });
    await box.prepare();
    expect(listed(box.at(".claude/skills"))).toEqual(["s159"]);
  });

  test("a copy whose marker has a merge conflict keeps no better skill out, under force", async () => {
    const box = library({ hosts: ["claude"] });
    await box.prepare();
    const marker = ".claude/skills/s127/.kitbag-delivered.json";
    const text = readTree(box.project)[marker];
    const conflicted = `<<<<<<< HEAD\n${text}=======\n${text}>>>>>>> theirs\n`;
    writeTree(box.project, { [marker]: conflicted, ...skillsIn(".kitbag/skills", ["a100"]) });
    await box.prepare({ force: true });
    expect(listed(box.at(".claude/skills"))).toEqual(["a100", ...idsOf(27)]);
    expect((await box.prepare()).changes).toEqual([]);
  });

  test("a dry run counts both the id and another name, as Claude Code lists both", async () => {
    const box = library({ hosts: ["claude"] }, { ".kitbag/skills/t/SKILL.md": skill("other-name") });
    const [dry, real] = [await box.prepare({ dryRun: true }), await box.prepare()];
    expect(dry.hosts).toEqual(real.hosts);
  });

  test("a dry run forecasts the cost, the user's own skills count, and trust for one run is named", async () => {
    const box = library({ hosts: ["claude"] }, MANY, { home: skillsIn(".claude/skills", idsOf(30, "m")) });
    const [dry, real] = [await box.prepare({ dryRun: true }), await box.prepare()];
    expect(dry.hosts).toEqual(real.hosts);
    expect(real.hosts[0].listing.personalBytes).toBe(30 * (WORDS.length + 9));
    expect(said(real, "LISTING_OVER_BUDGET")).toMatchObject([{ hint: expect.stringContaining("kitbag stow") }]);
    expect(said(real, "TRUST_NEEDED_TO_LOAD")).toHaveLength(1);
  });
});

describe("a skill that a host's search stops short of is not in place", () => {
  const forms = ({ hosts }) =>
    Object.fromEntries(hosts.map(({ host, skills }) => [host, skills.map(({ id, form }) => `${id} ${form}`)]));

  test("for Pi, one inside another skill", async () => {
    const files = { ...skillsIn(".agents/skills", ["outer"]), ...skillsIn(".agents/skills/outer", ["inner"]) };
    expect(forms(await library({ hosts: ["pi"] }, files).prepare())).toEqual({ pi: ["inner copy", "outer in-place"] });
    expect(forms(await library({ hosts: ["codex"] }, files).prepare()).codex).toContain("inner in-place");
  });

  test("for Gemini CLI, one above the project's root", async () => {
    const box = library(
      {},
      {
        ...skillsIn(".agents/skills", ["above"]),
        ...skillsIn("app/.agents/skills", ["here"]),
        "app/kitbag.json": "{}",
      },
    );
    const prepared = (host) => box.prepare({ cwd: box.at("app"), hosts: [host] });
    expect(forms(await prepared("codex"))).toEqual({ codex: ["above in-place", "here in-place"] });
    expect(forms(await prepared("gemini"))).toEqual({ gemini: ["above copy", "here in-place"] });
  });
});

describe("a catalog's chosen skills", () => {
  const TEAM = { skills: { a: {}, b: {} } };
  const settings = { "kitbag.json": JSON.stringify({ hosts: ["claude"], listing: { onDemand: ["b"] } }) };
  const select = { skills: ["a", "b"] };

  test("go on demand only when `kitbag load` will find them", async () => {
    const own = project({ ...catalog(TEAM), ...settings });
    expect((await own.prepare({ select })).hosts[0].onDemand).toEqual(["b"]);

    const named = withNamedCatalog(TEAM, { project: settings });
    const result = await own.prepare({ ...named.named, select });
    expect([result.hosts[0].onDemand, said(result, "CATALOG_NEEDED_TO_LOAD").length]).toEqual([[], 1]);
  });
});

test("a stowed skill is not delivered to the user's folders, even by --all, until it is pinned", async () => {
  const stowed = { version: 1, madeFolders: [], parcels: [{ ids: ["a"], moves: [] }] };
  const KITBAG_HOME = writeTree(sandbox().home, {
    ...skillsIn("skills", ["a", "b"]),
    "state/stowed.json": JSON.stringify(stowed),
  });
  const box = project({}, { env: { KITBAG_HOME } });
  expect((await box.prepare({ global: true, hosts: ["claude"], all: true })).hosts[0].onDemand).toEqual(["a"]);

  writeTree(KITBAG_HOME, { "config.json": '{ "listing": { "pin": ["a"] } }' });
  expect((await box.prepare({ global: true, hosts: ["claude"] })).hosts[0].onDemand).toEqual(["kitbag-guide"]);
});

describe("a package of 119 skills", () => {
  function setUp() {
    const box = library({ hosts: ["claude", "pi"] }, {});
    const kit = box.repository("kit", skillsIn("skills", idsOf(119)));
    const add = (options) => addPackage(kit.url, { ...box.options, confirm: accept, ...options });
    const drift = async () => (await box.prepare({ dryRun: true })).changes;
    return { ...box, kit, add, drift };
  }

  test("shows its cost before it is accepted, and a skill named later stays native", async () => {
    const box = setUp();
    const { package: preview, delivery } = await box.add();
    expect(preview.costs.map(({ onDemand }) => onDemand)).toEqual(delivery.hosts.map(({ onDemand }) => onDemand));
    expect(preview.costs[0]).toMatchObject({ onDemand: { length: 91 }, listing: delivery.hosts[0].listing });
    await box.add({ skills: ["s218"] });
    expect([listed(box.at(".agents/skills")), await box.drift()]).toEqual([[...idsOf(12), "s218"], []]);
  });

  test("taken by name, all are native, with a warning", async () => {
    const box = setUp();
    const { diagnostics } = await box.add({ skills: idsOf(50) });
    expect(listed(box.at(".agents/skills"))).toEqual(idsOf(50));
    expect(codes(diagnostics)).toContain("LISTING_OVER_BUDGET");
  });

  test("--all holds through prepare and update, and leaves with the package", async () => {
    const box = setUp();
    await box.add({ all: true });
    box.kit.commit(skillsIn("skills", ["s219"]));
    await updatePackages({ ...box.options, confirm: accept });
    expect([listed(box.at(".agents/skills")), await box.drift()]).toEqual([idsOf(120), []]);
    await removePackage("kit", box.options);
    expect(Object.keys(box.tree())).toEqual(["kitbag.json"]);
    expect(JSON.parse(box.read("kitbag.json")).listing).toEqual({ pin: [] });
  });

  test("leaves room for what a catalog delivered, so that prepare agrees", async () => {
    const box = setUp();
    const settings = { hosts: ["claude", "pi"], select: { skills: idsOf(9, "c") } };
    const skills = Object.fromEntries(idsOf(9, "c").map((id) => [id, {}]));
    box.write({ ...catalog({ skills }), "kitbag.json": JSON.stringify(settings) });
    await box.prepare();
    expect((await box.add({ trust: true })).delivery.hosts[1].skills.length).toBeLessThan(13);
    expect(await box.drift()).toEqual([]);
  });
});
