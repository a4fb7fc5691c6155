// Read without the schema, which a hook cannot afford to load. `workflow status` does the checking.
import { UserError, unlessBroken } from "../base/errors.js";
import { fence } from "../base/fence.js";
import { readTextIfExists } from "../base/files.js";
import { tryParseJson } from "../base/json.js";
import { isRecord } from "../base/records.js";
import { oneLine, printable, shorten } from "../base/text.js";
import { mayHaveEvidence, type Place } from "./folders.js";
import { ACTIVE_FILE, newestCopy, WORKFLOW_ID } from "./workflow-files.js";

const LONGEST_TASK = 200;
const UNREADABLE = "kitbag cannot read this worktree's workflow. `kitbag workflow status` says why.";

function readCopy(path: string): (Record<string, unknown> & { savedAt: number }) | undefined {
  const text = readTextIfExists(path);
  if (text === undefined) return undefined;
  const data = tryParseJson(text);
  if (isRecord(data) && data.version === 1) return { ...data, savedAt: Number(data.savedAt) };
  throw new UserError("WORKFLOW_FILE_INVALID", UNREADABLE, { path });
}

function describeActive(place: Place): string {
  if (!mayHaveEvidence(place)) return "";
  const id = String(newestCopy(place, ACTIVE_FILE, readCopy)?.id);
  const workflow = WORKFLOW_ID.test(id) ? newestCopy(place, `${id}.json`, readCopy) : undefined;
  if (!workflow || workflow.ended) return "";
  // It names no step, since a conversation outlasts several.
  return [
    `kitbag workflow ${id} is active in this worktree, for this task:`,
    fence("task", printable(shorten(oneLine(String(workflow.task)), LONGEST_TASK))).block,
    "Before you work on that task, run `kitbag workflow context` for the current step's skills and gate. " +
      "`kitbag workflow status` always gives the next command.",
  ].join("\n");
}

/** For a conversation that starts. Empty if no workflow is active. A fault costs the conversation nothing else. */
export function announceWorkflow(place: Place): string {
  return unlessBroken(() => describeActive(place)) ?? UNREADABLE;
}
