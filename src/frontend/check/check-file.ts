import { statSync } from "node:fs";
import { isSystemError, toDiagnostic, UserError } from "../../base/errors.js";
import { decodeText, readBytes } from "../../base/files.js";
import { count, oneLine, printable, shorten } from "../../base/text.js";
import type { ParseFailure } from "../model.js";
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
  /** What the author can do, as a sentence. */
  fix: string;
}

type Findings = Omit<FrontendFinding, "waived">[];

type FileResult =
  | { kind: "checked"; findings: Findings }
  | { kind: "skipped"; reason: SkippedFile["reason"] }
  | { kind: "not-frontend" }
  | { kind: "unchecked"; fault: Fault; findings: Findings };

const fitToShow = (text: string): string => shorten(printable(oneLine(text)), MOST_CHARACTERS);

function unchecked(fault: Fault, findings: Findings = []): FileResult {
  return { kind: "unchecked", fault: { ...fault, reason: fitToShow(fault.reason) }, findings };
}

function unparsable({ cause, line }: ParseFailure, note = ""): Fault {
  const fix = / are not read\b/.test(cause)
    ? "It may be valid, but kitbag has no parser for this language."
    : "Correct the syntax.";
  return { code: "FILE_UNPARSABLE", reason: cause + note, line, fix };
}

function tooLarge(bytes: number): Fault {
  const reason = `it has ${count(bytes, "byte")}, and the limit for one file is ${count(LIMITS.fileBytes, "byte")}`;
  return { code: "FILE_UNREADABLE", reason, fix: "Split it or, if it is generated, have git ignore it." };
}

function faultOf(error: unknown): Fault {
  if (!(error instanceof UserError || isSystemError(error)))
    return {
      code: "FILE_UNPARSABLE",
      reason: `kitbag failed on it (${error})`,
      fix: "Report this as a bug in kitbag.",
    };
  const { message, hint = "Make it readable." } = toDiagnostic(error);
  return { code: "FILE_UNREADABLE", reason: message, fix: hint };
}

async function checkText(path: string, text: string): Promise<FileResult> {
  const { file, failure } = await parseFile(path, text);
  if (failure) return unchecked(unparsable(failure));
  const findings = RULES.flatMap((rule) => {
    const { id, severity, summary, remedy } = rule;
    return hitsOf(rule, file).map(({ line, evidence }) => {
      return { rule: id, severity, path, line, summary, evidence: fitToShow(evidence), remedy };
    });
  });
  const [part] = file.unread;
  if (!part) return { kind: "checked", findings };
  return unchecked(unparsable(part, " (the rest of the file was read)"), findings);
}

async function readAndCheck({ path, location, named }: FrontendFile): Promise<FileResult> {
  const isInDoubt = !named && isPlainScript(path);
  const { size } = statSync(location);
  // Nobody writes a script of that size, and `.ts` is also a video's ending.
  if (size > LIMITS.fileBytes) return isInDoubt ? { kind: "skipped", reason: "built" } : unchecked(tooLarge(size));
  const bytes = readBytes(location, LIMITS.fileBytes);
  if (isInDoubt && !buildsInterface(path, bytes.toString())) return { kind: "not-frontend" };
  const text = decodeText(bytes, location);
  return !named && looksMinified(path, text) ? { kind: "skipped", reason: "minified" } : checkText(path, text);
}

/** One bad file never costs the others, even where the fault is in a parser or a rule. */
export function checkFile(file: FrontendFile): Promise<FileResult> {
  return readAndCheck(file).catch((error) => unchecked(faultOf(error)));
}
