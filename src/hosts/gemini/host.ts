import { join } from "node:path";
import type { Host } from "../host.js";
import { XML_LISTING } from "../listing.js";
import { SHARED_SKILLS_FOLDER } from "../shared-skills.js";
import { FULL_REACH } from "../skill-reach.js";
import { TERMINAL_AGENT_CAPABILITIES } from "../terminal-agent.js";
import { allowRules } from "./allow-rules.js";
import { hooks } from "./hooks.js";
import { configFolder, homeFolder } from "./paths.js";
import { servers } from "./servers.js";
import { stepsLeft } from "./trust.js";

export const gemini: Host = {
  id: "gemini",
  name: "Gemini CLI",
  program: "gemini",
  sessionVariable: "GEMINI_CLI",
  configFolder,
  skills: {
    folder: {
      project: SHARED_SKILLS_FOLDER.project,
      user: (places) => SHARED_SKILLS_FOLDER.user({ ...places, home: homeFolder(places) }),
    },
    alsoReads: { project: [".gemini/skills"], user: (places) => [join(configFolder(places), "skills")] },
    shipped: { ids: [], wins: false },
    depth: 1,
    followsLinkedFile: true,
    onClash: "project-wins",
    canHide: false,
    reach: { ...FULL_REACH, onlyWhereStarted: [".agents/skills", ".gemini/skills"] },
    listing: XML_LISTING,
    // The tools of kitbag's MCP server.
    extraBytes: 2560,
    settings: [],
  },
  capabilities: TERMINAL_AGENT_CAPABILITIES,
  tools: { "web.search": "google_web_search", "web.fetch": "web_fetch" },
  mcp: servers,
  allowRules,
  hooks,
  stepsLeft,
};
