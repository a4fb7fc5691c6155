import { devNull } from "node:os";
import { withoutCredentials } from "./credentials.js";
import { type Environment, findOnPath } from "./environment.js";
import { UserError } from "./errors.js";
import { witnessOther } from "./witness.js";

export interface GitOptions {
  cwd: string;
  env: Environment;
  /** Each `key=value` holds for this command, and is written nowhere. */
  settings?: string[];
  /** Blotted out of whatever git or a server says. */
  secrets?: string[];
  /** Lets git ask for a password on the terminal. */
  interactive?: boolean;
  /** Gets each line of git's progress. */
  onProgress?: (message: string) => void;
  /** Set after the inherited variables that point at a repository are dropped. */
  variables?: Environment;
  input?: Uint8Array;
}

export interface GitResult<Output = string> {
  ok: boolean;
  stdout: Output;
  /** git's own explanation, without its progress lines. */
  reason: string;
}

// The user's own settings stay in force, for their credentials, except those that would run a package's
// files (a relative core.hooksPath does) or leave a process behind.
const FIXED_SETTINGS = [
  `core.hooksPath=${devNull}`,
  "core.fsmonitor=false",
  "protocol.ext.allow=never",
  "submodule.recurse=false",
  "gc.auto=0",
  "maintenance.auto=false",
];

// Inside a git hook these point at the user's repository, and would turn every command on it.
const REPOSITORY_VARIABLES = new Set([
  "GIT_ALTERNATE_OBJECT_DIRECTORIES",
  "GIT_ATTR_SOURCE",
  "GIT_COMMON_DIR",
  "GIT_CONFIG",
  "GIT_DIR",
  "GIT_GRAFT_FILE",
  "GIT_IMPLICIT_WORK_TREE",
  "GIT_INDEX_FILE",
  "GIT_NAMESPACE",
  "GIT_OBJECT_DIRECTORY",
  "GIT_PREFIX",
  "GIT_QUARANTINE_PATH",
  "GIT_SHALLOW_FILE",
  "GIT_WORK_TREE",
]);

const PROGRESS_LINE = /^(remote: )?[^:]+: +\d+(% \(|, )/;
const LONGEST_PROGRESS_LINE = 200;
const CHATTER = /^Cloning into|^remote: Total /;

/** Runs git and reports how it went. Throws only when git cannot be started. */
function runGit(args: string[], options: GitOptions): Promise<GitResult<Buffer>> {
  witnessOther();
  const program = findOnPath("git", options.env);
  if (!program)
    throw new UserError("GIT_MISSING", "git is not on PATH", { hint: "Install git: packages and evidence need it." });
  const env = Object.fromEntries(Object.entries(options.env).filter(([name]) => !REPOSITORY_VARIABLES.has(name)));
  if (!options.interactive) env.GIT_TERMINAL_PROMPT = "0";
  const settings = [...FIXED_SETTINGS, ...(options.settings ?? [])].flatMap((setting) => ["-c", setting]);
  const shown = (text: string): string =>
    (options.secrets ?? []).reduce((rest, secret) => rest.replaceAll(secret, "***"), withoutCredentials(text));

  return new Promise((resolve, reject) => {
    // Loaded on first use: it is slow to load, and most runs need no git.
    const child = process.getBuiltinModule("node:child_process").spawn(program, [...settings, ...args], {
      cwd: options.cwd,
      env: { ...env, ...options.variables },
    });
    const stdout: Buffer[] = [];
    let stderr = "";
    // A git that stops reading has failed, and says why itself.
    child.stdin.on("error", () => undefined).end(options.input);
    child.stdout.on("data", (bytes: Buffer) => stdout.push(bytes));
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      stderr += text;
      // Only whole lines, since half a secret would not be recognised.
      const whole = stderr
        .slice(-text.length - LONGEST_PROGRESS_LINE)
        .split(/[\r\n]+/)
        .slice(1, -1);
      const latest = whole.findLast((line) => PROGRESS_LINE.test(line));
      if (latest) options.onProgress?.(shown(latest.trim()));
    });
    child.on("error", reject).on("close", (status) => {
      const lines = stderr
        .split(/[\r\n]+/)
        .filter((line) => line.trim() && !PROGRESS_LINE.test(line) && !CHATTER.test(line));
      resolve({ ok: status === 0, stdout: Buffer.concat(stdout), reason: shown(lines.join(" ")) });
    });
  });
}

export async function tryGit(args: string[], options: GitOptions): Promise<GitResult> {
  const result = await runGit(args, options);
  return { ...result, stdout: result.stdout.toString().trim() };
}

/** The output as git wrote it: a file's name need not be UTF-8, and may end in a space. */
export async function gitBytes(args: string[], options: GitOptions): Promise<Buffer> {
  const { ok, stdout, reason } = await runGit(args, options);
  if (!ok) throw new UserError("GIT_FAILED", `git ${args[0]} failed: ${reason}`, { path: options.cwd });
  return stdout;
}

export async function git(args: string[], options: GitOptions): Promise<string> {
  return (await gitBytes(args, options)).toString().trim();
}
