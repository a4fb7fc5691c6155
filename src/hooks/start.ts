// What a conversation is told when it starts, or starts again after it was cleared or compacted.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { listFolder, lstatIfExists } from "../base/files.js";
import { announceWorkflow } from "../evidence/announce-workflow.js";
import { announceSkills } from "./announce.js";
import type { HookAnswer } from "./event.js";
import { keepsHistory, newStart, type Seat } from "./seat.js";

const KEPT_MS = 30 * 24 * 3600 * 1000;
const MOST_KEPT = 500;

function forgetOldConversations(folder: string): void {
  const files = listFolder(folder)
    .map(({ name }) => join(folder, name))
    .map((path) => ({ path, age: Date.now() - (lstatIfExists(path)?.mtimeMs ?? Date.now()) }))
    .sort((a, b) => a.age - b.age);
  for (const [at, { path, age }] of files.entries())
    if (at >= MOST_KEPT || age > KEPT_MS) rmSync(path, { force: true });
}

export async function answerStart(seat: Seat): Promise<HookAnswer> {
  const { event, place, conversation } = seat;
  if (keepsHistory(event)) return {};
  const isFirst = await conversation.update((memory) => {
    const announced = newStart(event, memory.announced);
    const forgotten = event.source === "compact" ? {} : { known: [], journalled: {} };
    return { change: announced && { announced, ...forgotten }, result: announced !== undefined };
  });
  if (!isFirst) return {};
  if (conversation.folder) forgetOldConversations(conversation.folder);
  // The short one goes first, since hosts cut a reply near 10,000 characters.
  const texts = await Promise.all([announceWorkflow(place), announceSkills(seat)]);
  return { context: texts.filter(Boolean).join("\n\n") };
}
