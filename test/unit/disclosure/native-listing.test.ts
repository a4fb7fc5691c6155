import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { openWorkspace } from "../../../src/config/workspace.js";
import { nativeListing } from "../../../src/disclosure/native-listing.js";
import { hostsNamed } from "../../../src/hosts/hosts.js";
import { sandbox } from "../../support/sandbox.js";
import { link, skill, writeTree } from "../../support/tree.js";

const listing = (box, id, options, workspace) =>
  nativeListing(openWorkspace({ ...box.options, ...workspace }), hostsNamed([id])[0], options);
const names = async (...args) => (await listing(...args)).entries.map(({ scope, id }) => `${scope} ${id}`).sort();
const inBoth = (files) =>
  Object.fromEntries(
    [".claude", ".agents"].flatMap((top) =>
      Object.entries(files).map(([path, text]) => [`${top}/skills/${path}`, text]),
    ),
  );

test.each([
  ["claude", ["global both", "global by-yaml", "global linked"]],
  ["codex", ["global both", "global by-key", "global deep", "project both"]],
  ["pi", ["global by-yaml", "global deep", "global linked", "project both"]],
  ["gemini", ["global by-key", "global by-yaml", "global linked", "project both"]],
  ["opencode", ["global by-key", "global by-yaml", "global deep", "global linked", "project both"]],
])("%s lists by its own depth, hiding, link and clash rules", async (host, expected) => {
  const box = sandbox({
    project: inBoth({ "both/SKILL.md": skill("both") }),
    home: {
      "elsewhere/SKILL.md": skill("linked"),
      ...inBoth({
        "both/SKILL.md": skill("both"),
        "by-key/SKILL.md": skill("by-key", { extra: "disable-model-invocation: true" }),
        "by-yaml/SKILL.md": skill("by-yaml"),
        "by-yaml/agents/openai.yaml": "policy:\n  allow_implicit_invocation: false\n",
        "group/deep/SKILL.md": skill("deep"),
        "group/loop": link(".."),
        "linked/SKILL.md": link("../../../elsewhere/SKILL.md"),
        "single.md": skill("single"),
        "unclosed/SKILL.md": "---\nname: unclosed\n",
        dangling: link("nowhere"),
      }),
    },
  });
  expect(await names(box, host)).toEqual(expected);
});

test("kitbag's copies count, and a clash's loser counts once the winner is left out", async () => {
  const box = sandbox({ project: { ".kitbag/skills/ship/SKILL.md": skill("ship", { description: "Ships." }) } });
  await box.kitbag("prepare", "claude", "--trust");
  writeTree(box.home, { ".claude/skills/ship/SKILL.md": skill("ship", { description: "Mine." }) });
  const ship = async (options) => (await listing(box, "claude", options)).entries.filter(({ id }) => id === "ship");
  expect(await ship()).toMatchObject([{ scope: "global", delivered: false, bytes: 14 }]);
  const copy = [{ path: join(box.project, ".claude/skills/ship"), delivered: true, bytes: 15 }];
  expect(await ship({ without: ({ delivered }) => !delivered })).toMatchObject(copy);
  expect(await ship({ scope: "project" })).toMatchObject(copy);
});

test("a link out of the repository is followed only once it is trusted", async () => {
  const box = sandbox({
    home: { "far/SKILL.md": skill("far") },
    project: { ".claude/skills/far": link("../../../home/far") },
  });
  expect(await names(box, "claude")).toEqual([]);
  expect(await names(box, "claude", {}, { trust: true })).toEqual(["project far"]);
});

test("the cache notices an edit of the skill and of the file that hides it", async () => {
  const box = sandbox({ home: { ".agents/skills/a/SKILL.md": skill("a", { description: "One." }) } });
  const settled = async () => (await setTimeout(60).then(() => listing(box, "codex"))).bytes;
  expect(await settled()).toBe(32);
  expect(readdirSync(join(box.home, ".cache/kitbag/native"))).toHaveLength(1);
  writeTree(box.home, { ".agents/skills/a/SKILL.md": skill("a", { description: "Four." }) });
  expect(await settled()).toBe(33);
  writeTree(box.home, { ".agents/skills/a/agents/openai.yaml": "policy: {allow_implicit_invocation: false}" });
  expect(await settled()).toBe(0);
});

test("Claude Code tells skills apart by folder, and the others by declared name", async () => {
  const box = sandbox({
    home: inBoth({
      "a/SKILL.md": skill("same", { description: "One." }),
      "b/SKILL.md": skill("same", { description: "Two." }),
    }),
    project: inBoth({ "a/SKILL.md": skill("other") }),
  });
  expect(await names(box, "claude")).toEqual(["global a", "global b"]);
  expect((await listing(box, "claude")).bytes).toBe("- a (same): One.\n- b (same): Two.\n".length);
  expect(await names(box, "pi")).toEqual(["global a", "project a"]);
});
