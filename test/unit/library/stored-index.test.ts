import {
  appendFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { bulkStamper, stampAt } from "../../../src/base/stamp.js";
import { openWorkspace } from "../../../src/config/workspace.js";
import { openForLoading } from "../../../src/disclosure/open-library.js";
import { openLibrary } from "../../../src/index.js";
import { readGroundwork } from "../../../src/library/groundwork.js";
import { digestOf } from "../../../src/library/library-skill.js";
import { resolveLibrary } from "../../../src/library/resolve.js";
import { recordTrust } from "../../../src/library/trust.js";
import { discoverSkills } from "../../../src/skill/discover.js";
import { readSkill } from "../../../src/skill/read-skill.js";
import { costlyRuns } from "../../support/depth.js";
import { sandbox } from "../../support/sandbox.js";
import { link, skill, tempTree, writeTree } from "../../support/tree.js";

vi.mock("../../../src/skill/read-skill.js", { spy: true });
vi.mock("../../../src/skill/discover.js", { spy: true });
vi.mock("../../../src/library/groundwork.js", { spy: true });

const IDS = ["ant", "bee", "cat", "dog"];
const FRUITS = ["apples", "pears", "plums"];
const FOLDERS = [
  "home/.claude/skills",
  "home/.agents/skills",
  "project/.claude/skills",
  "home/.local/share/kitbag/packages/kit/skills",
];

/** The stamps of younger files are not believed, which would leave the stored index untested. */
const settle = () => sleep(60);
const cacheOf = (box) => join(box.home, ".cache/kitbag");
const filesBelow = (folder) =>
  (existsSync(folder) ? readdirSync(folder, { recursive: true }) : [])
    .sort()
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile());
const manySkills = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`.claude/skills/s${at}/SKILL.md`, skill(`s${at}`)]));

/** An edit that the state of the tree rules out changes nothing. */
function attempt(edit) {
  try {
    edit();
  } catch (error) {
    if (!error.syscall) throw error;
  }
}

const EDITS = {
  write: ({ at, id, fruit }) => writeTree(at, { "SKILL.md": skill(id, { description: `About ${fruit}.` }) }),
  hide: ({ at, id }) => writeTree(at, { "SKILL.md": skill(id, { extra: "disable-model-invocation: true" }) }),
  break: ({ at, id }) => writeTree(at, { "SKILL.md": skill(id, { fields: { unknown: "1" } }) }),
  depend: ({ at, id, other }) => writeTree(at, { "SKILL.md": skill(id, { fields: { dependencies: other } }) }),
  resource: ({ at, fruit }) => writeTree(at, { "references/a.md": fruit }),
  script: ({ at, fruit }) => writeTree(at, { "scripts/a.sh": fruit }),
  nest: ({ at, other, fruit }) =>
    writeTree(at, { [`references/${other}/SKILL.md`]: skill(other, { description: fruit }) }),
  mark: ({ at }) => writeTree(at, { ".kitbag-delivered.json": "{" }),
  single: ({ at, id, fruit }) => writeFileSync(`${at}.md`, skill(id, { description: fruit })),
  flat: ({ at, other }) =>
    writeFileSync(`${at}.yaml`, `schema_version: 1\nid: ${other}\ndescription: About plums.\ninstructions: Peel.\n`),
  empty: ({ at }) => rmSync(join(at, "SKILL.md")),
  remove: ({ at }) => rmSync(at, { recursive: true }),
  rename: ({ at, other }) => renameSync(at, join(at, "..", other)),
  link: ({ box, at, other }) => writeTree(box.root, { [`home/.zirv/skills/${other}`]: link(at) }),
  limit: ({ box, number }) =>
    writeTree(box.home, {
      ".config/kitbag/config.json": JSON.stringify({ limits: { bundleFiles: 1 + (number % 2) } }),
    }),
  setting: ({ box, fruit }) => writeTree(box.project, { "kitbag.json": `{ "${fruit}": 1 }` }),
  revoke: ({ box }) => rmSync(join(box.home, ".local/state/kitbag/trust.json")),
  damage({ box, number }) {
    const files = filesBelow(cacheOf(box));
    const path = files[number % files.length];
    const bytes = readFileSync(path);
    const at = (number * 7919) % (bytes.length || 1);
    if (number % 3 === 0) return rmSync(path);
    writeFileSync(path, number % 3 === 1 ? bytes.subarray(0, at) : bytes.fill(bytes[at] ^ 4, at, at + 1));
  },
};

