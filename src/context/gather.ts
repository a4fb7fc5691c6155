import { realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { asWarning, type Diagnostic, warning } from "../base/diagnostics.js";
import { toDiagnostic } from "../base/errors.js";
import { lstatIfExists } from "../base/files.js";
import { ancestors, isInside } from "../base/paths.js";
import { printableLine } from "../base/text.js";
import {
  type InstructionFile,
  instructionStamp,
  MOST_IMPORTS,
  readInstructionFile,
  withImports,
} from "./instruction-file.js";
import type { ContextSession } from "./session.js";

export interface GatheredFile extends InstructionFile {
  /** The folder whose work it governs. Absent for the user's own instructions. */
  directory?: string;
  trusted: boolean;
}

interface Gathering {
  files: GatheredFile[];
  /** Of each file that was looked at, read or not, from before the look. */
  stamps: Map<string, string>;
  diagnostics: Diagnostic[];
}

/** Trusting a repository is not trusting its dependencies, or a clone inside it. */
function isForeign(directory: string, root: string): boolean {
  return ancestors(directory, root)
    .slice(0, -1)
    .some((folder) => basename(folder) === "node_modules" || lstatIfExists(join(folder, ".git")));
}

/** Reads these instruction files and their imports. `globalFile` is the operator's; the rest are the repository's. */
export function gather(session: ContextSession, paths: string[], globalFile: string): Gathering {
  const { repositoryRoot, home } = session;
  const gathering: Gathering = { files: [], stamps: new Map(), diagnostics: [] };

  function open(path: string, trusted: boolean): InstructionFile | undefined {
    if (gathering.stamps.has(path)) return undefined;
    gathering.stamps.set(path, instructionStamp(path) ?? "");
    try {
      const real = realpathSync.native(path);
      if (trusted || (isInside(repositoryRoot, real) && /\.md$/i.test(real))) return readInstructionFile(path);
      const message =
        "An untrusted file leads to this, which is no Markdown file of the repository, so it was not read";
      gathering.diagnostics.push(warning("CONTEXT_HELD_BACK", message, { path, hint: "See `kitbag trust`." }));
    } catch (error) {
      gathering.diagnostics.push(asWarning(toDiagnostic(error, path)));
    }
    return undefined;
  }

  let repositoryTrusted: boolean | undefined;
  for (const path of paths) {
    const directory = path === globalFile ? undefined : dirname(path);
    if (directory) repositoryTrusted ??= session.isTrusted();
    const trusted = !directory || (repositoryTrusted === true && !isForeign(directory, repositoryRoot));
    const tooMany = warning("LIMIT_EXCEEDED", `Only the first ${MOST_IMPORTS} of its imports were read`, {
      path,
      hint: "Join some of them.",
    });
    const files = withImports(
      path,
      home,
      (next) => open(next, trusted),
      () => gathering.diagnostics.push(tooMany),
    );
    gathering.files.push(...files.map((file) => ({ ...file, directory, trusted })));
  }
  // The repository chose these names, and a hook hands them to the host's terminal.
  const diagnostics = gathering.diagnostics.map(({ path = "", message, ...rest }) => ({
    ...rest,
    path: printableLine(path),
    message: printableLine(message),
  }));
  return { ...gathering, diagnostics };
}
