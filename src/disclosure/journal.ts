import { closeSync, fstatSync, mkdirSync, openSync, readSync, renameSync, writeSync } from "node:fs";
import { join } from "node:path";
import { type Diagnostic, warning } from "../base/diagnostics.js";
import { toDiagnostic } from "../base/errors.js";
import { statIfExists } from "../base/files.js";
import type { Workspace } from "../config/workspace.js";
import type { Provenance } from "../library/digest.js";
import type { JournalEvent } from "./types.js";

type Keeper = Pick<Workspace, "folders" | "settings">;

/** Each line carries it, since lines from different releases share a file. */
export const JOURNAL_FORMAT = 1;

/** Two files of half the bound each, so that dropping old events is one rename and appending needs no lock. */
export function journalFiles({ folders }: Keeper): { current: string; previous: string } {
  return { current: join(folders.state, "journal.jsonl"), previous: join(folders.state, "journal.previous.jsonl") };
}

async function append(workspace: Keeper, line: string): Promise<void> {
  const { current, previous } = journalFiles(workspace);
  const room = workspace.settings["journal.maxBytes"] / 2 - Buffer.byteLength(line);
  const isFull = (): boolean => (statIfExists(current)?.size ?? 0) > Math.max(room, 0);
  mkdirSync(workspace.folders.state, { recursive: true });
  if (isFull()) {
    const { withLock } = await import("../base/lock.js");
    await withLock(workspace.folders.state, current, () => isFull() && renameSync(current, previous));
  }
  const journal = openSync(current, "a+", 0o600);
  try {
    // A full disk can leave half a line, which must not swallow this one.
    const last = Buffer.from("\n");
    readSync(journal, last, 0, 1, Math.max(fstatSync(journal).size - 1, 0));
    writeSync(journal, last.toString() === "\n" ? line : `\n${line}`);
  } finally {
    closeSync(journal);
  }
}

/** A journal that cannot be written is a warning: loading must work in a sandbox with a read-only home. */
export async function recordLoad(
  workspace: Keeper,
  { id, qualifiedId, version, hash, layer, trusted, source }: Provenance,
  door: Pick<JournalEvent, "surface" | "host">,
): Promise<Diagnostic[]> {
  if (!workspace.settings["journal.enabled"]) return [];
  const time = new Date().toISOString();
  const event: JournalEvent = { time, id, qualifiedId, version, hash, layer, trusted, source, ...door };
  try {
    await append(workspace, `${JSON.stringify({ format: JOURNAL_FORMAT, ...event })}\n`);
    return [];
  } catch (error) {
    return [
      warning("JOURNAL_NOT_WRITTEN", `The skill loaded, but was not journalled (${toDiagnostic(error).message})`),
    ];
  }
}
