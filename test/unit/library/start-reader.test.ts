import { availableParallelism } from "node:os";
import { expect, onTestFinished, test } from "vitest";
import { watchReads } from "../../../src/base/watch-reads.js";
import { STRICT_LIMITS } from "../../../src/config/settings.js";
import { packEntry } from "../../../src/library/packed-entry.js";
import { startReader } from "../../../src/library/start-reader.js";
import { discoverSkills } from "../../../src/skill/discover.js";
import { skill, tempTree } from "../../support/tree.js";

test.runIf(availableParallelism() > 1)(
  "a thread packs the later half of the entries just as the caller would",
  async () => {
    const skills = Array.from({ length: 39 }, (_, number) => [`row-${number}/SKILL.md`, skill(`row-${number}`)]);
    const root = tempTree({
      ...Object.fromEntries(skills),
      "row-9/scripts/water.sh": "echo water\n",
      "wild/SKILL.md": "---\nname: wild\n",
      "young/SKILL.md": "No front matter.\n",
    });
    const { entries } = discoverSkills(root, { layout: "folder", mostFiles: 10 });
    const listedAt = Date.now();
    const reader = startReader(10_000);
    onTestFinished(reader.stop);
    const packedAt = reader.share({ entries, limits: STRICT_LIMITS, listedAt });

    await expect.poll(() => packedAt(21), { timeout: 20_000 }).toBeDefined();
    expect(entries.map((_, at) => packedAt(at))).toEqual(
      entries.map((entry, at) => (at < 21 ? undefined : packEntry(entry, STRICT_LIMITS, listedAt))),
    );
  },
);

test("no thread reads for a run whose reads are watched", async () => {
  const { result } = await watchReads(
    () => startReader(10_000),
    () => false,
  );
  expect(result).toBeUndefined();
});
