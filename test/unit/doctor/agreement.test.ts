// What `doctor` says beside `status` and `prepare`.
import { expect, test } from "vitest";
import { projectStatus } from "../../../src/status/status.js";
import { skill } from "../../support/tree.js";
import { healthy, patient } from "./support.js";

test("a host that has only a settings folder counts as installed", async () => {
  const box = patient({ hosts: [] });
  await box.trust();
  expect((await projectStatus(box.options)).installedHosts).toEqual(["claude"]);
  expect((await box.only("HOST_NOT_CONFIGURED")).command).toBe("kitbag init --host claude");
});

test.each([
  [{}, true],
  [{ index: { enabled: false } }, false],
  [{ hooks: { enabled: false } }, false],
])("with %j, whether the index adds to the cost is %s", async (settings, withIndex) => {
  const box = await healthy({ settings });
  for (const { hosts } of [await box.prepare(), await box.examine()])
    expect(hosts).toMatchObject([{ listing: { withIndex } }]);
});

test("two skills of one name are warned of, for a host that reads them in place and lists by name", async () => {
  const files = { ".agents/skills/same/SKILL.md": skill("same"), ".agents/skills/twin/SKILL.md": skill("same") };
  const box = await healthy({ hosts: ["claude", "codex", "pi"], files });
  const message = "Pi lists only one of same, twin, as each has the name same";
  for (const { diagnostics } of [await box.prepare(), await box.examine()]) {
    const clashes = diagnostics.filter(({ code }) => code === "HOST_PICKS_OTHER");
    expect(clashes).toMatchObject([{ message, path: box.at(".agents/skills/twin/SKILL.md") }]);
  }
});
