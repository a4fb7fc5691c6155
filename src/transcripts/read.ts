import { overLimit, UserError } from "../base/errors.js";
import { decodeText, MOST_BYTES, statIfExists } from "../base/files.js";
import { count } from "../base/text.js";
import type { HostTranscripts, TranscriptEntry } from "../hosts/transcript-support.js";
import { EXPORT_HINT, formatOf } from "./format.js";
import { linesOf, objectOn, openingOf } from "./lines.js";
import { startRecording } from "./recording.js";
import { createRedactor, type Surroundings } from "./redact.js";
import type { Conversation } from "./types.js";

const MOST_ENTRIES = 500_000;
/** In characters. A passage ends at the first blank line past `usual`, or else at any line past `most`. */
const PASSAGE = { usual: 1000, most: 16_000 };

/** Undefined stands for a line that could not be read. */
type Entries = AsyncGenerator<TranscriptEntry | undefined>;

interface Part {
  path: string;
  mostBytes?: number;
}

/** The files that hold a conversation, oldest first. */
async function partsOf(path: string, format: HostTranscripts): Promise<{ parts: Part[]; lacksStart: boolean }> {
  const parts: Part[] = [];
  for (let part: Part = { path }; ; ) {
    parts.unshift(part);
    const base = (await openingOf(part.path, format))?.continues;
    if (!base) return { parts, lacksStart: false };
    const earlier = format.fileOf?.(base.id, path);
    if (!earlier || parts.some((one) => one.path === earlier)) return { parts, lacksStart: true };
    part = { path: earlier, mostBytes: base.bytes };
  }
}

async function* linesOfAll(parts: Part[]): AsyncGenerator<string | undefined> {
  for (const { path, mostBytes } of parts) yield* linesOf(path, { mostBytes });
}

async function* hostEntries(parts: Part[], format: HostTranscripts): Entries {
  let ofDelegate: boolean | undefined;
  for await (const text of linesOfAll(parts)) {
    const line = objectOn(text);
    if (!line && text?.trim() !== "") yield undefined;
    const entry = line && format.entryOf(line);
    if (!entry) continue;
    // A delegate's own file can be read, but its entries in another's are passed over.
    ofDelegate ??= entry.delegate;
    if (ofDelegate || !entry.delegate) yield entry;
  }
}

async function* passages(path: string): Entries {
  let [text, inKey] = ["", false];
  const passage = (): TranscriptEntry => ({ events: text.trim() ? [{ kind: "text", text }] : [] });
  for await (const line of linesOf(path, { decode: (bytes) => decodeText(bytes, path) })) {
    if (line === undefined) yield undefined;
    else text += `${line.trimEnd()}\n`;
    // A key must reach the redactor in one piece.
    if (line?.includes("PRIVATE KEY")) inKey = line.lastIndexOf("-----BEGIN") > line.lastIndexOf("-----END");
    if (text.length < (inKey ? 4 * PASSAGE.most : line?.trim() ? PASSAGE.most : PASSAGE.usual)) continue;
    yield passage();
    [text, inKey] = ["", false];
  }
  yield passage();
}

/** As `readTranscript`, but the conversation may have no steps. */
export async function readConversation(path: string, surroundings: Surroundings): Promise<Conversation> {
  const stats = statIfExists(path);
  if (!stats?.isFile()) {
    const message = stats ? "A transcript must be a regular file" : "There is no such transcript";
    throw new UserError("TRANSCRIPT_MISSING", message, { path, hint: `Check the path. ${EXPORT_HINT}` });
  }
  const tooLarge = (excess: string): UserError =>
    overLimit(`The transcript has more than ${excess}`, { path, hint: "Pass a file with only its last part." });
  if (stats.size > MOST_BYTES.anyFile) throw tooLarge(count(MOST_BYTES.anyFile, "byte"));

  const { host, format } = await formatOf(path);
  const { parts, lacksStart } = format ? await partsOf(path, format) : { parts: [], lacksStart: false };
  const redactor = createRedactor(surroundings);
  const recording = startRecording(redactor);
  let skippedLines = 0;
  for await (const entry of format ? hostEntries(parts, format) : passages(path)) {
    if (entry) recording.add(entry);
    else skippedLines++;
    if (recording.size() > MOST_ENTRIES) throw tooLarge(count(MOST_ENTRIES, "message"));
  }
  return { path, host, steps: recording.liveSteps(), skippedLines, lacksStart, redactor };
}

/** Reads a host's transcript, or plain text or Markdown, whichever the content shows it to be. */
export async function readTranscript(path: string, surroundings: Surroundings): Promise<Conversation> {
  const conversation = await readConversation(path, surroundings);
  if (conversation.steps.length > 0) return conversation;
  throw new UserError("TRANSCRIPT_EMPTY", "The file holds no conversation", { path, hint: EXPORT_HINT });
}
