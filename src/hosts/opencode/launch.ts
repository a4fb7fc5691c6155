import { dirname, join, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { UserError } from "../../base/errors.js";
import { parseJsonc } from "../../base/jsonc.js";
import { isRecord } from "../../base/records.js";
import { hasFlag } from "../launch-arguments.js";
import { type HostLaunch, hookFiles } from "../launch-support.js";
import { hooks } from "./hooks.js";

const VARIABLE = "OPENCODE_CONFIG_CONTENT";
const PROMPT = "kitbag.md";
const HOOKS = "plugins/kitbag.js";
const RULES = "plugins/kitbag-rules.js";

/**
 * Rules in the variable would replace a plain `"bash": "ask"`, and lift a `"deny"`. A plugin sees the merged settings,
 * and answers only the question that they would ask of every command. The last rule that matches holds.
 */
function rulesPlugin(allowed: readonly string[]): string {
  const rules = Object.fromEntries(allowed.map((command) => [`${command} *`, "allow"]));
  return `const spelledOut = (rules) => (typeof rules === "string" ? { "*": rules } : { ...rules });

export const KitbagRules = async () => ({
  async config(config) {
    const permission = spelledOut(config.permission);
    const bash = spelledOut(permission.bash);
    if ((bash["*"] ?? permission["*"]) !== "ask") return;
    config.permission = { ...permission, bash: { "*": "ask", ...${JSON.stringify(rules)}, ...bash } };
  },
});
`;
}

function ownSettings(text = ""): Record<string, unknown> {
  const settings = parseJsonc(text, VARIABLE) ?? {};
  if (isRecord(settings)) return settings;
  throw new UserError("SETTINGS_INVALID", `${VARIABLE} is not a JSON object`, { hint: "Correct it, or unset it." });
}

export const launch: HostLaunch = {
  utilities: [],
  abilities: ({ args, places }) => ({
    hook: hasFlag(args, "--pure") || /^(1|true)$/i.test(places.env.OPENCODE_PURE ?? "") ? undefined : "attached",
  }),

  files: ({ prompt, hook, allowed }) => ({
    ...(prompt && { [PROMPT]: prompt }),
    ...(allowed.length > 0 && { [RULES]: rulesPlugin(allowed) }),
    ...(hook && { [HOOKS]: hooks.program.text("project"), ...hookFiles(hook, "hooks") }),
  }),

  start({ args, places }, { prompt, hook, allowed }, folder) {
    const own = ownSettings(places.env[VARIABLE]);
    // A session started from another inherits that one's entries.
    const launches = [dirname(folder) + sep, pathToFileURL(dirname(folder) + sep).href];
    const kept = (key: string): unknown[] =>
      [own[key] ?? []].flat().filter((entry) => !launches.some((start) => String(entry).startsWith(start)));
    const plugins = [...(allowed.length > 0 ? [RULES] : []), ...(hook ? [HOOKS] : [])];
    const settings = {
      ...own,
      instructions: [...kept("instructions"), ...(prompt ? [join(folder, PROMPT)] : [])],
      plugin: [...kept("plugin"), ...plugins.map((file) => pathToFileURL(join(folder, file)).href)],
    };
    return { args: [...args], env: { [VARIABLE]: JSON.stringify(settings) } };
  },
};
