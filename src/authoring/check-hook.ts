import { posix } from "node:path";
import { type Diagnostic, errorDiagnostic, warning } from "../base/diagnostics.js";
import { didYouMean } from "../base/nearest.js";
import type { JsonFile } from "../catalog/json-file.js";
import { claudeEvent, claudeEvents } from "../hosts/hook-events.js";
import type { Hook } from "../portable/artifact.js";
import type { WantedFiles } from "../portable/files.js";
import { renderTemplate } from "../portable/template.js";
import { splitWords } from "./shell-words.js";

const USUAL_EVENTS = ["session_start", "user_prompt_submit", "pre_tool_call", "post_tool_call", "stop", "session_end"];
const HOSTLESS_EVENTS = ["pre_commit", "post_commit"];
const SCRIPT = /\.([cm]?[jt]s|py|rb|sh|bash)$/;

export function eventProblem(event: string): Diagnostic | undefined {
  if (claudeEvent(event)) return undefined;
  if (HOSTLESS_EVENTS.includes(event)) {
    const hint = 'Use pre_tool_call or post_tool_call with the matcher "Bash", and look for git commit in the command.';
    return warning("EVENT_UNSUPPORTED", `No host has the event ${event}, so the hook never runs`, { hint });
  }
  const hint = didYouMean(event, [...USUAL_EVENTS, ...claudeEvents()]) ?? `Use one such as ${USUAL_EVENTS.join(", ")}.`;
  return errorDiagnostic("EVENT_UNKNOWN", `There is no event "${event}"`, { hint });
}

export function matcherProblem(matcher = "*"): Diagnostic | undefined {
  try {
    if (matcher.trim() !== "*") new RegExp(matcher);
    return undefined;
  } catch {
    return errorDiagnostic("MATCHER_INVALID", `The matcher ${JSON.stringify(matcher)} is not a regular expression`, {
      hint: 'Write one such as "Edit|Write" or "mcp__db__.*".',
    });
  }
}

/** The paths in a command line that start at the hook's folder. What is no script may be meant as the project's. */
export function ownPaths(words: string[]): { path: string; isScript: boolean; position: number }[] {
  return words.flatMap((word, position) => {
    const written = /^(?:\.|\$\{?CLAUDE_PLUGIN_ROOT\}?)\/([^$*?`]+?)[;&|)]*$/.exec(word)?.[1];
    if (written === undefined) return [];
    const path = posix.normalize(written).replace(/\/$/, "");
    return [{ path, isScript: position === 0 || SCRIPT.test(path), position }];
  });
}

function fileProblems(words: string[], files: WantedFiles): { problem: Diagnostic; position: number }[] {
  const names = [...files.keys()];
  const named = ownPaths(words).flatMap(({ path, isScript, position }) => {
    if (position === 0 && files.get(path)?.executable === false && process.platform !== "win32") {
      const hint = `Run chmod +x on it, or start it through its interpreter, as in "sh ./${path}".`;
      return [{ position, problem: errorDiagnostic("HOOK_NOT_EXECUTABLE", `./${path} is not executable`, { hint }) }];
    }
    if (path === "." || names.some((name) => name === path || name.startsWith(`${path}/`))) return [];
    const hint =
      didYouMean(path, names) ?? "Add it there. For a file of the project, write $CLAUDE_PROJECT_DIR/ first.";
    const report = isScript ? errorDiagnostic : warning;
    return [{ position, problem: report("HOOK_FILE_MISSING", `./${path} is not in the hook's folder`, { hint }) }];
  });
  const bare = words.flatMap((word, position) => {
    if (word.includes("/") || !SCRIPT.test(word) || !files.has(word)) return [];
    const message = `${word} would be looked for in the project, not in the hook's folder`;
    return [{ position, problem: warning("HOOK_PATH_BARE", message, { hint: `Write ./${word}.` }) }];
  });
  return [...named, ...bare];
}

/** Why a hook that can be read would still not run as meant. `file` is its HOOK.json. */
export function hookProblems({ handlers, files }: Hook, file: JsonFile): Diagnostic[] {
  return handlers.flatMap(({ event, matcher, command, args }) => {
    const own = splitWords(command) ?? [];
    const words = [...own, ...args.map((arg) => renderTemplate(arg, ({ name }) => `\${${name}}`))];
    const placed = (problem: Diagnostic | undefined, ...keys: PropertyKey[]) =>
      problem ? [{ ...problem, ...file.at(...keys) }] : [];
    return [
      ...placed(eventProblem(event), "event"),
      ...placed(matcherProblem(matcher), "matcher"),
      ...fileProblems(words, files).flatMap(({ problem, position }) =>
        position < own.length ? placed(problem, "command") : placed(problem, "args", position - own.length),
      ),
    ];
  });
}
