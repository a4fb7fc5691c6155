import { expect, test } from "vitest";
import { startSegment } from "../../../src/library/start-segment.js";

test("a segment has the same bytes whether or not a thread writes it", async () => {
  const documents = Array.from({ length: 70 }, (_, number) => ({
    id: `tend-row-${number}`,
    name: `tend-row-${number}`,
    description: `Water row ${number} of the orchard.`,
    instructions: "# Steps\nPrune the trees.",
    triggers: [],
    phases: [],
    metadata: {},
  }));
  const [here, apart] = await Promise.all(
    [70, 10_000].map(async (announced) => {
      const job = await startSegment(announced);
      for (const document of documents) job.add(document);
      return Buffer.from(await job.finish());
    }),
  );
  expect(here.length).toBeGreaterThan(1000);
  expect(apart.equals(here)).toBe(true);
});
