import { existsSync, readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { openWorkspace } from "../../../src/config/workspace.js";
import { refreshIndex } from "../../../src/disclosure/current-library.js";
import { lastIndex } from "../../../src/disclosure/last-index.js";
import { settingsAt } from "../../../src/disclosure/last-settings.js";
import { locate } from "../../../src/disclosure/place.js";
import { openLibrary } from "../../../src/index.js";
import { recordTrust } from "../../../src/library/trust.js";
import { sandbox } from "../../support/sandbox.js";
import { skill, writeTree } from "../../support/tree.js";

const fruity = (id, options) => skill(id, { description: "Peel ripe plums.", ...options });

async function indexed({ trusted = false } = {}) {
  const box = sandbox({
    home: {
      ".claude/skills/mine/SKILL.md": fruity("mine"),
      ".claude/skills/secret/SKILL.md": fruity("secret", { extra: "disable-model-invocation: true" }),
    },
    project: { ".kitbag/skills/theirs/SKILL.md": fruity("theirs"), "a/b/": "" },
  });
  if (trusted) await recordTrust(openWorkspace(box.options), [], { repository: true });
  await refreshIndex(box.options);
  const index = (folder = "") => lastIndex(locate(join(box.project, folder), box.env));
  const hinted = (folder) =>
    Object.fromEntries(
      index(folder)
        .match("peel ripe plums", { limit: 9 })
        .map(({ id, trusted }) => [id, trusted]),
    );
  return { ...box, index, hinted };
}

test("the last index gives what the library does, also from a subfolder", async () => {
  const box = await indexed();
  const library = await openLibrary(box.options);
  expect(box.index("a/b").match("peel ripe plums", { limit: 5 })).toMatchObject(await library.match("peel ripe plums"));
  expect(box.hinted()).toEqual({ mine: true, theirs: false });
  const secret = (await library.list()).find(({ id }) => id === "secret");
  expect([box.index().find("secret"), box.index().findByFile(join(secret.path, "SKILL.md"))]).toEqual([secret, secret]);
  expect([box.index().find("absent"), lastIndex(locate(box.home, box.env))]).toEqual([undefined, undefined]);
});

test("a subfolder with skills of its own has its own index, for as long as it has them", async () => {
  const box = await indexed();
  const below = { ...box.options, cwd: join(box.project, "a/b") };
  writeTree(box.project, { "a/.claude/skills/deep/SKILL.md": fruity("deep") });
  await refreshIndex(below);
  expect([box.hinted("a").deep, box.hinted().deep]).toEqual([false, undefined]);
  rmSync(join(box.project, "a/.claude"), { recursive: true });
  writeTree(box.home, { ".claude/skills/new/SKILL.md": fruity("new") });
  await refreshIndex(below);
  expect(box.hinted("a")).toEqual({ mine: true, new: true, theirs: false });
});

test.each([
  ["deleted", "mine", ({ home }) => rmSync(join(home, ".claude/skills/mine/SKILL.md"))],
  [
    "now hidden",
    "mine",
    ({ home }) =>
      writeTree(home, { ".claude/skills/mine/SKILL.md": fruity("mine", { extra: "disable-model-invocation: true" }) }),
  ],
  ["no longer trusted", "theirs", ({ home }) => rmSync(join(home, ".local/state/kitbag/trust.json"))],
  ["given a script", "theirs", ({ project }) => writeTree(project, { ".kitbag/skills/theirs/scripts/a.sh": "" })],
  ["now an override", "theirs", ({ home }) => writeTree(home, { ".agents/skills/theirs/SKILL.md": skill("theirs") })],
])("a skill that is %s is left out at once", async (_, id, change) => {
  const box = await indexed({ trusted: true });
  expect(box.hinted()).toEqual({ mine: true, theirs: true });
  change(box);
  expect(Object.keys(box.hinted())).toEqual([id === "mine" ? "theirs" : "mine"]);
  expect(box.index().find(id)).toBeUndefined();
});

test("trust and a catalog for one run do not reach hooks", async () => {
  const box = await indexed();
  writeTree(box.root, {
    "catalog/air.json": JSON.stringify({ name: "c", skills: ["./skills.json"] }),
    "catalog/skills.json": JSON.stringify({ listed: { description: "Listed.", path: "listed" } }),
    "catalog/listed/SKILL.md": fruity("listed"),
  });
  const config = join(box.root, "catalog/air.json");
  expect(await (await openLibrary({ ...box.options, config })).load("listed")).toMatchObject({ catalog: true });
  await openLibrary({ ...box.options, trust: true });
  await openLibrary({ ...box.options, env: { ...box.env, KITBAG_TRUST: "1", AIR_CONFIG: config } });
  await refreshIndex(openWorkspace({ ...box.options, trust: true, config }));
  expect(box.hinted()).toEqual({ mine: true, theirs: false });
});

test("damage to any file of the index can only cost matches", async () => {
  const box = await indexed();
  const cache = join(box.home, ".cache/kitbag");
  const sound = box.index().match("peel ripe plums", { limit: 5 });
  const files = ["sources", "views"]
    .flatMap((kind) => readdirSync(join(cache, kind)).map((name) => join(cache, kind, name)))
    .map((path) => [path, readFileSync(path)]);
  for (const [path, bytes] of files) {
    for (let at = 0; at < bytes.length; at += 97) {
      writeFileSync(path, at % 2 ? bytes.subarray(0, at) : Buffer.from(bytes).fill(bytes[at] ^ 1, at, at + 1));
      for (const { score, reasons, confident, ...match } of box.index()?.match("peel ripe plums", { limit: 5 }) ?? [])
        expect(sound).toContainEqual(expect.objectContaining(match));
      await null;
      for (const file of files) if (!existsSync(file[0])) writeFileSync(...file);
    }
    writeFileSync(path, bytes);
  }
});

test("a pack that is cut short costs one hint, as the next refresh makes it anew", async () => {
  const box = await indexed();
  // Skills of this very moment would be read again in any case.
  await sleep(60);
  await refreshIndex(box.options);
  const sources = join(box.home, ".cache/kitbag/sources");
  for (const pack of readdirSync(sources).filter((name) => name.includes(".")))
    truncateSync(join(sources, pack), statSync(join(sources, pack)).size - 8);
  expect(box.hinted()).toEqual({});
  await refreshIndex(box.options);
  expect(box.hinted()).toEqual({ mine: true, theirs: false });
});

test("a session is not offered the skills of another session's host folder", async () => {
  const box = await indexed();
  writeTree(box.home, { "work/skills/paid/SKILL.md": fruity("paid") });
  const env = { ...box.env, CLAUDE_CONFIG_DIR: join(box.home, "work") };
  await refreshIndex({ ...box.options, env });
  expect(lastIndex(locate(box.project, env)).find("paid")).toMatchObject({ id: "paid" });
  expect(box.hinted()).toEqual({ mine: true, theirs: false });
});

test("the stored settings follow each edit of either file", async () => {
  const box = sandbox();
  const hints = async () => (await settingsAt(locate(box.project, box.env)))["hooks.hints"];
  expect([await hints(), await hints()]).toEqual([true, true]);
  writeTree(box.project, { "kitbag.json": '{ "hooks": { "hints": false } }' });
  expect([await hints(), await hints()]).toEqual([false, false]);
  writeTree(box.project, { "kitbag.json": "{}" });
  writeTree(box.home, { ".config/kitbag/config.json": "{" });
  await expect(hints()).rejects.toMatchObject({ code: "JSON_INVALID" });
});
