import { expect, test } from "vitest";
import { disableSkills, frontendCapabilities, openLibrary } from "../../../src/index.js";
import { sandbox } from "../../support/sandbox.js";
import { skill } from "../../support/tree.js";

const skills = (folder, ...ids) => Object.fromEntries(ids.map((id) => [`${folder}/${id}/SKILL.md`, skill(id)]));

test("it is the report of capabilities, with where each frontend skill comes from", async () => {
  const { options } = sandbox({
    home: skills(".agents/skills", "frontend-review", "frontend-test", "backend-test"),
    project: skills(".kitbag/skills", "frontend-review", "frontend-tables"),
  });
  await disableSkills(["frontend-test"], options);
  const { skills: found, ...report } = await frontendCapabilities({ ...options, host: "codex" });
  expect(report).toEqual(await (await openLibrary(options)).capabilities({ host: "codex" }));
  expect(found).toMatchObject([
    { qualifiedId: "@operator/frontend-review", trusted: true, hash: expect.any(String) },
    { qualifiedId: "@repo/frontend-tables", trusted: false },
    { qualifiedId: "@operator/frontend-test", disabled: true },
  ]);
});
