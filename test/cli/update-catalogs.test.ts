import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { catalogOf } from "../support/github.js";
import { codes } from "../support/sandbox.js";
import { skill, writeTree } from "../support/tree.js";
import { LIB, remoteBox } from "../unit/remote/support.js";

const json = (value) => JSON.stringify(value);
const LATER = { "skills/ship/SKILL.md": skill("ship", { body: "Later." }) };
const guard = (fields) => ({ "hooks.json": json({ guard: { description: "Guard", path: "guard", ...fields } }) });
const GUARD = { ...guard(), "guard/HOOK.json": json({ event: "stop", command: "echo guarded" }) };

const copyOfShip = (box) => readFileSync(join(box.project, ".claude/skills/ship/SKILL.md"), "utf8");

test("update shows a repository's remote with its hooks and servers, asks, and refreshes the copies", async () => {
  const settings = { hosts: ["claude"], select: { skills: ["ship"] } };
  const box = remoteBox("repository", [LIB], { project: { "kitbag.json": json(settings) } });
  const listed = async () => (await box.json("packages")).packages;
  expect(await listed()).toMatchObject([{ name: LIB, status: "untrusted", skills: [] }]);
  expect(await box.json("update", "--yes")).toMatchObject({ status: 1, diagnostics: [{ code: "HELD_BACK" }] });
  await box.kitbag("trust", "--yes");
  await box.kitbag("prepare");
  expect(await listed()).toMatchObject([{ global: false, commit: box.lib.first, status: "ready", skills: ["ship"] }]);

  const next = box.lib.commit({ ...LATER, ...GUARD, "mcp.json": json({ db: { type: "stdio", command: "db-mcp" } }) });
  const declined = await box.kitbag("update");
  expect(declined.status).toBe(1);
  expect(declined.stdout).toMatch(
    /reworded +@acme\/lib\/ship[\s\S]*hook @acme\/lib\/guard.*\n.*echo guarded[\s\S]*db-mcp/,
  );
  expect(box.pins()[LIB].commit).toBe(box.lib.first);

  expect(await box.json("update", "acme/lib", "--yes")).toMatchObject({ status: 0, packages: [{ status: "updated" }] });
  expect([box.pins()[LIB].commit, copyOfShip(box)]).toEqual([next, expect.stringContaining("Later.")]);
  expect(await box.json("prepare", "--check")).toMatchObject({ status: 0 });
});

test("update keeps what was chosen with flags, and the old commit when history was rewritten", async () => {
  const box = remoteBox("named").withoutOwnParts();
  const config = ["--config", box.options.config];
  await box.kitbag("prepare", "claude", "--skill", "ship", ...config);
  const next = box.lib.commit(LATER);
  const updated = await box.json("update", "--yes", ...config);
  expect([updated.status, codes(updated.diagnostics)]).toEqual([0, ["NOT_DELIVERED"]]);
  expect(copyOfShip(box)).not.toContain("Later.");

  box.git(box.lib.path, "commit", "--amend", "--message", "Rewritten");
  expect(codes((await box.json("update", "--yes", ...config)).diagnostics)).toEqual(["NOT_FAST_FORWARD"]);
  expect(box.pins()[LIB].commit).toBe(next);
});

test("update asks when only a default changes, and gets past a path that the old commit lacks", async () => {
  const box = remoteBox("personal");
  box.lib.commit({ ...GUARD, "roots.json": json({ web: { description: "Web" } }) });
  expect(await box.json("update", "--global")).toMatchObject({ packages: [{ global: true, status: "current" }] });

  box.lib.commit(guard({ default_in_roots: ["*"] }));
  expect(await box.json("update")).toMatchObject({
    packages: [{ status: "declined", hooks: [] }],
    diagnostics: [{ message: "The root @acme/lib/web now brings hook @acme/lib/guard" }, { code: "NOT_CONFIRMED" }],
  });

  box.lib.commit(Object.fromEntries(Object.entries(catalogOf(["new"])).map(([path, text]) => [`more/${path}`, text])));
  box.list([`${LIB}/more`]);
  expect(await box.json("update", "--yes")).toMatchObject({ status: 0, packages: [{ status: "updated" }] });
  expect(await box.json("packages")).toMatchObject({ packages: [{ name: LIB, global: true, skills: ["new"] }] });
  expect(existsSync(join(box.project, "kitbag.lock"))).toBe(false);

  writeTree(box.home, { ".air/air.json": "{ broken" });
  for (const command of ["packages", "update"]) {
    expect(await box.json(command)).toMatchObject({ status: 0, diagnostics: [{ severity: "warning" }] });
  }
});

test("a pin that kitbag sets or moves for a named catalog stays accepted for the repository's own", async () => {
  const box = remoteBox("repository").withoutOwnParts();
  const config = ["--config", "air.json"];
  await box.trustRemotes();
  await box.kitbag("prepare", "claude", ...config);
  for (const flags of [[], config]) {
    const next = box.lib.commit({ "skills/ship/SKILL.md": skill("ship", { body: `After ${flags.length}.` }) });
    expect(await box.json("update", "acme/lib", "--yes", ...flags)).toMatchObject({ status: 0 });
    expect(await box.open()).toMatchObject({ remotes: [{ pin: { commit: next }, request: { accepted: true } }] });
  }
});
