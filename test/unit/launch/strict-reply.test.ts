import { expect, test } from "vitest";
import * as z from "zod/mini";
import { describeContract, readStrictReply } from "../../../src/launch/strict-reply.js";

const CONTRACT = { schema: z.strictObject({ notes: z.array(z.string()) }), maxBytes: 1024 };
const REPLY = '{"notes": ["a ``` b"]}';

test.each([
  REPLY,
  `\uFEFF \n${REPLY}\r\n`,
  `\`\`\`json\n${REPLY}\n\`\`\``,
  `\`\`\`JSON \r\n${REPLY}\r\n\`\`\`\r\n`,
  `\`\`\`\`\n${REPLY}\n\`\`\`\``,
])("%j is read", (text) => {
  expect(readStrictReply(text, CONTRACT)).toEqual({ notes: ["a ``` b"] });
});

test.each([
  [`I could not read it, so: ${REPLY}`, "not one JSON value and nothing else. It reads: I could not"],
  [`\`\`\`json\n${REPLY}\n\`\`\`\nBut I am unsure.`, "not one JSON value"],
  [`\`\`\`json\n${REPLY}\n\`\`\`\n\`\`\`json\n${REPLY}\n\`\`\``, "not one JSON value"],
  [`${REPLY}\n${REPLY}`, "not one JSON value"],
  ['{"notes": ["cut of', "not one JSON value"],
  ['{"notes": [] /* none */}', "not one JSON value"],
  ['{"notes": ["bad"], "notes": []}', 'the key "notes" appears twice'],
  ['{"notes": [], "verdict": "pass"}', 'Unrecognized key: "verdict"'],
  ['{"notes": [1]}', "notes.0: Invalid input: expected string"],
  ["null", "expected object"],
  ["\x1b[2Jgone", "It reads: \\u001b[2Jgone"],
])("%j is refused", (text, reason) => {
  expect(() => readStrictReply(text, CONTRACT)).toThrow(
    expect.objectContaining({ code: "AGENT_REPLY_INVALID", message: expect.stringContaining(reason) }),
  );
});

test("the limit is in bytes, and is the one that the prompt states", () => {
  const reply = (bytes) => `{"notes":["é${"x".repeat(bytes - 16)}"]}`;
  expect(readStrictReply(reply(1024), CONTRACT).notes).toHaveLength(1);
  expect(() => readStrictReply(reply(1025), CONTRACT)).toThrow("it is 1,025 bytes, over the limit of 1 KiB");
  expect(describeContract(CONTRACT)).toMatch(/at most 1 KiB.*"additionalProperties":false/s);
});