async function trust(box) {
  const workspace = openWorkspace(box.options);
  await recordTrust(workspace, (await resolveLibrary(workspace)).requests, { repository: true });
}

const refusal = ({ code, message, hint }) => ({ code, message, hint });

/** The load comes first, since it checks least and so leaves the most for the match to notice. */
async function answers(options, id) {
  const loaded = await (await openForLoading(options)).load(id).catch(refusal);
  const library = await openLibrary(options);
  return {
    loaded,
    matches: await library.match("apples pears plums", { limit: 20 }),
    diagnostics: library.diagnostics,
  };
}

test("after any edits and any damage to the cache, the answers are those of no cache", async () => {
  const step = fc.record({
    edit: fc.constantFrom("write", "write", "trust", "damage", ...Object.keys(EDITS)),
    folder: fc.constantFrom(...FOLDERS),
    id: fc.constantFrom(...IDS),
    other: fc.constantFrom(...IDS, "eel"),
    fruit: fc.constantFrom(...FRUITS),
    number: fc.nat(10_000),
  });
  const property = fc.asyncProperty(fc.array(step, { minLength: 14, maxLength: 14 }), async (steps) => {
    const box = sandbox();
    for (const [at, id] of IDS.entries())
      EDITS.write({ at: join(box.root, FOLDERS[at], id), id, fruit: FRUITS[at % 3] });
    await settle();
    await openLibrary(box.options);
    for (const { edit, folder, ...rest } of steps) {
      // Mostly a skill that exists.
      const at = join(box.root, rest.number % 4 === 0 ? folder : FOLDERS[IDS.indexOf(rest.id)], rest.id);
      if (edit === "trust") await trust(box);
      else attempt(() => EDITS[edit]({ box, at, ...rest }));
      await settle();
      const uncached = { cwd: box.project, env: { ...box.env, XDG_CACHE_HOME: tempTree() } };
      const whole = await resolveLibrary(openWorkspace(uncached));
      const found = await answers(box.options, rest.other);
      expect(found).toEqual(await answers(uncached, rest.other));
      expect(found.diagnostics).toEqual(whole.diagnostics);
      for (const { score, reasons, ...match } of found.matches)
        expect(match).toEqual(digestOf(whole.byName.get(match.id)));
      expect(await (await openLibrary(box.options)).list()).toEqual(whole.skills.map(digestOf));
    }
  });
  await fc.assert(property, { ...costlyRuns(12), endOnFailure: true });
});

test("a new project reads none of the operator's skills, and an edit reads one without a search", async () => {
  const box = sandbox({ home: manySkills(5) });
  await settle();
  await openLibrary(box.options);
  vi.clearAllMocks();
  await openLibrary({ ...box.options, cwd: tempTree() });
  expect(readSkill).not.toHaveBeenCalled();

  writeTree(box.home, { ".claude/skills/s3/SKILL.md": skill("s3", { description: "About plums." }) });
  expect(await (await openLibrary(box.options)).match("plums")).toMatchObject([{ id: "s3" }]);
  expect(vi.mocked(readSkill).mock.calls.map(([{ name }]) => name)).toEqual(["s3"]);
  expect(discoverSkills).not.toHaveBeenCalled();
});

test("a list notices an edited resource", async () => {
  const box = sandbox({ home: { ...manySkills(1), ".claude/skills/s0/references/a.md": "Pears." } });
  const hash = async () => {
    await settle();
    return (await (await openLibrary(box.options)).list()).find(({ id }) => id === "s0").hash;
  };
  const before = await hash();
  writeFileSync(join(box.home, ".claude/skills/s0/references/a.md"), "Plums.");
  expect(await hash()).not.toBe(before);
});

test("a load notices an edit that gives another file its id, and one of the skill itself", async () => {
  const flat = (id) => `schema_version: 1\nid: ${id}\ndescription: Flat.\ninstructions: Flat steps.\n`;
  const box = sandbox({ home: { ...manySkills(1), ".config/kitbag/skills/flat.yaml": flat("other") } });
  const load = async () => {
    await settle();
    return (await (await openForLoading(box.options)).load("s0")).text;
  };
  expect(await load()).toContain("Steps of s0.");
  writeTree(box.home, { ".claude/skills/s0/SKILL.md": skill("s0", { fields: { version: "2" } }) });
  expect(await load()).toContain("s0@2");
  writeTree(box.home, { ".config/kitbag/skills/flat.yaml": flat("s0") });
  expect(await load()).toContain("Flat steps.");
});

