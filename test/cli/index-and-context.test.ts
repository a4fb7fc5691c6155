import { join } from "node:path";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.js";
import { skill } from "../support/tree.js";

test("index prints the text for a model, and its facts as JSON", async () => {
  const box = sandbox({ home: { ".claude/skills/ship/SKILL.md": skill("ship") } });
  const { stdout, stderr } = await box.kitbag("index");
  expect([stdout, stderr]).toEqual([expect.stringContaining("\n- ship: Use for ship.\n"), ""]);
  expect(await box.json("index")).toMatchObject({ status: 0, text: stdout, bytes: stdout.length, diagnostics: [] });
  expect((await box.json("index", "--host", "claude")).listed).not.toContain("ship");
  expect((await box.json("index", "--built-in-only")).listed).not.toContain("ship");
  expect((await box.kitbag("index", "--host", "clod")).status).toBe(2);
});

test("context marks a repository's files until it is trusted, and leaves out what the host reads", async () => {
  const box = sandbox({ project: { "CLAUDE.md": "Be brief.", "api/AGENTS.md": "Use SQL." } });
  expect(await box.kitbag("context")).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/untrusted.*\n\n> Be brief\.\n$/),
    stderr: expect.stringContaining("kitbag trust"),
  });
  await box.kitbag("trust", "--yes");
  expect(await box.json("context", "api/db.ts", "--host", "claude")).toEqual({
    status: 0,
    files: [{ path: join(box.project, "api/AGENTS.md"), directory: join(box.project, "api"), trusted: true }],
    readByHost: [join(box.project, "CLAUDE.md")],
    text: "# api/AGENTS.md (for work in api/)\n\nUse SQL.\n",
    diagnostics: [],
  });
});
