// What `kitbag hook` does at each event. Each part is loaded only by an event that needs it.

import type { Settings } from "../config/settings.js";
import { settingsAt } from "../disclosure/last-settings.js";
import { locate, type Place } from "../disclosure/place.js";
import { openConversation } from "./conversation.js";
import type { HookAnswer, HookEvent } from "./event.js";
import { supplyInstructions } from "./instructions.js";
import type { Seat } from "./seat.js";
import { type Traces, tracesOf } from "./traces.js";

/** What is left of one reply beside a hint. */
const ROOM_BESIDE_HINT = 7900;

export interface Door {
  /** Whether this is the start's second reply, which holds the project's instruction files. */
  isForContext: boolean;
  /** Where to write in place of the state folder. */
  scratch?: string;
}

/** Gives whether any skill is in use. Those that are need no hint from now on. */
async function noteSkills(seat: Seat, traces: Traces): Promise<boolean> {
  const mayBeNative = traces.named.length + traces.read.length > 0;
  const native = mayBeNative ? await (await import("./native-use.js")).journalNativeUse(seat, traces) : [];
  const used = [...traces.loaded, ...native];
  if (used.length === 0) return false;
  return seat.conversation.update(({ known = [] }) => ({
    change: { known: [...new Set([...known, ...used])] },
    result: true,
  }));
}

/** What follows `/kitbag` may be any word of the prompt, and only a skill's id may be stored. */
async function tracesOfPrompt({ event, place }: Seat): Promise<Traces> {
  const traces = tracesOf(event);
  if (traces.loaded.length === 0) return traces;
  const index = (await import("../disclosure/last-index.js")).lastIndex(place);
  return { ...traces, loaded: traces.loaded.filter((id) => index?.find(id)) };
}

async function answerPrompt(seat: Seat): Promise<HookAnswer> {
  const { event, settings } = seat;
  const hasChosen = await noteSkills(seat, await tracesOfPrompt(seat));
  const wantsHint = settings["hooks.hints"] && !hasChosen && !event.parent && event.prompt !== "";
  const hinted = wantsHint ? await (await import("./hint.js")).hint(seat) : undefined;
  const { context, notice } = await supplyInstructions(seat, { roomBytes: ROOM_BESIDE_HINT });
  return { context: [context, hinted].filter(Boolean).join("\n\n"), notice };
}

async function answerToolResult(seat: Seat): Promise<HookAnswer> {
  const traces = tracesOf(seat.event);
  await noteSkills(seat, traces);
  return supplyInstructions(seat, { paths: traces.paths, tool: seat.event.tool?.calls[0]?.name });
}

/** A repository may turn the hook off or break its settings, but that must not lift the operator's model policy. */
async function dispatchSettings(place: Place): Promise<Settings> {
  const merged = await settingsAt(place).catch(() => undefined);
  if (merged?.["hooks.enabled"]) return merged;
  const { openWorkspace } = await import("../config/workspace.js");
  return { ...openWorkspace({ cwd: place.cwd, env: place.env, global: true }).settings, "index.enabled": false };
}

export async function answer(event: HookEvent, { isForContext, scratch }: Door): Promise<HookAnswer> {
  const place = locate(event.cwd, event.env);
  const isDispatch = event.name === "PreToolUse" && /^(Agent|Task)$/.test(event.tool?.calls[0]?.name ?? "");
  const settings = await (isDispatch ? dispatchSettings : settingsAt)(place);
  if (!settings["hooks.enabled"]) return {};
  const notes = scratch ? { ...place, folders: { ...place.folders, state: scratch } } : place;
  const seat = { event, place, notes, settings, conversation: openConversation(event.conversation, notes) };
  switch (event.name) {
    case "SessionStart":
      return isForContext ? supplyInstructions(seat) : (await import("./start.js")).answerStart(seat);
    case "UserPromptSubmit":
      return answerPrompt(seat);
    case "PreToolUse":
      return isDispatch ? (await import("./delegation.js")).answerDispatch(seat) : {};
    case "SubagentStart":
      return (await import("./delegation.js")).greetDelegate(seat);
    case "PostToolUse":
      return answerToolResult(seat);
    default:
      return {};
  }
}
