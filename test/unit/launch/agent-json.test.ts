import fc from "fast-check";
import { expect, test } from "vitest";
import * as z from "zod/mini";
import { askForJson } from "../../../src/launch/agent-json.js";

const schema = z.object({ name: z.string() });

function asking(replies, shape = schema) {
  const prompts = [];
  const agent = { host: "claude", ask: async ({ prompt }) => ({ text: replies[prompts.push(prompt) - 1] }) };
  return { prompts, answer: askForJson(agent, { prompt: "Name it.", access: "none" }, shape) };
}

const WRAPPINGS = [
  (json) => json,
  (json) => `\`\`\`json\n${json}\n\`\`\``,
  (json) => `Here it is:\r\n\`\`\`\r\n${json}\r\n\`\`\`\r\nUse {name} as you like.`,
  (json) => `Sure, see [1] and {this}: ${json}. Anything else?`,
  (json) => `The 3" one is ${json}`,
  (json) => `You said "name it", so \`${json}\``,
  (json) => `In the range [0, 1) it is:\n${json}`,
];

test("any value comes back from any wrapping, at the first attempt", async () => {
  const name = fc
    .array(fc.constantFrom("{", "}", "[", "]", '"', "\\", "\n", "```", "\n```\n", "é", " "))
    .map((parts) => parts.join(""));
  const property = fc.asyncProperty(
    name,
    fc.constantFrom(...WRAPPINGS),
    fc.constantFrom(0, 2),
    async (name, wrap, indent) => {
      const { prompts, answer } = asking([wrap(JSON.stringify({ name }, null, indent)), "No"]);
      expect(await answer).toEqual({ name });
      expect(prompts).toEqual([expect.stringMatching(/^Name it\.\n.*"required":\["name"\]/s)]);
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 300 });
});

test.each([
  ['{"name": 3}', "name: Invalid input: expected string, received number"],
  ["I cannot.", "it holds no valid JSON"],
  ['{"name": "a"} or {"name": "b"}', "it holds several answers"],
  ['{"parts": [{"name": "inner"}, ', "it holds no valid JSON"],
  ['[\n{"name": "inner"},\n', "it holds no valid JSON"],
  ['{"part": {"name": "inner"}, oops}', "it holds no valid JSON"],
])("after %j it asks once more, saying what was wrong", async (reply, fault) => {
  const { prompts, answer } = asking([reply, '{"name": "right"}']);
  expect(await answer).toEqual({ name: "right" });
  expect(prompts[1]).toContain(`${prompts[0]}\n\nAn earlier reply could not be used.`);
  expect(/<(fault-\w+)>\n(.*)\n<\/\1>/.exec(prompts[1])[2]).toBe(fault);
  expect(prompts[1]).toContain(JSON.stringify(reply));
});

test("a second unusable reply is an error", async () => {
  const { prompts, answer } = asking(["No", "{}", '{"name": "late"}']);
  await expect(answer).rejects.toMatchObject({
    code: "AGENT_REPLY_INVALID",
    message: expect.stringContaining("name:"),
  });
  expect(prompts).toHaveLength(2);
});

test("null is an answer where the schema allows it", async () => {
  expect(await asking(["```json\nnull\n```"], z.nullable(schema)).answer).toBeNull();
});
