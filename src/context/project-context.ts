import { resolve } from "node:path";
import { type Diagnostic, warning } from "../base/diagnostics.js";
import { openWorkspace, type WorkspaceOptions } from "../config/workspace.js";
import { CONTEXT_RULES } from "../hosts/context-table.js";
import { hostsNamed } from "../hosts/hosts.js";
import { TRUST_HINT, trustJudge } from "../library/trust.js";
import { unreadableFilesIn } from "./instruction-file.js";
import type { ContextSession } from "./session.js";
import { directoriesTo, stepContext } from "./step.js";

export interface ProjectContextOptions extends WorkspaceOptions {
  /** Files or folders, from `cwd`. The directories down to each are added. */
  paths?: readonly string[];
  /** Leaves out what this host reads by itself, at its start or on reading those paths. */
  host?: string;
}

export interface ContextFile {
  path: string;
  /** The folder whose work it governs. Absent for the user's own instructions. */
  directory?: string;
  trusted: boolean;
  /** For a file too long to give whole: the first line that is missing. */
  cutAt?: number;
}

export interface ProjectContext {
  /** The most general first. */
  files: ContextFile[];
  /** The paths that were left out because the host has their text. */
  readByHost: string[];
  /** All of it as a model should get it, with untrusted parts marked. */
  text: string;
  diagnostics: Diagnostic[];
}

function notesOn({ path, trusted, cutAt }: ContextFile): Diagnostic[] {
  const notes: Diagnostic[] = [];
  if (!trusted)
    notes.push(warning("CONTEXT_UNTRUSTED", "The file is marked as untrusted data", { path, hint: TRUST_HINT }));
  if (cutAt)
    notes.push(
      warning("CONTEXT_CUT", "The file is cut here for length", { path, line: cutAt, hint: "Make it shorter." }),
    );
  return notes;
}

/** What `kitbag context --json` prints: the instruction files that apply in `cwd`. */
export async function projectContext({
  paths = [],
  host,
  ...options
}: ProjectContextOptions = {}): Promise<ProjectContext> {
  const unmeasured = hostsNamed(host === undefined ? [] : [host]).filter(({ id }) => !CONTEXT_RULES[id]);
  const workspace = openWorkspace(options);
  const { cwd, env, folders, project } = workspace;
  const session: ContextSession = {
    host,
    cwd,
    env,
    home: folders.home,
    repositoryRoot: project.repositoryRoot,
    isTrusted: () => trustJudge(workspace).trusted,
  };
  const step = stepContext(session, undefined, { paths, roomBytes: Number.POSITIVE_INFINITY });
  const files = step.sections.flatMap(({ notice: { path, file }, cutAt }) =>
    file ? [{ path, directory: file.directory, trusted: file.trusted, cutAt }] : [],
  );
  const outside = paths.filter((path) => directoriesTo(path, session).length === 0);

  const directories = new Set([cwd, ...paths].flatMap((path) => directoriesTo(path, session)));
  return {
    files,
    readByHost: Object.keys(step.given.files).filter((path) => step.given.files[path]?.copy?.from === "host"),
    text: step.text,
    diagnostics: [
      ...workspace.diagnostics,
      ...unmeasured.map(({ name }) =>
        warning("CONTEXT_HOST_UNMEASURED", `What ${name} reads by itself is not known, so nothing is left out`),
      ),
      ...outside.map((path) =>
        warning("CONTEXT_PATH_OUTSIDE", "This is not in the repository, so it adds nothing", {
          path: resolve(cwd, path),
          hint: "Run the command in that folder.",
        }),
      ),
      ...[...directories]
        .flatMap(unreadableFilesIn)
        .map((path) => warning("NOT_A_FILE", "Not a regular file, so it was left out", { path })),
      ...step.diagnostics,
      ...files.flatMap(notesOn),
    ],
  };
}
