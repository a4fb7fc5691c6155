import { dirname, join } from "node:path";
import { type Diagnostic, hasErrors, warning } from "../base/diagnostics.js";
import { UserError } from "../base/errors.js";
import { lstatIfExists } from "../base/files.js";
import { portableRelative, realLocation } from "../base/paths.js";
import type { Project } from "../config/project.js";
import { fingerprintOf } from "../library/trust-rules.js";
import { readChecksFile } from "./checks-file.js";
import { discoverChecks } from "./discover/discover.js";
import type { Check } from "./types.js";

const FILES = [".kitbag/verify.toml", ".zirv/verify.toml"];

export const NO_CHECKS = {
  reason: "This project has no checks that kitbag can find",
  hint: "Name them in .kitbag/verify.toml; `kitbag verify --help` has an example.",
};

/** A project's checks. */
export interface CheckSet {
  /** The file that names them. Absent if they were discovered. */
  path?: string;
  /** Where they run, and what their `paths` start from. */
  folder: string;
  checks: Check[];
  diagnostics: Diagnostic[];
}

function writtenIn(folder: string): CheckSet | undefined {
  const [path, shadowed] = FILES.map((file) => join(folder, file)).filter((file) => lstatIfExists(file));
  if (!path) return undefined;
  if (realLocation(path) !== path) {
    const link = lstatIfExists(path)?.isSymbolicLink() ? path : dirname(path);
    const hint = "Replace the link with a real file or folder.";
    throw new UserError("CHECKS_INVALID", "Checks are not read through a link", { path: link, hint });
  }
  const { checks, diagnostics } = readChecksFile(path);
  if (shadowed) {
    const hint = "Keep one of the two.";
    diagnostics.push(warning("CHECKS_SHADOWED", `It is not read, since ${FILES[0]} exists`, { path: shadowed, hint }));
  }
  return { path, folder, checks, diagnostics };
}

/** The working directory has no say within a project, so that a gate means the same from any of its folders. */
export function readCheckSet({ root, repositoryRoot }: Project): CheckSet {
  const folders = [...new Set([root, repositoryRoot])];
  for (const folder of folders) {
    const written = writtenIn(folder);
    if (written) return written;
  }
  const diagnostics: Diagnostic[] = [];
  for (const folder of folders) {
    const checks = discoverChecks(folder, repositoryRoot, diagnostics);
    if (hasErrors(diagnostics)) break;
    if (checks.length > 0) return { folder, checks, diagnostics };
  }
  return { folder: root, checks: [], diagnostics };
}

/** Ties evidence to the checks. The tree's fingerprint does not, where git ignores the file that names them. */
export function hashOfChecks({ folder, checks }: CheckSet, { repositoryRoot }: Project): string {
  return fingerprintOf([portableRelative(repositoryRoot, folder), checks]);
}
