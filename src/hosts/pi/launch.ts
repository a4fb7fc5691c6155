import { join } from "node:path";
import { type HostLaunch, hookFiles } from "../launch-support.js";
import { hooks } from "./hooks.js";

const HOOKS = "extensions/kitbag.js";
const PROMPT = "extensions/kitbag-prompt.js";

/** --append-system-prompt would take the place of the user's APPEND_SYSTEM.md. */
const promptExtension = (prompt: string): string => `export default (pi) =>
  pi.on("before_agent_start", ({ systemPrompt }) => ({ systemPrompt: systemPrompt + ${JSON.stringify(`\n\n${prompt}`)} }));
`;

export const launch: HostLaunch = {
  utilities: ["install", "remove", "uninstall", "update", "list", "config", "auth", "mcp"],
  abilities: () => ({ hook: "attached" }),

  files: ({ prompt, hook }) => ({
    ...(prompt && { [PROMPT]: promptExtension(prompt) }),
    ...(hook && { [HOOKS]: hooks.program.text("project"), ...hookFiles(hook, "kitbag-hooks") }),
  }),

  start({ args }, { prompt, hook }, folder) {
    const extensions = [...(prompt ? [PROMPT] : []), ...(hook ? [HOOKS] : [])];
    return { args: [...extensions.flatMap((file) => ["--extension", join(folder, file)]), ...args] };
  },
};
