import fc from "fast-check";
import { expect, test } from "vitest";
import { parseJsonc } from "../../../src/base/jsonc.js";
import { parseToml } from "../../../src/base/toml.js";
import { costlyRuns } from "../../support/depth.js";
import { CODEX_CONFIG } from "./project.js";
import { DB, FIVE_HOSTS, GUARD, serverIndex, team } from "./team.js";
import { jsonSettings, tomlSettings } from "./user-settings.js";

const JSON_FILES = [
  ".claude/settings.json",
  ".mcp.json",
  ".codex/hooks.json",
  ".pi/mcp.json",
  ".gemini/settings.json",
  "opencode.json",
];

const userFiles = fc.record({
  ...Object.fromEntries(JSON_FILES.map((path) => [path, fc.option(jsonSettings)])),
  [CODEX_CONFIG]: fc.option(tomlSettings),
});

/** Runs in between add, change and remove entries, so that they leave in another order than they came. */
const run = fc.record({
  hosts: fc.subarray(FIVE_HOSTS),
  without: fc.record({
    hooks: fc.subarray(["guard", "greet"]),
    mcpServers: fc.subarray(["db", "docs"]),
    skills: fc.subarray(["ship"]),
  }),
  own: fc.record({
    gateway: fc.record({
      skill: fc.boolean(),
      allowRules: fc.constantFrom(true, true, false, "ask"),
      mcp: fc.subarray(FIVE_HOSTS),
    }),
    hooks: fc.record({ enabled: fc.boolean() }),
  }),
  event: fc.constantFrom("pre_tool_call", "stop"),
  command: fc.constantFrom("db-mcp", 'a "b" \\ # c\n]'),
});

const comments = (text) => text.match(/(\/\/|\/\*|#) mine/g) ?? [];

test("prepare keeps the user's values and comments, and clean then restores every byte", async () => {
  const box = team(FIVE_HOSTS);
  const property = fc.asyncProperty(userFiles, fc.array(run, { minLength: 1, maxLength: 3 }), async (files, runs) => {
    box.write({ ".claude": null, ".codex": null, ".pi": null, ".gemini": null, ...files });
    const outside = () => Object.entries(box.tree()).filter(([path]) => !/^(catalog\/|kitbag\.json)/.test(path));
    const before = outside();
    for (const { hosts, without, own, event, command } of runs) {
      box.write({
        "kitbag.json": JSON.stringify({ hosts: FIVE_HOSTS, root: "web", ...own }),
        "catalog/guard/HOOK.json": JSON.stringify({ ...GUARD, event }),
        "catalog/mcp.json": serverIndex({ db: { ...DB, command }, docs: { type: "sse", url: "https://example.com" } }),
      });
      expect(await box.prepare({ hosts, without })).toMatchObject({ keptEdits: [], backup: undefined });
      for (const [path, text] of Object.entries(files).filter(([, text]) => text !== null)) {
        const parse = path === CODEX_CONFIG ? parseToml : parseJsonc;
        const { hooks: _, permissions: { allow = [], ...others } = {}, ...theirs } = parse(text, path) ?? {};
        const now = parse(box.read(path), path) ?? {};
        expect(now).toMatchObject(theirs);
        const { allow: allowNow = [], ...othersNow } = now.permissions ?? {};
        expect([allowNow.slice(0, allow.length), othersNow]).toEqual([allow, others]);
        expect(comments(box.read(path))).toEqual(comments(text));
      }
    }
    await box.clean();
    expect(outside()).toEqual(before);
  });
  await fc.assert(property, costlyRuns(40));
}, 120_000);
