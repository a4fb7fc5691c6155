import { join } from "node:path";
import { expect, test } from "vitest";
import { LESSON, learning, merged, reply } from "../support/learn.js";
import { writeTree } from "../support/tree.js";

const FILE = ".kitbag/skills/cut-release/SKILL.md";
const printedCommand = (text, flag) => new RegExp(`kitbag (learn --draft \\w+ ${flag})`).exec(text)[1].split(" ");

test("without a terminal, a skill and an edit over hand edits are shown, and saved by the printed command", async () => {
  const box = await learning();
  const learn = (...args) => box.kitbag("learn", "--transcript", join(box.root, "chat.md"), ...args);
  box.willSay('{"repeated": false}', reply());
  expect(await learn()).toMatchObject({ status: 0, stdout: expect.stringMatching(/^Nothing repeated/) });

  const shown = await learn("project", "the", "release");
  expect([shown.status, box.files()]).toEqual([1, {}]);
  expect(box.calls[1].prompt).toContain('about this: "the release"');
  const saved = await box.kitbag(...printedCommand(shown.stderr, "--yes"));
  expect(saved).toMatchObject({ status: 0, stdout: expect.stringContaining("Next: kitbag prepare\n") });
  for (const text of Object.values(box.files())) expect(shown.stdout).toContain(text);
  expect((await box.kitbag("list")).stdout).toMatch(/^cut-release +repository \(generated\)/m);

  writeTree(box.project, { [FILE]: `${box.files()[FILE]}3. Tell the team.\n` });
  expect((await box.kitbag("show", "cut-release")).stdout).toMatch(/^Generated +from text session \w+, and edited$/m);
  box.willSay(reply(), merged(LESSON.body));
  const risky = await learn("--yes");
  expect([risky.status, risky.stdout, box.files()[FILE]]).toEqual([
    1,
    expect.stringContaining("\n-3. Tell the team.\n"),
    expect.stringContaining("Tell the team"),
  ]);
  expect(risky.stderr).toContain("has hand edits");
  expect((await box.kitbag(...printedCommand(risky.stderr, "--yes"))).status).toBe(0);
  expect(box.files()[FILE]).not.toContain("Tell the team");

  writeTree(box.project, { [FILE]: box.files()[FILE].replace(/.*x-kitbag-generated.*\n/, "") });
  box.willSay(reply({ body: "Push." }), merged(`${LESSON.body}\n3. Push.`));
  const held = await learn("--yes");
  expect([held.status, held.stderr]).toEqual([1, expect.stringContaining("has no generated mark")]);
  const patch = await box.kitbag(...printedCommand(held.stdout, "--patch"));
  expect(patch).toMatchObject({ status: 0, stdout: expect.stringMatching(/^--- SKILL.md\n.*\n\+3. Push.\n$/s) });
  expect(box.files()[FILE]).not.toContain("Push");
});
