import { join } from "node:path";
import type { Host } from "../host.js";
import { SHARED_SKILLS_FOLDER } from "../shared-skills.js";
import { FULL_REACH } from "../skill-reach.js";
import { TERMINAL_AGENT_CAPABILITIES } from "../terminal-agent.js";
import { allowRules } from "./allow-rules.js";
import { hooks } from "./hooks.js";
import { configFolder, ownPath } from "./paths.js";
import { servers } from "./servers.js";
import { SHOW_DESCRIPTIONS, stepsLeft } from "./trust.js";

export const codex: Host = {
  id: "codex",
  name: "Codex",
  program: "codex",
  sessionVariable: "CODEX_THREAD_ID",
  configFolder,
  skills: {
    folder: SHARED_SKILLS_FOLDER,
    privateFolder: ownPath("skills"),
    airFolder: ".agents/skills",
    alsoReads: { project: [".codex/skills"], user: (places) => [join(configFolder(places), "skills")] },
    shipped: { ids: ["imagegen", "openai-docs", "skill-creator", "skill-installer"], wins: false },
    depth: 6,
    followsLinkedFile: false,
    onClash: "lists-both",
    canHide: true,
    hiddenBy: { file: "agents/openai.yaml", at: ["policy", "allow_implicit_invocation"], value: false },
    reach: FULL_REACH,
    listing: {
      overheadBytes: 26,
      names: 2,
      hasPath: false,
      longestDescription: 1024,
      limit: {
        size: 22_000,
        unit: "bytes",
        shipped: 1500,
        effect: "cuts descriptions short, and then leaves skills out",
      },
    },
    // The descriptions of the skills that it ships, which that setting turns on as well.
    extraBytes: 1536,
    settings: [SHOW_DESCRIPTIONS],
  },
  capabilities: TERMINAL_AGENT_CAPABILITIES,
  tools: { "web.search": "web_search" },
  mcp: servers,
  allowRules,
  hooks,
  stepsLeft,
};
