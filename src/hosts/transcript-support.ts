import { join } from "node:path";
import { listFilesBelow, listFolder } from "../base/files.js";
import { isRecord, listOf, textAt } from "../base/records.js";
import type { HostPlaces } from "./places.js";

export interface CallEvent {
  kind: "call";
  id: string;
  tool: string;
  input: unknown;
}

/** Something that the person, the model or a tool did. */
export type TranscriptEvent =
  | { kind: "prompt" | "reply" | "text"; text: string }
  | { kind: "skill"; name: string }
  | CallEvent
  | { kind: "result"; id: string; output: string; failed: boolean };

/** One line of a transcript, in no host's terms. */
export interface TranscriptEntry {
  events?: TranscriptEvent[];
  /** An entry with the id of an earlier one replaces it. */
  id?: string;
  /** The entry that this one follows. Null starts afresh. Default: the latest. */
  parent?: string | null;
  /** Entries of one group are live together, however they are linked. */
  group?: string;
  /** Takes back an entry and all after it, or the last so many prompts and all after them. */
  rewind?: { from: string } | { prompts: number };
  /** The conversation starts with so many bytes of another session's file. */
  continues?: { id: string; bytes: number };
  cwd?: string;
  /** The entry is of an agent that another agent started. */
  delegate?: boolean;
}

export interface SessionFile {
  path: string;
  /** For a host that records it outside the file. */
  cwd?: string;
}

type Line = Record<string, unknown>;

export interface HostTranscripts {
  /** Every session that may be of this project. The caller checks each one's working folder. */
  sessions(places: HostPlaces, cwd: string): SessionFile[];
  /** The file of the session that the one at `path` continues. */
  fileOf?(id: string, path: string): string | undefined;
  /** Whether only this host writes such a line. */
  recognises(line: Line): boolean;
  /** Undefined for a line that has no bearing on the conversation. */
  entryOf(line: Line): TranscriptEntry | undefined;
}

/** The texts of a message's content, which is a string or a list of blocks. Images have none. */
export function textsOf(content: unknown): string[] {
  if (typeof content === "string") return [content];
  return listOf(content).flatMap((block) => (isRecord(block) && !block.thought ? (textAt(block, "text") ?? []) : []));
}

export function said(kind: "prompt" | "reply", texts: string[]): TranscriptEvent[] {
  const text = texts.join("\n").trim();
  return text ? [{ kind, text }] : [];
}

export function callOf(id: unknown, tool: unknown, input: unknown): CallEvent {
  return { kind: "call", id: String(id), tool: String(tool), input };
}

/** What stands between the first `<tag>` and its end. */
export function tagged(text: string, tag: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = start === -1 ? -1 : text.indexOf(`</${tag}>`, start);
  return end === -1 ? undefined : text.slice(start + tag.length + 2, end);
}

/** Drops each `<tag>…</tag>`. One that is never closed is somebody's own text, and stays. */
export function withoutTagged(text: string, tag: string): string {
  const parts = text.split(`</${tag}>`);
  const before = (part: string): string =>
    part.includes(`<${tag}>`) ? part.slice(0, part.lastIndexOf(`<${tag}>`)) : `${part}</${tag}>`;
  return parts.slice(0, -1).map(before).join("") + parts.at(-1);
}

export function sessionsIn(folder: string): SessionFile[] {
  return listFolder(folder).flatMap(({ name }) => (name.endsWith(".jsonl") ? [{ path: join(folder, name) }] : []));
}

export function sessionsBelow(folder: string): SessionFile[] {
  return listFilesBelow(folder).flatMap(({ path }) => (path.endsWith(".jsonl") ? [{ path: join(folder, path) }] : []));
}

/** Hosts shorten a longer name. */
const SURELY_KEPT = 80;

/** For hosts that name a folder after the working folder's path: those that could be of `root` or a folder below. */
export function sessionsNamedAfter(folder: string, root: string): SessionFile[] {
  const letters = (path: string): string => path.replace(/[^a-z0-9]/gi, "").toLowerCase();
  // Up to the first character that has more than one spelling.
  const start = letters(
    root
      .normalize()
      .slice(0, SURELY_KEPT)
      .replace(/[^ -~].*/s, ""),
  );
  return listFolder(folder).flatMap(({ name }) =>
    letters(name).startsWith(start) ? sessionsIn(join(folder, name)) : [],
  );
}
