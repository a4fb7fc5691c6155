// What is taken from a reply.
import * as z from "zod/mini";
import { isRecord } from "../base/records.js";
import { parseWith } from "../base/schema.js";
import { oneLine, shorten, slugify } from "../base/text.js";
import { unusable } from "../launch/agent-retry.js";
import { normalizeText, parseDocument } from "../skill/front-matter.js";
import type { Scrub } from "./scrub.js";
import { answersIn, FRONT_MATTER_START } from "./unwrap.js";

const MOST_EXAMPLES = 20;
const LONGEST_EXAMPLE = 300;
const SAYS_NOTHING_REPEATED =
  /^\W*none\W*$|^[^.\n]{0,80}\b(nothing (\w+ )?repeated|(no|(not|\w+n.t) (find|see) any?) (repeat\w+|recurring|procedure|workflow))\b/i;

/** All that a reply can contribute to a skill. */
export interface Lesson {
  name: string;
  description: string;
  body: string;
  examples: string[];
}

export type Finding =
  { lesson: Lesson; quotations: string[]; duplicates?: string } | { lesson?: undefined; reason?: string };

const text = z.string().check(z.trim(), z.minLength(1));
const TEXT = z.object({ description: text, body: text });
const FOUND = z.extend(TEXT, { name: text });

function checked<T>(schema: z.ZodMiniType<T>, value: unknown): T {
  return parseWith(schema, value, { code: "AGENT_REPLY_INVALID", path: "", hint: "" });
}

function answerIn(reply: string, keys: string[]): Record<string, unknown> | undefined {
  const answers = answersIn(reply, keys);
  if (new Set(answers.map((answer) => JSON.stringify(answer))).size > 1) throw unusable("It holds several answers");
  return answers[0];
}

/** An optional key is not worth a refusal. A lone text serves for a list, and an object for its longest text. */
function textsIn(value: unknown): string[] {
  return [value].flat().flatMap((item) =>
    (isRecord(item) ? Object.values(item) : [item])
      .filter((part) => typeof part === "string")
      .sort((a, b) => b.length - a.length)
      .slice(0, 1),
  );
}

function textOf({ description, body }: z.infer<typeof TEXT>, scrub: Scrub): Pick<Lesson, "description" | "body"> {
  const plain = normalizeText(body);
  const bare = FRONT_MATTER_START.test(plain) ? parseDocument(plain).body.trim() : plain;
  if (!bare) throw unusable("The body is empty");
  return { description: scrub(oneLine(description)), body: scrub(bare) };
}

export function readFinding(reply: string, scrub: Scrub): Finding {
  const answer = answerIn(reply, ["repeated", "body"]);
  if (!answer && SAYS_NOTHING_REPEATED.test(reply) && !reply.includes("{")) return {};
  if (!answer) throw unusable("It holds neither the JSON object that was asked for nor a SKILL.md");
  if (/^(false|no)$/i.test(String(answer.repeated)))
    return typeof answer.reason === "string" ? { reason: shorten(scrub(oneLine(answer.reason)), 300) } : {};

  const found = checked(FOUND, answer);
  // "Cut Release" is plainly a name, and "../release" is not.
  if (/[^\p{L}\p{N} _-]/u.test(scrub(found.name))) throw unusable("The name holds more than words and hyphens");
  // In the file, a line that starts with # is a comment.
  const requests = textsIn(answer.examples).map((example) => oneLine(scrub(example)).replace(/^(#(?!\d)\s*)+/, ""));
  const examples = [...new Set(requests)].filter(({ length }) => length > 0 && length <= LONGEST_EXAMPLE);
  return {
    lesson: { name: slugify(found.name), ...textOf(found, scrub), examples: examples.slice(0, MOST_EXAMPLES) },
    quotations: textsIn(answer.evidence),
    duplicates: textsIn(answer.duplicates)[0],
  };
}

/** Undefined if the model says that the two skills are for different procedures. */
export function readMerge(reply: string, scrub: Scrub): Pick<Lesson, "description" | "body"> | undefined {
  const answer = answerIn(reply, ["different", "body"]);
  if (!answer) throw unusable("It holds neither the JSON object that was asked for nor a SKILL.md");
  return String(answer.different) === "true" ? undefined : textOf(checked(TEXT, answer), scrub);
}
