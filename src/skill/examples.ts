import { asWarning, type Diagnostic, warning } from "../base/diagnostics.js";
import { toDiagnostic } from "../base/errors.js";
import { decodeText } from "../base/files.js";
import { readFileSync } from "../base/read.js";
import { fileOfResource, type SkillEntry } from "./entry.js";
import { EXAMPLES_FILE } from "./manifest.js";

const MOST_BYTES = 64 * 1024;
const COMMENT = /^\uFEFF?[ \t]*#(?!\d).*/gm;

export const withoutComments = (examples: string): string => examples.replace(COMMENT, "");

/** The requests that a bundle says it is for, as one text. A fault in them costs the skill nothing else. */
export function readExamples(entry: SkillEntry): { examples?: string; diagnostics: Diagnostic[] } {
  const file = entry.files.find(({ path }) => path === EXAMPLES_FILE);
  if (!file) return { diagnostics: [] };
  const path = fileOfResource(entry, EXAMPLES_FILE);
  if (file.stats.size > MOST_BYTES) {
    const details = { path, hint: "Keep the requests that differ most; a hundred is plenty." };
    return { diagnostics: [warning("EXAMPLES_TOO_LARGE", "The file is over 64 KiB, so matching ignores it", details)] };
  }
  try {
    return { examples: withoutComments(decodeText(readFileSync(path), path)), diagnostics: [] };
  } catch (error) {
    return { diagnostics: [asWarning(toDiagnostic(error, path))] };
  }
}
