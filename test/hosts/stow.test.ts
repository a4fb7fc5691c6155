import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { HOST_DRIVERS, requestText } from "../support/hosts.js";
import { CLI, sandbox } from "../support/sandbox.js";
import { AGENTS, CLAUDE, snapshot } from "../support/stow.js";
import { link, skill, writeTree } from "../support/tree.js";

/** A third lie in each folder, and a third in one with a link from the other. */
function threeHundredSkills() {
  const files = Array.from({ length: 300 }, (_, index) => {
    const id = `orchard-${index}`;
    const description = `Tend row ${index} of the orchard. ${"Use it when the trees there need water or pruning. ".repeat(4)}`;
    const bundle = [`${index % 3 === 0 ? CLAUDE : AGENTS}/${id}/SKILL.md`, skill(id, { description })];
    return index % 3 === 2 ? [bundle, [`${CLAUDE}/${id}`, link(`../../${AGENTS}/${id}`)]] : [bundle];
  });
  return Object.fromEntries(files.flat());
}

test.each(HOST_DRIVERS)("300 stowed skills add under 10 KiB to $name's request, and all come back", async (host) => {
  const box = sandbox();
  symlinkSync(CLI, join(box.bin, "kitbag"));
  async function firstRequest() {
    const { requests } = await host.run({
      home: box.home,
      project: box.project,
      path: [box.bin],
      prompt: "Hello",
      trusted: true,
    });
    return requestText(requests[0]);
  }
  const bare = await firstRequest();
  writeTree(box.home, threeHundredSkills());
  const folders = () => [AGENTS, CLAUDE].map((folder) => snapshot(join(box.home, folder)));
  const before = folders();

  expect((await box.json("stow", "--yes")).ids).toHaveLength(300);
  expect(await box.kitbag("prepare", "--global", host.id)).toMatchObject({ status: 0 });
  const stowed = await firstRequest();
  expect(Buffer.byteLength(stowed) - Buffer.byteLength(bare)).toBeLessThan(10 * 1024);
  expect(stowed).toMatch(/kitbag/);

  expect((await box.json("stow", "--undo")).ids).toHaveLength(300);
  await box.kitbag("clean", "--global");
  expect(folders()).toEqual(before);
});
