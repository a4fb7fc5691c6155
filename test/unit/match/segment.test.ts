import fc from "fast-check";
import { expect, test } from "vitest";
import { DamagedSegmentError } from "../../../src/match/blocks.js";
import { rank } from "../../../src/match/rank.js";
import { openSegment, segmentOf } from "../../../src/match/segment.js";
import { createTermReader } from "../../../src/match/term-reader.js";
import { sortByTerm } from "../../../src/match/term-sort.js";
import { wordTerm } from "../../../src/match/terms.js";
import { isStopWord, wordsOf } from "../../../src/match/words.js";
import { bytesOf, idsOf, partOf } from "./support.js";

const WORDS = "kafka topic deploy staging release notes flaky test schema the 예매 申告".split(" ");
const text = (maxLength) => fc.array(fc.constantFrom(...WORDS), { maxLength }).map((words) => words.join(" "));
const placeless = (matches) => matches.map(({ part, document, ...match }) => match);

test("the result depends neither on how documents are split into segments nor on dead ones", () => {
  const document = fc.record({
    description: text(6),
    instructions: text(30),
    triggers: fc.array(text(2), { maxLength: 1 }),
    dead: fc.boolean(),
    home: fc.nat(2),
  });
  fc.assert(
    fc.property(fc.array(document, { maxLength: 120, size: "max" }), text(6), (drafts, task) => {
      const documents = drafts.map((draft, number) => ({ ...draft, id: `s${number}` }));
      const groups = [0, 1, 2].map((part) => documents.filter(({ home }) => home === part).reverse());
      const split = rank(groups.map(partOf), task, { limit: 4 });
      const whole = rank([partOf(documents.filter(({ dead }) => !dead))], task, { limit: 4 });
      expect(placeless(split)).toEqual(placeless(whole));
      expect(split.map(({ part, document }) => groups[part][document].id)).toEqual(idsOf(split));
    }),
    { seed: 1, numRuns: 60 },
  );
});

test("the quick reader finds the terms of the same words as the plain one", () => {
  const pieces = [
    ..."cCfFaAbB/#+.-_ \n\t\0=é\u0301\u0338Σ—Ｃ＋ﬁ申告예매😀\ud800",
    "net",
    "NET",
    "asp",
    "The",
    "x".repeat(21),
  ];
  const read = createTermReader();
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces, "c++", "A/B", ".Net"), { maxLength: 12 }), (parts) => {
      const words = wordsOf(parts.join("")).filter((word) => !isStopWord(word));
      expect(read(parts.join(""))).toEqual(words.map(wordTerm));
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test("pairs are sorted by term, and otherwise stay in order", () => {
  const term = fc.oneof(fc.integer(), fc.integer({ min: -3, max: 3 }));
  fc.assert(
    fc.property(fc.array(fc.array(fc.tuple(term, fc.integer()))), (documents) => {
      const { sorted } = sortByTerm(documents.map((pairs) => Int32Array.from(pairs.flat())));
      expect([...sorted]).toEqual(
        documents
          .flat()
          .sort(([a], [b]) => (a >>> 0) - (b >>> 0))
          .flat(),
      );
    }),
    { seed: 1 },
  );
});

test("a changed byte or a cut gives the same result or the known error", () => {
  const bytes = bytesOf(Array.from({ length: 12 }, (_, n) => ({ id: `s${n}`, description: `Kafka ${WORDS[n]}` })));
  const outcome = (damaged) => {
    try {
      return rank([{ segment: segmentOf(damaged), live: new Uint8Array(12).fill(1) }], "kafka topic", { limit: 3 });
    } catch (error) {
      if (error instanceof DamagedSegmentError) return "damaged";
      throw error;
    }
  };
  const sound = outcome(bytes);
  expect(sound[0].id).toBe("s1");
  const outcomes = [...bytes.keys()].flatMap((at) =>
    [bytes.with(at, bytes[at] ^ 0x81), bytes.slice(0, at), bytes.slice().fill(0, at)].map(outcome),
  );
  expect(outcomes).toContain("damaged");
  for (const result of outcomes) if (result !== "damaged") expect(result).toEqual(sound);
});

test("a query reads a small part of a segment, wherever its bytes lie in memory", () => {
  const bytes = bytesOf(Array.from({ length: 2000 }, (_, n) => ({ id: `s${n}`, description: `Tool${n} for job${n}` })));
  let bytesRead = 0;
  const segment = openSegment((offset, length) => {
    bytesRead += length;
    return Buffer.concat([Buffer.of(0), bytes.subarray(offset, offset + length)]).subarray(1);
  });
  expect(idsOf(rank([{ segment, live: new Uint8Array(2000).fill(1) }], "tool7 job7", { limit: 5 }))).toEqual(["s7"]);
  expect(bytesRead).toBeLessThan(bytes.length / 20);
});
