import type { Support } from "./host.js";

/** What an agent with a shell, file tools and subagents can do. Also assumed when no host is named. */
export const TERMINAL_AGENT_CAPABILITIES: Readonly<Record<string, Support>> = {
  "shell.exec": "operator-controlled",
  "repo.read": "operator-controlled",
  "repo.write": "operator-controlled",
  "git.worktree": "degraded",
  "agent.spawn": "supported",
  "test.run": "supported",
  "artifact.render": "supported",
  "browser.open": "degraded",
  "network.access": "operator-controlled",
};
