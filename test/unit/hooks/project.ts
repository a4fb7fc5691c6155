import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { hook, RECORDER, recorded, writeHooks } from "../../support/hooks.js";
import { tempTree } from "../../support/tree.js";

export const AWKWARD = `it's a "$HOME" \`project\` 100%`;

/** A body that prints this reply. */
export const replying = (reply) => `console.log(${JSON.stringify(JSON.stringify(reply))});`;
export const specific = (fields) => ({ hookSpecificOutput: fields });

/** A project with these hooks delivered to one host, in a folder whose name tests every shell's quoting. */
export function projectWith(hostId, hooks, { scope, env: moreEnv = () => ({}) } = {}) {
  const root = tempTree({ "home/": "", [`${AWKWARD}/sub/`]: "" });
  const [home, project, log] = ["home", AWKWARD, "log"].map((name) => join(root, name));
  const env = { HOME: home, PATH: process.env.PATH, HOOK_LOG: log, ...moreEnv(root) };
  const registrations = writeHooks(hostId, [hooks].flat(), { project, home, env, scope });

  async function start(program, args, { input = "", cwd = project, env: own, started } = {}) {
    const child = spawn(program, args, { cwd, env: { ...env, ...own } });
    child.stdin.on("error", () => undefined).end(input);
    started?.(child);
    const [stdout, stderr, [status]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "close"),
    ]);
    return { status, stdout, stderr, reply: /^[{[]/.test(stdout) ? JSON.parse(stdout) : undefined };
  }

  /** Runs a command that is registered for the event, as the host would. */
  function fire(event, payload = {}, { position = 0, cwd = project, ...options } = {}) {
    const { command } = registrations.filter((registration) => registration.event === event)[position].item;
    const named = { claude: { CLAUDE_PROJECT_DIR: project }, gemini: { GEMINI_PROJECT_DIR: project } }[hostId];
    const input = JSON.stringify({ hook_event_name: event, session_id: "s1", cwd, ...payload });
    return start("/bin/sh", ["-c", command], { input, cwd, ...options, env: { ...named, ...options.env } });
  }

  return { root, home, project, start, fire, seen: () => recorded(log) };
}

/** A project with one hook, whose body records its payload in `seen` and then runs `code`. */
export const projectRunning = (hostId, handler, code = "", options = {}) =>
  projectWith(hostId, hook("h", { "body.mjs": RECORDER + code }, { command: "node ./body.mjs", ...handler }), options);

export const bash = (command = "ls") => ({ tool_name: "Bash", tool_input: { command } });
