import type { Span } from "../base/span.js";
import type { MarkdownDocument } from "../skill/front-matter.js";
import type { KnownIds } from "./known-ids.js";
import type { AuditSeverity } from "./types.js";

/** `instructions` is a skill's or a command's own file, and `settings` one that declares hooks or servers. */
export type Role = "instructions" | "settings" | "script" | "document" | "other";

/** A file to audit, before it is read. */
export interface Target {
  /** A real path, unless it is a link. */
  path: string;
  /** Default: judged by its name and content. */
  role?: Role;
  artifact?: string;
  /** Its path from the folder of the skill that it belongs to. */
  pathInBundle?: string;
  /** Set on a skill's own file. Skills with one `source` are siblings. */
  skill?: { id: string; declaredName?: string; source: string; standing: number };
  /** Set for a symbolic link, which is never opened. `leavesSource` means its whole repository or folder. */
  link?: { text: string; leavesSource: boolean };
}

export interface AuditedFile extends Target {
  role: Role;
  /** Without a leading BOM. Empty when it was not read. */
  text: string;
  /** A binary file still has `text`, since a shell runs a script with a stray NUL in it. */
  fault?: { kind: "binary" | "large" | "unreadable"; detail?: string };
  /** Set for instructions whose front matter could be parsed. */
  document?: MarkdownDocument;
}

/** A file's whole text, or one value in it as a host would decode it. */
export interface Passage {
  text: string;
  /** A host runs a `command` by itself, a `script` runs when it is called, and `prose` is only read. */
  kind: "command" | "script" | "prose";
  /** For a script: a line that is a comment in its language. */
  comment?: RegExp;
  /** For a value: the offsets in the file between which it is written. */
  place?: Span;
}

/** Offsets are into the passage or the file that the rule was given. */
export interface Hit extends Span {
  severity: AuditSeverity;
  reason: string;
}

export interface Rule {
  id: string;
  summary: string;
  advice: string;
  /** That of its typical finding. */
  severity: AuditSeverity;
  inPassage?(passage: Passage, file: AuditedFile): Iterable<Hit>;
  inFile?(file: AuditedFile, ids: KnownIds): Iterable<Hit>;
}
