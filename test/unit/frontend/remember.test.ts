import { expect, test, vi } from "vitest";
import { anyInside, selfOrAround } from "../../../src/frontend/kin.js";
import { parseFile } from "../../../src/frontend/parse/parse-file.js";
import { perText } from "../../../src/frontend/remember.js";

test.each([
  ["around", selfOrAround, [false, true, true, true, false]],
  ["inside", anyInside, [true, false, false, false, false]],
])("a question about what lies %s tests each node once", async (_, question, answers) => {
  const { file } = await parseFile("a.html", "<main><nav><a></a><b></b></nav><p></p></main>");
  const isNav = vi.fn(({ tag }) => tag === "nav");
  const ask = question(isNav);
  for (const _round of [1, 2]) expect(file.elements.map(ask)).toEqual(answers);
  const tested = isNav.mock.calls.map(([node]) => node);
  expect(tested).toHaveLength(new Set(tested).size);
});

test("answers for texts are kept, but not without end", () => {
  const wordsIn = perText((text) => text.split(" "));
  const first = wordsIn("a b");
  expect(wordsIn("a b")).toBe(first);
  for (let number = 0; number < 10_000; number++) wordsIn(String(number));
  expect(wordsIn("a b")).not.toBe(first);
  expect(wordsIn("a b")).toEqual(first);
});
