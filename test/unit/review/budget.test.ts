import fc from "fast-check";
import { expect, test } from "vitest";
import { fitInto } from "../../../src/workflow/review/budget.js";
import { listOfCuts, namesEverySource } from "../../../src/workflow/review/cuts.js";

const piece = (name, lines, kind) => ({ name, kind, text: Array(lines).fill(`${name} `.padEnd(99, ".")).join("\n") });
const shown = ({ cut }) => Object.fromEntries(cut.map(({ name, shownBytes }) => [name, shownBytes]));

test("what fits is whole and in its order, lock files included", () => {
  const pieces = [piece("lock", 5, "lock-file"), piece("big", 20), piece("small", 1)];
  expect(fitInto("diff", pieces, 2600)).toEqual({ text: pieces.map(({ text }) => text).join("\n"), cut: [] });
});

test("lock and generated files give way first, then deleted ones, and never in favour of each other's scraps", () => {
  const pieces = [
    piece("lock", 30, "lock-file"),
    piece("min", 9, "generated"),
    piece("old", 20, "deleted"),
    piece("a", 50),
  ];
  expect(shown(fitInto("diff", pieces, 9000))).toEqual({ lock: 0 });
  expect(shown(fitInto("diff", pieces, 6100))).toEqual({ lock: 0, min: 0, old: 999 });
});

test("huge files share what the small ones leave", () => {
  const fitted = fitInto("diff", [piece("huge", 9000), piece("a", 5), piece("large", 90), piece("b", 5)], 5100);
  expect(shown(fitted)).toEqual({ huge: 1999, large: 1999 });
  expect(fitted.text.match(/\[cut here\]/g)).toHaveLength(2);
});

test("the text stays within its room, and what is not all there is listed with its true sizes", () => {
  const text = fc.tuple(fc.constantFrom("x", "é\n", "😀", "a line\n"), fc.integer({ min: 1, max: 900 }));
  const kind = fc.constantFrom(undefined, "deleted", "generated");
  fc.assert(
    fc.property(fc.array(fc.tuple(text, kind)), fc.nat(6000), (drawn, room) => {
      const pieces = drawn.map(([[unit, times], kind], at) => ({
        name: `${at}`,
        kind,
        text: `<${at}>${unit.repeat(times)}$`,
      }));
      const fitted = fitInto("diff", pieces, room);
      expect(Buffer.byteLength(fitted.text)).toBeLessThanOrEqual(room);
      for (const { name, text } of pieces) {
        const cut = fitted.cut.find((one) => one.name === name);
        expect(fitted.text.includes(text)).toBe(!cut);
        if (!cut) continue;
        expect(cut.totalBytes).toBe(Buffer.byteLength(text));
        if (cut.shownBytes === 0) expect(fitted.text).not.toContain(`<${name}>`);
        else expect(fitted.text).toContain(`${Buffer.from(text).toString("utf8", 0, cut.shownBytes)}\n[cut here]`);
      }
    }),
  );
});

test("a long list of cuts names the source files, and counts what it has no room for", () => {
  const vendored = Array.from({ length: 1000 }, (_, at) => piece(`vendor/${at}.js`, 1, "generated"));
  const { cut } = fitInto("diff", [...vendored, piece("z.js", 1)], 0);
  const lines = listOfCuts(cut).split("\n");
  expect(namesEverySource(cut)).toBe(true);
  expect([lines[0], lines.at(-1)]).toEqual(["diff: z.js (left out, 99 B)", `and ${1002 - lines.length} more`]);
});
