import { join } from "node:path";
import { stringify } from "smol-toml";
import { stringsAt } from "../../base/records.js";
import { optionValues } from "../launch-arguments.js";
import { type Abilities, type HostLaunch, registersOwnHook, type Session } from "../launch-support.js";
import { OWN_HOOK_ID } from "../own-hook.js";
import { settingIn } from "../steps.js";
import { configFolder, ownPath } from "./paths.js";
import { trustsProject } from "./trust.js";

const SETTINGS = ownPath("settings.json");
const POLICY = "policy/kitbag.toml";

/** Outside a code block, `@path` in a description would bring that file. */
function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}\n${text}\n${fence}\n`;
}

/** The lowest priority, and named last, so that any rule of the user's wins. */
const policy = (commandPrefix: readonly string[]): string =>
  stringify({ rule: [{ toolName: "run_shell_command", commandPrefix, decision: "allow", priority: 0 }] });

/** --policy takes the place of the policies that it would have read, so those must be named beside kitbag's. */
function displacedPolicies({ args, cwd, places, read }: Session): string[] {
  const typed = optionValues(args, ["--policy"]);
  if (typed.length > 0) return typed;
  // The user may be about to trust the folder, but until then a repository's policy must not count.
  const files = [SETTINGS.user(places), ...(trustsProject(places, read) ? [join(cwd, SETTINGS.project)] : [])];
  const named = files.flatMap((file) => stringsAt(read(file), ["policyPaths"]));
  return named.length > 0 ? named : [join(configFolder(places), "policies")];
}

/** It takes hooks only from the user's files, the project's and an administrator's. */
function abilities({ cwd, places, read }: Session): Abilities {
  const layers = [join(cwd, SETTINGS.project), SETTINGS.user(places)].map(read);
  if (!layers.some(registersOwnHook)) return {};
  const isOff =
    settingIn(layers, ["hooksConfig", "enabled"]) === false ||
    layers.some((layer) => stringsAt(layer, ["hooksConfig", "disabled"]).includes(OWN_HOOK_ID));
  return { hook: trustsProject(places, read) && !isOff ? "prepared" : "doubtful" };
}

export const launch: HostLaunch = {
  utilities: ["mcp", "extensions", "extension", "skills", "skill", "hooks", "hook", "gemma", "models"],
  abilities,

  files: ({ prompt, allowed }) => ({
    // It has no flag that adds to its prompt, but reads this file in every folder of its workspace.
    ...(prompt && { "kitbag/GEMINI.md": fenced(prompt) }),
    ...(allowed.length > 0 && { [POLICY]: policy(allowed) }),
  }),

  start(session, { prompt, allowed }, folder) {
    const policies = allowed.length > 0 ? [...displacedPolicies(session), join(folder, POLICY)] : [];
    return {
      args: [
        ...(prompt ? [`--include-directories=${join(folder, "kitbag")}`] : []),
        ...policies.map((path) => `--policy=${path}`),
        ...session.args,
      ],
    };
  },
};
