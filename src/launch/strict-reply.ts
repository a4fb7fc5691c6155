// For a reply that opens a gate. Unlike `askForJson` it asks nothing twice and looks for no JSON in prose: "I could not
// read the diff, so: {"findings": []}" is no clean review.
import { en } from "zod/locales";
import * as z from "zod/mini";
import { UserError } from "../base/errors.js";
import { tryParseJson } from "../base/json.js";
import { parseJsonc } from "../base/jsonc.js";
import { byteSize, count, oneLine, shorten } from "../base/text.js";

const QUOTED_CHARACTERS = 200;
const HINT = "Try again, or choose another host or model.";

/** Models add one by habit, and it says nothing that could qualify the answer. */
const ONE_FENCE = /^(`{3,})(?:json)?[ \t]*\r?\n(.*)\n\1$/is;

export interface ReplyContract<T> {
  /** Make each object in it a `strictObject`, so that an unknown key is refused. */
  schema: z.ZodMiniType<T>;
  maxBytes: number;
}

/** The end of a prompt. */
export function describeContract({ schema, maxBytes }: ReplyContract<unknown>): string {
  const { $schema: _, ...shape } = z.toJSONSchema(schema, { io: "input" });
  const rule = `A program reads your last message. It must be one JSON value of at most ${byteSize(maxBytes)}, with no text before or after it`;
  return `${rule}, and fit this JSON Schema:\n${JSON.stringify(shape)}`;
}

export function refusedReply(fault: string): UserError {
  const message = `The model's reply was refused: ${shorten(oneLine(fault), QUOTED_CHARACTERS)}`;
  return new UserError("AGENT_REPLY_INVALID", message, { hint: HINT });
}

function valueOfJson(json: string): unknown {
  if (tryParseJson(json) === undefined)
    throw refusedReply(`it is not one JSON value and nothing else. It reads: ${json}`);
  try {
    // Of a key that appears twice, JSON.parse would keep the last and drop the rest unseen.
    return parseJsonc(json, "");
  } catch (error) {
    throw error instanceof UserError ? refusedReply(error.message) : error;
  }
}

/** Takes the whole reply, or all of one code fence around it. Throws AGENT_REPLY_TOO_LARGE or AGENT_REPLY_INVALID. */
export function readStrictReply<T>(text: string, { schema, maxBytes }: ReplyContract<T>): T {
  const bytes = Buffer.byteLength(text);
  if (bytes > maxBytes) {
    const message = `The model's reply was refused: it is ${count(bytes, "byte")}, over the limit of ${byteSize(maxBytes)}`;
    throw new UserError("AGENT_REPLY_TOO_LARGE", message, { hint: HINT });
  }
  const whole = text.trim();
  const result = schema.safeParse(valueOfJson(ONE_FENCE.exec(whole)?.[2] ?? whole), { error: en().localeError });
  if (result.success) return result.data;
  const [first] = result.error.issues;
  throw refusedReply([first?.path.join("."), first?.message].filter(Boolean).join(": "));
}