test("many edits leave few files, and what has lain unused for a month goes", async () => {
  const box = sandbox({ home: manySkills(40) });
  const age = (days) => {
    const then = new Date(Date.now() - days * 24 * 3600 * 1000);
    for (const path of filesBelow(cacheOf(box))) utimesSync(path, then, then);
  };
  await settle();
  for (let at = 0; at < 40; at++) {
    await openLibrary(box.options);
    age(1);
    appendFileSync(join(box.home, `.claude/skills/s${at}/SKILL.md`), "Peel plums.\n");
    await settle();
  }
  expect(await (await openLibrary(box.options)).match("peel plums", { limit: 50 })).toHaveLength(40);
  expect(readdirSync(join(cacheOf(box), "sources")).length).toBeLessThan(22);

  age(40);
  await openLibrary({ ...box.options, cwd: tempTree() });
  expect(readdirSync(join(cacheOf(box), "views"))).toHaveLength(1);
});

test("a host's folder that the environment moves is followed", async () => {
  const box = sandbox({ home: { "moved/skills/far/SKILL.md": skill("far") } });
  await settle();
  await expect((await openLibrary(box.options)).load("far")).rejects.toMatchObject({ code: "SKILL_NOT_FOUND" });
  const env = { ...box.env, CLAUDE_CONFIG_DIR: join(box.home, "moved") };
  expect(await (await openLibrary({ ...box.options, env })).load("far")).toMatchObject({ layer: "operator" });
});

test("a commit in a global package is noticed, and git is not started until then", async () => {
  const box = sandbox();
  const kit = box.repository("home/.local/share/kitbag/packages/kit", { "x/SKILL.md": skill("x") });
  const commit = async (env) => (await (await openLibrary({ ...box.options, env })).load("x")).package.commit;
  const failing = { ...box.env, PATH: tempTree({ git: { content: "#!/bin/sh\nexit 1\n", mode: 0o755 } }) };
  await settle();
  expect([await commit(box.env), await commit(failing)]).toEqual([kit.first, kit.first]);
  const second = kit.commit({});
  expect(await commit(box.env)).toBe(second);
});

test("trust that is taken away while a command starts is not stored", async () => {
  const box = sandbox({ project: manySkills(1) });
  await trust(box);
  await settle();
  const { readGroundwork: read } = await vi.importActual("../../../src/library/groundwork.js");
  vi.mocked(readGroundwork).mockImplementationOnce((...args) => read(...args).finally(() => EDITS.revoke({ box })));
  const isTrusted = async () => (await (await openLibrary(box.options)).list()).find(({ id }) => id === "s0").trusted;
  expect([await isTrusted(), await isTrusted()]).toEqual([true, false]);
});

test("a skill that is allowed a shell after its repository was trusted is listed as untrusted, with a warning", async () => {
  const box = sandbox({ project: manySkills(1) });
  await trust(box);
  writeTree(box.project, { ".claude/skills/s0/SKILL.md": skill("s0", { extra: "allowed-tools: Bash" }) });
  const library = await openLibrary(box.options);
  expect((await library.list()).find(({ id }) => id === "s0").trusted).toBe(false);
  expect(library.diagnostics).toMatchObject([{ code: "REPOSITORY_UNTRUSTED" }]);
});

test("a password in a package's URL reaches no file of the cache", async () => {
  const packages = { kit: { url: "https://user:hunter2@example.invalid/kit" } };
  const box = sandbox({ project: { "kitbag.json": JSON.stringify({ packages }) } });
  await settle();
  await openLibrary(box.options);
  expect(
    filesBelow(cacheOf(box))
      .map((path) => readFileSync(path, "latin1"))
      .join(),
  ).not.toContain("hunter2");
});

test.runIf(process.platform === "linux")("no file stays open", async () => {
  const box = sandbox({ home: manySkills(3) });
  await settle();
  await answers(box.options, "s1");
  const before = readdirSync("/proc/self/fd");
  await answers(box.options, "s1");
  expect(readdirSync("/proc/self/fd")).toEqual(before);
});

test("stamps taken in bulk are the ordinary ones", () => {
  const root = tempTree({ "folder/file": "text", link: link("folder"), loop: link("loop") });
  const paths = ["folder", "folder/file", "folder/file/below", "link", "loop", "absent"].map((path) =>
    join(root, path),
  );
  expect(paths.map(bulkStamper())).toEqual(paths.map(stampAt));
  expect(new Set(paths.map(stampAt)).size).toBe(3);
});
