import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Diagnostic, warning } from "../base/diagnostics.js";
import { isSystemError, toDiagnostic } from "../base/errors.js";
import { MOST_BYTES, readTextIfExists, refuseLinkOutside } from "../base/files.js";
import { sha256 } from "../base/hash.js";
import { tidied } from "../base/tidied.js";
import type { Place } from "../evidence/folders.js";
import { type DocumentName, TEMPLATES } from "./templates.js";
import type { WorkflowDocument } from "./types.js";

export interface DocumentEvidence {
  name: WorkflowDocument;
  /** From the repository's root. */
  path: string;
  state: "missing" | "template" | "written";
  hash: string;
}

export const inRepository = (id: string, document: DocumentName): string => `.kitbag/work/${id}/${document}.md`;

export function documentPath({ project }: Place, id: string, document: DocumentName): string {
  return join(project.repositoryRoot, inRepository(id, document));
}

export function readDocument(place: Place, id: string, document: DocumentName): string | undefined {
  const path = documentPath(place, id, document);
  refuseLinkOutside(place.project.repositoryRoot, path);
  return readTextIfExists(path, MOST_BYTES.handWritten);
}

const linesOf = (text: string): string[] => tidied(text).split("\n");

export function examineDocument(place: Place, id: string, name: WorkflowDocument): DocumentEvidence {
  const text = readDocument(place, id, name);
  const [lines, given] = [linesOf(text ?? ""), linesOf(TEMPLATES[name])];
  const state = text === undefined ? "missing" : lines.every((line) => given.includes(line)) ? "template" : "written";
  return { name, path: inRepository(id, name), state, hash: sha256(lines.join("\n")) };
}

/** Never overwrites. A failure is only a warning, since the document can be written without it. */
export function createTemplate(place: Place, id: string, document: DocumentName): Diagnostic[] {
  const path = documentPath(place, id, document);
  try {
    refuseLinkOutside(place.project.repositoryRoot, path);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, TEMPLATES[document], { flag: "wx" });
    return [];
  } catch (error) {
    if (isSystemError(error, "EEXIST") && error.syscall === "open") return [];
    const { message, hint } = toDiagnostic(error);
    return [warning("TEMPLATE_NOT_WRITTEN", `The template could not be written (${message})`, { path, hint })];
  }
}
