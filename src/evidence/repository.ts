import { delimiter, dirname, join, resolve } from "node:path";
import type { Environment } from "../base/environment.js";
import { UserError } from "../base/errors.js";
import { lstatIfExists } from "../base/files.js";
import { type GitOptions, git, gitBytes, tryGit } from "../base/git.js";
import { withScratch } from "../base/scratch.js";
import type { Place } from "./folders.js";
import { joinRecords, type RawPath } from "./raw-path.js";

/** The worktree's own repository, a submodule, or another that lies within it. */
export interface Repository {
  /** For commands that only read and never look at a file's content: the others run the repository's filters. */
  options: GitOptions;
  /** Empty, or its folder with a closing slash. */
  prefix: RawPath;
  /** The name of its hash function. */
  format: string;
  indexFile: string;
  objectsFolder: string;
  attributesFile: string;
  mayBeSparse: boolean;
}

const OWN_FILES = ["index", "objects", "info/attributes", "info/sparse-checkout"].flatMap((name) => [
  "--git-path",
  name,
]);

function readingOptions(folder: string, env: Environment): GitOptions {
  const variables = {
    // Neither core.worktree nor a damaged .git may turn git to another folder.
    GIT_WORK_TREE: folder,
    GIT_CEILING_DIRECTORIES: dirname(folder),
    // A partial clone would fetch what it lacks, into .git and through the programs that it names.
    GIT_NO_LAZY_FETCH: "1",
    GIT_ALLOW_PROTOCOL: "",
  };
  return { cwd: folder, env, variables };
}

export async function openRepository(folder: string, prefix: RawPath, env: Environment): Promise<Repository> {
  const options = readingOptions(folder, env);
  const answer = await git(["rev-parse", "--show-object-format", ...OWN_FILES], options);
  const [format = "", index = "", objects = "", attributes = "", sparse = ""] = answer.split("\n");
  return {
    options,
    prefix,
    format,
    indexFile: resolve(folder, index),
    objectsFolder: resolve(folder, objects),
    attributesFile: resolve(folder, attributes),
    mayBeSparse: lstatIfExists(resolve(folder, sparse)) !== undefined,
  };
}

export function isInGit({ project }: Place): boolean {
  return lstatIfExists(join(project.repositoryRoot, ".git")) !== undefined;
}

export function requireGit(place: Place): void {
  if (isInGit(place)) return;
  throw new UserError("NOT_A_REPOSITORY", "This folder is in no git repository, so kitbag cannot tell what changed", {
    path: place.project.repositoryRoot,
    hint: "Run `git init` in the project's root, and list its build output in .gitignore.",
  });
}

export async function openWorktree(place: Place): Promise<Repository> {
  requireGit(place);
  return openRepository(place.project.repositoryRoot, "", place.env);
}

/** The variable that lets git read these repositories' objects. */
export function borrowing(repositories: readonly Repository[]): Environment {
  const quoted = repositories.map(({ objectsFolder }) => `"${objectsFolder.replace(/["\\]/g, "\\$&")}"`);
  return { GIT_ALTERNATE_OBJECT_DIRECTORIES: quoted.join(delimiter) };
}

/** For a command that reads the index. To read a sparse one git stores its trees, so those are sent elsewhere. */
export function askIndex(repository: Repository, args: string[], input?: Uint8Array): Promise<Buffer> {
  const options = { ...repository.options, input };
  if (!repository.mayBeSparse) return gitBytes(args, options);
  return withScratch(options.env, "tree", (folder) => {
    const variables = { ...options.variables, ...borrowing([repository]), GIT_OBJECT_DIRECTORY: folder };
    return gitBytes(args, { ...options, variables });
  });
}

/** The settings that decide how files are checked out, each as `key=value` with the key in lower case. */
export async function checkoutSettings({ options }: Repository): Promise<string[]> {
  const keys = "^core\\.(autocrlf|filemode|symlinks|attributesfile|sparsecheckout)$";
  const { stdout } = await tryGit(["config", "-z", "--type=bool-or-str", "--get-regexp", keys], options);
  return stdout.split("\0").flatMap((setting) => (setting ? [setting.replace("\n", "=")] : []));
}

/** The commit that `ref` names, if this repository has it. */
export async function findCommit({ options }: Repository, ref: string): Promise<string | undefined> {
  const { ok, stdout } = await tryGit(
    ["rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`],
    options,
  );
  return ok ? stdout : undefined;
}

/** The files' names within the repository, for a git command that reads with `-z`. */
export function namesIn({ prefix }: Repository, files: readonly { path: RawPath }[]): Buffer {
  return joinRecords(files.map(({ path }) => path.slice(prefix.length)));
}
