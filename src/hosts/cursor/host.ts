import { join } from "node:path";
import type { Host } from "../host.js";
import { SHARED_SKILLS_FOLDER } from "../shared-skills.js";
import { TERMINAL_AGENT_CAPABILITIES } from "../terminal-agent.js";
import { configFolder, ownPath } from "./paths.js";
import { servers } from "./servers.js";

export const cursor: Host = {
  id: "cursor",
  name: "Cursor",
  program: "cursor-agent",
  configFolder,
  skills: {
    folder: SHARED_SKILLS_FOLDER,
    privateFolder: ownPath("skills"),
    airFolder: ".cursor/skills",
    alsoReads: {
      project: [".cursor/skills", ".claude/skills", ".codex/skills"],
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
