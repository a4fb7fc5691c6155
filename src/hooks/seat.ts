import type { Settings } from "../config/settings.js";
import type { Place } from "../disclosure/place.js";
import type { Conversation, Start } from "./conversation.js";
import type { HookEvent } from "./event.js";

/** Registrations that answer one start do so within this time of each other. */
const SAME_START_MS = 10_000;

/** An event, and all that an answer to it depends on. */
export interface Seat {
  event: HookEvent;
  place: Place;
  /** `place`, but with the state folder that the hook writes its notes and the journal in. A probe has its own. */
  notes: Place;
  settings: Settings;
  conversation: Conversation;
}

/** Whether the conversation still holds what it was told before this start. */
export function keepsHistory({ source }: HookEvent): boolean {
  return source === "resume" || source === "fork";
}

/** This start, unless it is `last` again, as another registration got it. A start has no id. */
export function newStart({ source }: HookEvent, last: Start | undefined): Start | undefined {
  const time = Date.now();
  return last?.source === source && Math.abs(time - last.time) < SAME_START_MS ? undefined : { source, time };
}
