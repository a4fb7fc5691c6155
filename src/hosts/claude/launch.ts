import { join, resolve } from "node:path";
import { unlessBroken } from "../../base/errors.js";
import { parseJsonc } from "../../base/jsonc.js";
import { groupBy } from "../../base/records.js";
import type { HostHook } from "../hook-support.js";
import { editOption, hasFlag, optionValues } from "../launch-arguments.js";
import type { HostLaunch, Session } from "../launch-support.js";
import { settingIn } from "../steps.js";
import { ownPath } from "./paths.js";

const SETTINGS = ownPath("settings.json");
const APPEND = "--append-system-prompt";

/** They dispatch, schedule, publish or ask the person, all of which is for the agent that delegated. */
const NOT_FOR_WORKERS = [
  ...["Agent", "ListAgents", "Workflow", "ReportFindings", "Artifact", "AskUserQuestion"],
  ...["ScheduleWakeup", "CronCreate", "CronDelete", "CronList", "EnterWorktree", "ExitWorktree"],
];

const WORKER = `---
name: worker
description: Carries out one self-contained task (search, edit, run, test) and reports back. It cannot delegate.
disallowedTools: ${NOT_FOR_WORKERS.join(", ")}
---

You have been handed one task by another agent, which cannot answer questions while you work.

Do the whole task and nothing beside it. Read the code before you change it, follow its conventions, and run whatever
shows that the result works. Where the brief is silent, make the choice that is easiest to undo.

Your last message is all that the other agent sees. Say what you did or found, how you checked it, and what is left.
`;

function pluginHooks({ registrations }: HostHook): string {
  const events = [...groupBy(registrations, ({ event }) => event)].map(([event, ofEvent]) => [
    event,
    ofEvent.map(({ matcher, item }) => ({ matcher, hooks: [item] })),
  ]);
  return JSON.stringify({ hooks: Object.fromEntries(events) }, null, 2);
}

function turnsHooksOff({ args, cwd, places, read }: Session): boolean {
  const typed = optionValues(args, ["--settings"]).map((value) =>
    value.trim().startsWith("{") ? unlessBroken(() => parseJsonc(value, "--settings")) : read(resolve(cwd, value)),
  );
  const files = [join(cwd, ".claude/settings.local.json"), join(cwd, SETTINGS.project), SETTINGS.user(places)];
  return settingIn([typed.at(-1), ...files.map(read)], ["disableAllHooks"]) === true;
}

/** Of two such flags it takes the last alone. */
function withPrompt(args: readonly string[], prompt: string): string[] {
  if (!prompt) return [...args];
  if (optionValues(args, [APPEND]).length === 0) return [APPEND, prompt, ...args];
  return editOption(args, [APPEND], (own) => `${own}\n\n${prompt}`);
}

export const launch: HostLaunch = {
  utilities: [
    ...["accept-program", "agents", "attach", "auth", "auto-mode", "doctor", "gateway", "import", "install", "kill"],
    ...["logs", "mcp", "plugin", "plugins", "purge", "respawn", "rm", "setup-token", "stop", "update", "upgrade"],
  ],

  abilities(session) {
    const { args } = session;
    // In these modes its model is shown nothing of a plugin.
    if (hasFlag(args, "--bare", "--safe-mode")) return {};
    const tools = optionValues(args, ["--tools"]);
    const offers = (tool: string): boolean =>
      tools.length === 0 || tools.includes("default") || tools.join().includes(tool);
    return {
      hook: turnsHooksOff(session) ? undefined : "attached",
      stubs: offers("Skill") && !hasFlag(args, "--disable-slash-commands"),
      worker: offers("Agent") ? "kitbag:worker" : undefined,
    };
  },

  files: ({ hook, stubs, worker }) => ({
    "plugin/.claude-plugin/plugin.json": JSON.stringify({ name: "kitbag", description: "The kitbag library." }),
    ...Object.fromEntries([...stubs].map(([name, text]) => [`plugin/skills/${name}/SKILL.md`, text])),
    ...(worker && { "plugin/agents/worker.md": WORKER }),
    ...(hook && { "plugin/hooks/hooks.json": pluginHooks(hook) }),
  }),

  start: ({ args }, { prompt, allowed }, folder) => ({
    // Both flags add to the user's own, unlike --settings. With `=`, a list does not swallow the prompt.
    args: [
      ...allowed.map((command) => `--allowedTools=Bash(${command} *)`),
      `--plugin-dir=${join(folder, "plugin")}`,
      ...withPrompt(args, prompt),
    ],
  }),
};
