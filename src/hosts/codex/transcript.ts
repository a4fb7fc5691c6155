import { dirname, join } from "node:path";
import { statIfExists } from "../../base/files.js";
import { tryParseJson } from "../../base/json.js";
import { isRecord, stringsAt, textAt, valueAt } from "../../base/records.js";
import {
  callOf,
  type HostTranscripts,
  said,
  sessionsBelow,
  sessionsIn,
  type TranscriptEvent,
  tagged,
  textsOf,
} from "../transcript-support.js";
import { configFolder } from "./paths.js";

/** For messages that do not say where each part came from, as those of older versions do not. */
const INJECTED = /^(# AGENTS\.md instructions|<\/?image\b|<([a-z]+_[a-z_]+|skill)[ >])/;
const OUTPUT_HEADER =
  /^(?:(?:Chunk ID|Wall time|Exit code|Process|Original token|Total output|Script)\b.*\n){1,6}Output:\n?/;

/** It marks no call as failed, but its own messages start so. */
const REFUSED = /^(Script failed|\w+ (verification )?failed|failed to parse|unsupported (custom tool )?call|aborted)/;

function userEvents(message: Record<string, unknown>): TranscriptEvent[] {
  const texts = textsOf(message.content);
  const name = texts[0]?.startsWith("<skill>") && tagged(texts[0], "name");
  if (name) return [{ kind: "skill", name }];
  const command = texts[0]?.startsWith("<user_shell_command>") && tagged(texts[0], "command");
  if (command) return said("prompt", [`! ${command.trim()}`]);
  const kinds = stringsAt(message, ["internal_chat_message_metadata_passthrough", "content_item_kinds"]);
  if (kinds.length > 0 && kinds.every((kind) => kind === "user.text")) return said("prompt", texts);
  if (kinds.length > 0 && !kinds.some((kind) => /^(user\.|unknown$)/.test(kind))) return [];
  return said(
    "prompt",
    texts.filter((text) => !INJECTED.test(text)),
  );
}

/** A model can write anything as a call's arguments. */
function parsedOrText(text: unknown): unknown {
  const value = tryParseJson(String(text));
  return value === undefined ? text : value;
}

/** Its newer models run commands from a script, which prints each one's result as JSON. */
function commandResult(text: string): { output: string; code?: unknown } {
  const result = text.startsWith('{"chunk_id"') ? tryParseJson(text) : undefined;
  return { output: textAt(result, "output") ?? text, code: valueAt(result, ["exit_code"]) };
}

function resultOf(item: Record<string, unknown>): TranscriptEvent {
  const [first = "", ...rest] = textsOf(item.output);
  const header = OUTPUT_HEADER.exec(first)?.[0] ?? "";
  const own = {
    output: first.slice(header.length),
    code: /(?:exited with code|Exit code:) (-?[1-9]\d*)/.exec(header)?.[1],
  };
  const results = [own, ...rest.map(commandResult)].filter(({ output, code }) => output || code);
  return {
    kind: "result",
    id: String(item.call_id),
    output: results.map(({ output, code }) => (code ? `Exit code ${code}\n${output}` : output)).join("\n"),
    failed: results.some(({ code }) => code) || REFUSED.test(first),
  };
}

function eventsOf(item: Record<string, unknown>): TranscriptEvent[] {
  switch (item.type) {
    case "message":
      if (item.role === "user") return userEvents(item);
      return item.role === "assistant" ? said("reply", textsOf(item.content)) : [];
    case "function_call":
      return [callOf(item.call_id, [item.namespace ?? [], item.name].flat().join("."), parsedOrText(item.arguments))];
    case "custom_tool_call":
      return [callOf(item.call_id, item.name, item.input)];
    case "function_call_output":
    case "custom_tool_call_output":
      return [resultOf(item)];
    default:
      return [];
  }
}

/** Beside the later file, or in the config folder that holds it. */
function fileOf(id: string, path: string): string | undefined {
  const own = /^(.*)[/\\](?:sessions(?:[/\\]\d+){3}|archived_sessions)$/s.exec(dirname(path))?.[1];
  const files = own
    ? ["sessions", "archived_sessions"].flatMap((name) => sessionsBelow(join(own, name)))
    : sessionsIn(dirname(path));
  return files.find((file) => file.path.endsWith(`${id}.jsonl`) && statIfExists(file.path)?.isFile())?.path;
}

export const transcripts: HostTranscripts = {
  sessions: (places) => sessionsBelow(join(configFolder(places), "sessions")),
  fileOf,
  recognises: ({ type, payload }) => (type === "session_meta" || type === "response_item") && isRecord(payload),
  entryOf({ type, payload }) {
    if (!isRecord(payload)) return undefined;
    if (type === "response_item") return { events: eventsOf(payload) };
    if (payload.type === "thread_rolled_back") return { rewind: { prompts: Number(payload.num_turns) } };
    if (type !== "session_meta") return undefined;
    const delegate = ["subagent", "internal"].some((key) => valueAt(payload, ["source", key]) !== undefined);
    // A rewind or a fork starts a new file, which points into the old one.
    const id = textAt(payload, "history_base", "thread_id");
    const bytes = Number(valueAt(payload, ["history_base", "end_byte_offset"]));
    const continues = id && Number.isSafeInteger(bytes) && bytes > 0 ? { id, bytes } : undefined;
    return { cwd: textAt(payload, "cwd"), delegate, continues };
  },
};
