import * as z from "zod/mini";
import { type Diagnostic, errorDiagnostic } from "../base/diagnostics.js";
import { unlessBroken } from "../base/errors.js";
import { readBytes, unlessMissing } from "../base/files.js";
import { tryParseJson } from "../base/json.js";
import { valueAt } from "../base/records.js";
import { openWorkspace, type WorkspaceOptions } from "../config/workspace.js";
import { resolveLibrary } from "../library/resolve.js";
import { JOURNAL_FORMAT, journalFiles } from "./journal.js";
import { checkLimit } from "./result-limit.js";
import { nativeUse, skillUse } from "./skill-use.js";
import type { JournalEvent } from "./types.js";
import type { NativeUse, SkillUse } from "./use-types.js";

export interface JournalOptions extends WorkspaceOptions {
  /** Only this many of the newest events. */
  limit?: number;
  /** Adds `skills`. */
  bySkill?: boolean;
}

export interface Journal {
  events: JournalEvent[];
  /** For each host in use, whether the skills that it loads by itself reach the journal. */
  nativeUse: NativeUse[];
  skills?: SkillUse[];
  diagnostics: Diagnostic[];
}

const eventSchema: z.ZodMiniType<JournalEvent> = z.object({
  time: z.string(),
  id: z.string(),
  qualifiedId: z.string(),
  version: z.number(),
  hash: z.string(),
  layer: z.string(),
  trusted: z.boolean(),
  source: z.string(),
  surface: z.string(),
  host: z.optional(z.string()),
});

function readEvents(path: string, diagnostics: Diagnostic[]): JournalEvent[] {
  const lines = unlessMissing(() => readBytes(path).toString().split("\n")) ?? [];
  return lines.flatMap((text, index) => {
    if (!text.trim()) return [];
    const data = tryParseJson(text);
    const isNewer = Number(valueAt(data, ["format"])) > JOURNAL_FORMAT;
    const event = eventSchema.safeParse(data);
    if (event.success && !isNewer) return event.data;
    const place = { path, line: index + 1 };
    diagnostics.push(
      isNewer
        ? errorDiagnostic("JOURNAL_NEWER", "A newer kitbag wrote this event", { ...place, hint: "Upgrade kitbag." })
        : errorDiagnostic("JOURNAL_INVALID", "The line is no event", { ...place, hint: "Delete the line." }),
    );
    return [];
  });
}

/** Oldest first. A damaged or newer line is an error diagnostic, and costs no other event. */
export async function readJournal({ limit, bySkill, ...options }: JournalOptions = {}): Promise<Journal> {
  if (limit !== undefined) checkLimit(limit);
  // The journal is the operator's, so a project's broken settings must not keep them from it.
  const workspace = unlessBroken(() => openWorkspace(options)) ?? openWorkspace({ ...options, global: true });
  const { current, previous } = journalFiles(workspace);
  const diagnostics: Diagnostic[] = [];
  const events = [previous, current].flatMap((path) => readEvents(path, diagnostics));
  const skills = bySkill ? await skillUse(events, await resolveLibrary(openWorkspace(options))) : undefined;
  return { events: limit ? events.slice(-limit) : events, nativeUse: nativeUse(workspace), skills, diagnostics };
}
