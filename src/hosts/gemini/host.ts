import { join } from "node:path";
import type { Host } from "../host.js";
import { SHARED_SKILLS_FOLDER } from "../shared-skills.js";
import { TERMINAL_AGENT_CAPABILITIES } from "../terminal-agent.js";
import { hooks } from "./hooks.js";
import { configFolder } from "./paths.js";
import { servers } from "./servers.js";

export const gemini: Host = {
  id: "gemini",
  name: "Gemini CLI",
  program: "gemini",
  configFolder,
  skills: {
    folder: SHARED_SKILLS_FOLDER,
    alsoReads: { project: [".gemini/skills"], user: (places) => [join(configFolder(places), "skills")] },
    shipped: { ids: [], wins: false },
    depth: 1,
    followsLinkedFile: true,
    onClash: "project-wins",
    canHide: false,
    settings: [],
  },
  capabilities: TERMINAL_AGENT_CAPABILITIES,
  tools: {},
  mcp: servers,
  hooks,
  stepsLeft: () => [],
};
