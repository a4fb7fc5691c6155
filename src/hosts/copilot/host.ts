import { join } from "node:path";
import type { Host } from "../host.js";
import { SHARED_SKILLS_FOLDER } from "../shared-skills.js";
import { TERMINAL_AGENT_CAPABILITIES } from "../terminal-agent.js";
import { configFolder } from "./paths.js";
import { servers } from "./servers.js";

export const copilot: Host = {
  id: "copilot",
  name: "Copilot CLI",
  program: "copilot",
  configFolder,
  skills: {
    folder: SHARED_SKILLS_FOLDER,
    alsoReads: {
      project: [".github/skills", ".claude/skills"],
      user: (places) => [join(configFolder(places), "skills")],
    },
    shipped: { ids: [], wins: false },
    depth: 1,
    followsLinkedFile: true,
    onClash: "project-wins",
    canHide: true,
    settings: [],
  },
  capabilities: TERMINAL_AGENT_CAPABILITIES,
  tools: {},
  mcp: servers,
  stepsLeft: () => [],
};
