import { readFileSync } from "node:fs";
import * as z from "zod/mini";
import { type Diagnostic, errorDiagnostic } from "../base/diagnostics.js";
import { statIfExists } from "../base/files.js";
import { valueAt } from "../base/records.js";
import { openWorkspace, type WorkspaceOptions } from "../config/workspace.js";
import { JOURNAL_FORMAT, journalFiles } from "./journal.js";
import type { JournalEvent } from "./types.js";

export interface Journal {
  events: JournalEvent[];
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

function parseLine(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** Oldest first. A damaged or newer line is an error diagnostic, and costs no other event. */
export async function readJournal(options: WorkspaceOptions = {}): Promise<Journal> {
  const { current, previous } = journalFiles(openWorkspace({ ...options, global: true }));
  const events: JournalEvent[] = [];
  const diagnostics: Diagnostic[] = [];
  for (const path of [previous, current]) {
    const lines = statIfExists(path) ? readFileSync(path, "utf8").split("\n") : [];
    for (const [index, text] of lines.entries()) {
      if (!text.trim()) continue;
      const data = parseLine(text);
      const event = eventSchema.safeParse(data);
      const place = { path, line: index + 1 };
      if (Number(valueAt(data, ["format"])) > JOURNAL_FORMAT) {
        diagnostics.push(
          errorDiagnostic("JOURNAL_NEWER", "A newer kitbag wrote this event", { ...place, hint: "Upgrade kitbag." }),
        );
      } else if (event.success) events.push(event.data);
      else
        diagnostics.push(
          errorDiagnostic("JOURNAL_INVALID", "The line is no event", { ...place, hint: "Delete the line." }),
        );
    }
  }
  return { events, diagnostics };
}
