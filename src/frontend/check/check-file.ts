import { statSync } from "node:fs";
import { isSystemError, UserError } from "../../base/errors.js";
import { decodeText, readBytes } from "../../base/files.js";
import { oneLine, printable, shorten } from "../../base/text.js";
import { parseFile } from "../parse/parse-file.js";
import { hitsOf, RULES } from "../rules.js";
import type { FrontendFile } from "./files.js";
import { buildsInterface, isPlainScript } from "./kinds.js";
import { LIMITS } from "./limits.js";
import { looksMinified } from "./skip.js";
import type { FrontendFinding, SkippedFile } from "./types.js";

const MOST_CHARACTERS = 200;

export interface Fault {
  code: "FILE_UNREADABLE" | "FILE_UNPARSABLE";
  reason: string;
  line?: number;
}

type Findings = Omit<FrontendFinding, "waived">[];

export type FileResult =
  | { kind: "checked"; findings: Findings }
  | { kind: "skipped"; reason: SkippedFile["reason"] }
  | { kind: "not-frontend" }
  | { kind: "unchecked"; fault: Fault; findings: Findings };

const fitToShow = (text: string): string => shorten(printable(oneLine(text)), MOST_CHARACTERS);

function unchecked(code: Fault["code"], reason: string, line?: number, findings: Findings = []): FileResult {
  return { kind: "unchecked", fault: { code, reason: fitToShow(reason), line }, findings };
}

async function checkText(path: string, text: string): Promise<FileResult> {
  const { file, failure } = await parseFile(path, text);
  if (failure) return unchecked("FILE_UNPARSABLE", failure.cause, failure.line);
  const findings = RULES.flatMap((rule) => {
    const { id, severity, summary, remedy } = rule;
    return hitsOf(rule, file).map(({ line, evidence }) => {
      return { rule: id, severity, path, line, summary, evidence: fitToShow(evidence), remedy };
    });
  });
  const [part] = file.unread;
  if (!part) return { kind: "checked", findings };
  return unchecked("FILE_UNPARSABLE", `${part.cause} (the rest of the file was read)`, part.line, findings);
}

async function readAndCheck({ path, location, named }: FrontendFile): Promise<FileResult> {
  const isInDoubt = !named && isPlainScript(path);
  // Nobody writes a script of that size, and `.ts` is also a video's ending.
  if (isInDoubt && statSync(location).size > LIMITS.fileBytes) return { kind: "skipped", reason: "built" };
  const bytes = readBytes(location, LIMITS.fileBytes);
  if (isInDoubt && !buildsInterface(path, bytes.toString())) return { kind: "not-frontend" };
  const text = decodeText(bytes, location);
  return !named && looksMinified(path, text) ? { kind: "skipped", reason: "minified" } : checkText(path, text);
}

/** One bad file never costs the others, even where the fault is in a parser or a rule. */
export function checkFile(file: FrontendFile): Promise<FileResult> {
  return readAndCheck(file).catch((error) =>
    error instanceof UserError || isSystemError(error)
      ? unchecked("FILE_UNREADABLE", error.message)
      : unchecked("FILE_UNPARSABLE", `kitbag failed on it (${error})`),
  );
}
