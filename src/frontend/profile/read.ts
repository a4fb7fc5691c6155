import { join } from "node:path";
import { type Diagnostic, warning } from "../../base/diagnostics.js";
import { UserError } from "../../base/errors.js";
import { decodeText } from "../../base/files.js";
import { looksMinified } from "../check/skip.js";
import type { ParseFailure } from "../model.js";
import { parseFile } from "../parse/parse-file.js";
import { SyntaxFault } from "../parse/source.js";
import { readManifest } from "./libraries.js";
import { type Findings, noObservations, type Observations, observeFile, summarise } from "./observe.js";
import type { Source } from "./sources.js";

async function observe(seen: Observations, { path, kind, bytes }: Source): Promise<Partial<ParseFailure> | undefined> {
  try {
    const text = decodeText(bytes, path).replace(/^\uFEFF/, "");
    if (kind === "manifest") readManifest(path, text, seen.declared);
    else if (kind === "theme") {
      const { themeDefinitions } = await import("./theme-file.js");
      for (const definition of themeDefinitions(path, text)) seen.definitions.push(definition);
    } else if (!looksMinified(path, text)) {
      const { file, failure } = await parseFile(path, text);
      if (failure) return failure;
      observeFile(seen, file, text);
      return file.unread[0];
    }
    return undefined;
  } catch (error) {
    if (error instanceof SyntaxFault) return error.failure;
    if (error instanceof UserError) return { line: error.line, cause: error.message };
    // The parsers of scripts and values recurse.
    if (error instanceof RangeError) return { cause: "it is nested too deeply" };
    throw error;
  }
}

/** Each diagnostic is of one file that could not be read in full. */
export async function readDesign(root: string, sources: Source[]): Promise<Findings & { diagnostics: Diagnostic[] }> {
  const seen = noObservations();
  const diagnostics: Diagnostic[] = [];
  for (const source of sources) {
    const failure = await observe(seen, source);
    if (!failure) continue;
    const details = { path: join(root, source.path), line: failure.line };
    diagnostics.push(warning("PROFILE_FILE_UNREAD", `The profile leaves this file out (${failure.cause})`, details));
  }
  return { ...summarise(seen), diagnostics };
}
