import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { addPackage } from "../../../src/install/add.js";
import { accept, sandbox } from "../../support/sandbox.js";
import { skill } from "../../support/tree.js";

test("adding again offers only the skills not yet taken, and none once the package is whole", async () => {
  const box = sandbox();
  const { url } = box.repository("kit", Object.fromEntries([..."abcd"].map((id) => [`${id}/SKILL.md`, skill(id)])));
  async function choose(ids, more = {}) {
    const chooseSkills = vi.fn(async () => ids);
    await addPackage(url, { ...box.options, prepare: false, confirm: accept, chooseSkills, ...more });
    return {
      offered: chooseSkills.mock.lastCall?.[0].skills.map(({ id }) => id).join(""),
      stored: JSON.parse(readFileSync(join(box.project, "kitbag.json"), "utf8")).packages.kit.skills?.join(""),
    };
  }
  await expect(choose(["z"])).rejects.toMatchObject({ code: "PACKAGE_SKILL_MISSING" });
  expect(await choose(["b"], { aliases: { a: "first" } })).toEqual({ offered: "abcd", stored: "ba" });
  expect(await choose([])).toEqual({ offered: "cd", stored: undefined });
  expect(await choose(["a"])).toEqual({ offered: undefined, stored: undefined });
});
