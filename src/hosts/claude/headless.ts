import { join } from "node:path";
import { entriesAt, listOf, stringsAt, textAt, valueAt } from "../../base/records.js";
import {
  type Access,
  type AttachedImage,
  eventsIn,
  type HostHeadless,
  modelFlag,
  type Outcome,
} from "../headless-support.js";
import { keysMatching, unset } from "../probe-support.js";
import { sumTokens, tokensIn } from "../tokens.js";
import { ownPath } from "./paths.js";
import { SESSION_VARIABLE } from "./probe.js";

const TOOLS: Record<Access, string> = { none: "", read: "Read,Grep,Glob", write: "Read,Grep,Glob,Edit,Write" };

const MODEL_USAGE = {
  input: "inputTokens",
  cacheRead: "cacheReadInputTokens",
  cacheWrite: "cacheCreationInputTokens",
  output: "outputTokens",
};

/** At the model's output limit it asks for the rest, and its `result` is then the last piece alone. */
function lastAnswer(events: Record<string, unknown>[]): string {
  const blocks = events.flatMap((event) =>
    event.type === "assistant" ? listOf(valueAt(event, ["message", "content"])) : [],
  );
  const start = blocks.findLastIndex((block) => valueAt(block, ["type"]) === "tool_use") + 1;
  return blocks
    .slice(start)
    .map((block) => textAt(block, "text") ?? "")
    .join("");
}

function outcome(stdout: string): Outcome {
  const events = eventsIn(stdout);
  const result = events.findLast(({ type }) => type === "result");
  if (!result) {
    const last = events.at(-1);
    return last?.subtype === "api_retry"
      ? { fault: `it was trying its provider again (${last.error_status ?? "no connection"}, ${last.error})` }
      : {};
  }
  const text = textAt(result, "result");
  if (result.is_error) return { fault: text || stringsAt(result, ["errors"]).join("\n") };
  const byModel = entriesAt(result, ["modelUsage"]).flatMap(([, usage]) => tokensIn(usage, MODEL_USAGE) ?? []);
  return { text: lastAnswer(events) || text, tokens: sumTokens(byModel) };
}

/** Its other way to take an image is an `@`, which is turned off. It looks for a command in the last text. */
function messageWith(images: AttachedImage[], prompt: string): string {
  const content = images.flatMap(({ name, mediaType, bytes }) => [
    { type: "text", text: name },
    { type: "image", source: { type: "base64", media_type: mediaType, data: Buffer.from(bytes).toString("base64") } },
  ]);
  const message = { role: "user", content: [...content, { type: "text", text: prompt }] };
  return `${JSON.stringify({ type: "user", message })}\n`;
}

export const headless: HostHeadless = {
  start: ({ access, model, scratch, images, places: { env } }) => ({
    args: [
      ...["--print", "--output-format", "stream-json", "--verbose", "--no-session-persistence"],
      // The user's settings may hold the login, the provider and the model. Safe mode leaves out hooks, plugins and servers.
      ...["--setting-sources", "user", "--safe-mode", "--disable-slash-commands"],
      // For servers that an organisation manages. Where there are any, it refuses to start with --strict-mcp-config.
      "--disallowedTools=mcp__*",
      ...["--tools", TOOLS[access], "--permission-mode", access === "write" ? "acceptEdits" : "dontAsk"],
      ...modelFlag(model),
      ...(images.length > 0 ? ["--input-format", "stream-json"] : []),
    ],
    input: images.length > 0 ? (prompt) => messageWith(images, prompt) : undefined,
    env: {
      ...unset(keysMatching(env, SESSION_VARIABLE)),
      // Or it reads in every file that the prompt names with an `@`.
      CLAUDE_CODE_DISABLE_ATTACHMENTS: "1",
      // By itself it tries a refused key again for minutes.
      CLAUDE_CODE_MAX_RETRIES: env.CLAUDE_CODE_MAX_RETRIES ?? "5",
      CLAUDE_CODE_TMPDIR: join(scratch, "tmp"),
    },
  }),
  outcome,
  providerFile: ownPath("settings.json").user,
  folderVariable: "CLAUDE_CONFIG_DIR",
  loginHint: "Run `claude auth login`, or set ANTHROPIC_API_KEY.",
};
