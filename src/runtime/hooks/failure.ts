import { readFileSync, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import type { Launch, Outcome } from "./process.js";

/** How `sh` and `bash` report what ends a script, after its name. */
const SHELL_ERROR =
  /^(.+?): (?:-c: )?(?:line )?\d+: (?:syntax error|unexpected EOF|bad substitution|cannot open|can't open|\.: |set: |\w+: parameter not set)/i;
/** Python with no script or with wrong arguments, uv with no script, and a Go program that crashed. */
const OTHER_ERROR =
  /^\S*python[\d.]*(?:\.exe)?: can't open file |^usage: .*\n[\s\S]*: error: |^error: Failed to spawn: |^panic: [\s\S]*\ngoroutine \d/;

/** Exit code 2 denies, but interpreters also use it when they cannot run a script. */
function isAccident({ stderr }: Outcome, { command, args, env, stdin }: Launch): boolean {
  const [firstLine = ""] = stderr.split("\n", 1);
  // A body that quotes what it denies must not be talked out of its denial.
  if (stdin.includes(JSON.stringify(firstLine).slice(1, -1))) return false;
  const script = SHELL_ERROR.exec(firstLine)?.[1];
  if (script === undefined) return OTHER_ERROR.test(stderr);
  // A linter's report on someone else's script reads the same.
  const isOwn = script.startsWith(`${env.CLAUDE_PLUGIN_ROOT}/`) || /^(\S*\/)?(ba|da)?sh$/.test(script);
  const programAndScript = [...command.split(/\s+/), ...args].slice(0, 2);
  return isOwn || programAndScript.some((word) => basename(word.replace(/["']/g, "")) === basename(script));
}

function hasWindowsShebang(file: string): boolean {
  try {
    return statSync(file).isFile() && /^#![^\n]*\r\n/.test(readFileSync(file, "latin1"));
  } catch {
    // The shell's words were no path.
    return false;
  }
}

/** With CRLF, the carriage return joins the interpreter's name, and the shell says only that something is not found. */
function lineEndingCause({ code, stderr }: Outcome, { cwd }: Launch): string | undefined {
  if (code !== 126 && code !== 127) return undefined;
  const script = /^\S*sh: (?:(?:line )?\d+: )?(.+?): (?:not found|cannot execute|.*bad interpreter)/.exec(stderr)?.[1];
  const isCause = script ? hasWindowsShebang(resolve(cwd, script)) : /^\S*env: .*(?:\\r|\r).*No such file/.test(stderr);
  return isCause ? "its script has Windows line endings (CRLF). Save it with LF, and run `kitbag prepare`." : undefined;
}

/** How the body failed, as a clause. Undefined when it answered, even with a denial. */
export function failureOf(outcome: Outcome, launch: Launch): string | undefined {
  const { code, stderr, failure } = outcome;
  if (!failure && (code === 0 || (code === 2 && !isAccident(outcome, launch)))) return undefined;
  const said = lineEndingCause(outcome, launch) ?? stderr.trim().slice(0, 2000);
  return `${failure ?? `failed with exit code ${code}`}${said && `: ${said}`}`;
}
