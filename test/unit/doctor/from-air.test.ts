import { realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sha256 } from "../../../src/base/hash.js";
import { projectStatus } from "../../../src/status/status.js";
import { skill } from "../../support/tree.js";
import { CATALOG, json, patient } from "./support.js";

/** A project in which AIR delivered `ship` from the catalog in ~/.air. */
async function preparedByAir() {
  const home = Object.fromEntries(Object.entries(CATALOG).map(([path, text]) => [`.air/${path}`, text]));
  const box = patient({ home, files: { ".claude/skills/ship/SKILL.md": skill("ship") } });
  const list = { version: 1, adapter: "claude", skills: ["ship"], hooks: [], mcpServers: [] };
  box.writeHome({ [`.air/manifests/${sha256(realpathSync(box.project))}.json`]: json(list) });
  await box.trust();
  await box.prepare();
  return { ...box, config: join(box.home, ".air/air.json") };
}

test("AIR's copies are to be taken over, not renamed or deleted", async () => {
  const box = await preparedByAir();
  expect((await box.only("AIR_NOT_TAKEN_OVER")).command).toBe(`kitbag prepare claude --config ${box.config}`);
  expect((await projectStatus(box.options)).next.command).toBe(`kitbag prepare claude --config ${box.config}`);
});

test("what came from your own catalog is compared with it, or the fix names it", async () => {
  const box = await preparedByAir();
  await box.prepare({ config: box.config, root: "web" });
  expect(await box.found()).toEqual([]);
  expect((await projectStatus(box.options)).deliveries).toMatchObject([{ state: "current" }]);

  box.writeHome({ ".air/catalog/ship/SKILL.md": skill("ship", { body: "Newer." }) });
  expect((await box.only("SELECTION_MISSING")).hint).toContain(`\`kitbag doctor --config ${box.config}\``);
  expect(await box.found({ config: box.config })).toEqual(["DELIVERY_STALE"]);
});

test("a deleted copy that only a named catalog can restore leads to doctor, which says so", async () => {
  const box = await preparedByAir();
  await box.prepare({ config: box.config, root: "web" });
  rmSync(join(box.project, ".claude/skills/ship"), { recursive: true });
  expect((await projectStatus(box.options)).next.command).toBe("kitbag doctor");
  expect((await projectStatus({ ...box.options, config: box.config })).next.command).toMatch(
    /^kitbag prepare --config /,
  );
});
