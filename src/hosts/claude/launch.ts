import { join } from "node:path";
import { groupBy } from "../../base/records.js";
import { RUNNER } from "../hook-command.js";
import { editOption, hasFlag, optionValues } from "../launch-arguments.js";
import { type Attachment, type HostLaunch, hookFiles, type LaunchFiles } from "../launch-support.js";
import { hooks } from "./hooks.js";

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

function pluginHooks(hook: NonNullable<Attachment["hook"]>): LaunchFiles {
  const events = [...groupBy(hook.registrations, ({ event }) => event)].map(([event, registrations]) => [
    event,
    registrations.map(({ matcher, item }) => ({
      matcher,
      hooks: [{ ...item, command: item.command.replace(/"[^"]*\/hooks\//, `"\${CLAUDE_PLUGIN_ROOT}/hooks/`) }],
    })),
  ]);
  return {
    "plugin/hooks/hooks.json": JSON.stringify({ hooks: Object.fromEntries(events) }, null, 2),
    [`plugin/hooks/${RUNNER}`]: hooks.program.text("project"),
    ...hookFiles(hook, "plugin/hooks"),
  };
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

  abilities({ args }) {
    // In these modes its model is shown nothing of a plugin.
    if (hasFlag(args, "--bare", "--safe-mode")) return {};
    const tools = optionValues(args, ["--tools"]);
    const offers = (tool: string): boolean => tools.length === 0 || tools.join().match(`${tool}|default`) !== null;
    return {
      hooks: true,
      stubs: offers("Skill") && !hasFlag(args, "--disable-slash-commands"),
      worker: offers("Agent") ? "kitbag:worker" : undefined,
    };
  },

  files: ({ hook, stubs, worker }) => ({
    "plugin/.claude-plugin/plugin.json": JSON.stringify({ name: "kitbag", description: "The kitbag library." }),
    ...Object.fromEntries([...stubs].map(([name, text]) => [`plugin/skills/${name}/SKILL.md`, text])),
    ...(worker && { "plugin/agents/worker.md": WORKER }),
    ...(hook && pluginHooks(hook)),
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
