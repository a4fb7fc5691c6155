import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { statIfExists } from "../base/files.js";
import { valueAt } from "../base/records.js";
import type { Fields } from "../runtime/hooks/tools.js";
import { openConversation } from "./conversation.js";
import { type HookAnswer, type HookEvent, textIn } from "./event.js";
import { newStart, type Seat } from "./seat.js";

/** A delegate inherits no system prompt. This names no skill, so that the delegate chooses for its own task. */
export const DELEGATE_POINTER =
  'Before you start, run `kitbag match "{task}"` in a shell, if you have one. If a skill fits, run ' +
  "`kitbag load {id}` and follow what it prints. In your report, say which skills you loaded.";

const TRANSCRIPT_TAIL_BYTES = 1024 * 1024;

function lastLines(file: string): string[] {
  const descriptor = openSync(file, "r");
  try {
    const bytes = Buffer.allocUnsafe(TRANSCRIPT_TAIL_BYTES);
    const length = readSync(descriptor, bytes, { position: Math.max(fstatSync(descriptor).size - bytes.length, 0) });
    return bytes.toString("utf8", 0, length).split("\n");
  } finally {
    closeSync(descriptor);
  }
}

function modelOfEntry(line: string): string | undefined {
  try {
    const entry: unknown = JSON.parse(line);
    return textIn(valueAt(entry, ["model"]) ?? valueAt(entry, ["message", "model"]));
  } catch {
    // The first line is cut, and the last may be half written.
    return undefined;
  }
}

/** Where the payload does not name it, the transcript's last answer does. */
function seatModel({ model, transcript }: HookEvent): string | undefined {
  if (model || !transcript || !statIfExists(transcript)?.isFile()) return model;
  return modelOfEntry(lastLines(transcript).findLast(modelOfEntry) ?? "");
}

/** The operator's policy for a dispatch that would inherit an expensive model. */
function applyPolicy({ event, settings }: Seat, input: Fields): { input: Fields; deny?: string } {
  const { generic = [], takesModel, isFork } = event.dialect.delegates ?? {};
  const [expensive, model] = [settings["delegation.expensiveModels"], settings["delegation.model"]];
  const type = textIn(input.subagent_type);
  const inherits = !textIn(input.model) && (type === undefined || generic.includes(type) || isFork?.(input));
  const seat = inherits && expensive.length > 0 ? seatModel(event) : undefined;
  if (!seat || !expensive.some((part) => seat.toLowerCase().includes(part.toLowerCase()))) return { input };

  if (takesModel && model && !isFork?.(input)) return { input: { ...input, model } };
  const advice = !takesModel
    ? "Choose an agent that has a model of its own, or do the work yourself."
    : `Dispatch it again${isFork?.(input) ? ", not as a fork, and" : ""} with a \`model\` that suits the task.`;
  return {
    input,
    deny: `The operator's policy keeps a delegate from inheriting the expensive model ${seat}. ${advice}`,
  };
}

/** A brief is text, or a list of items. */
function withPointer(input: Fields): Fields {
  const { prompt, items } = input;
  if (/kitbag/i.test(JSON.stringify(prompt ?? items))) return input;
  if (textIn(prompt)) return { ...input, prompt: `${prompt}\n\n${DELEGATE_POINTER}` };
  return Array.isArray(items) ? { ...input, items: [...items, { type: "text", text: DELEGATE_POINTER }] } : input;
}

/** One rewrite carries both the model and the pointer, since a host takes only one. */
export async function answerDispatch(seat: Seat): Promise<HookAnswer> {
  const { tool, dialect } = seat.event;
  const original = tool?.calls[0]?.input;
  if (!original) return {};
  const isSealed = dialect.delegates?.isSealed?.(original);
  if (!(textIn(original.prompt) || Array.isArray(original.items) || isSealed)) return {};
  const { input, deny } = applyPolicy(seat, original);
  if (deny) return { deny };
  if (isSealed) await seat.conversation.update(() => ({ change: { sealsBriefs: true }, result: undefined }));
  const rewritten = seat.settings["index.enabled"] && !isSealed ? withPointer(input) : input;
  return rewritten === original ? {} : { rewrite: tool.restore([rewritten]) };
}

/** A delegate whose brief was encrypted gets the pointer when it starts. */
export async function greetDelegate({ event, notes, settings, conversation }: Seat): Promise<HookAnswer> {
  if (!settings["index.enabled"] || !openConversation(event.parent, notes).read().sealsBriefs) return {};
  return conversation.update<HookAnswer>((memory) =>
    memory.announced
      ? { result: {} }
      : { change: { announced: newStart(event, undefined) }, result: { context: DELEGATE_POINTER } },
  );
}
