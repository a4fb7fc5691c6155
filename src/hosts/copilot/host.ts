import { join } from "node:path";
import type { Host } from "../host.js";
import { XML_LISTING } from "../listing.js";
import { ANY_DEPTH, SHARED_SKILLS_FOLDER } from "../shared-skills.js";
import { FULL_REACH } from "../skill-reach.js";
import { TERMINAL_AGENT_CAPABILITIES } from "../terminal-agent.js";
import { configFolder, ownPath } from "./paths.js";
import { servers } from "./servers.js";
import { stepsLeft } from "./trust.js";

export const copilot: Host = {
  id: "copilot",
  name: "Copilot CLI",
  program: "copilot",
  sessionVariable: "COPILOT_CLI",
  configFolder,
  skills: {
    folder: SHARED_SKILLS_FOLDER,
    privateFolder: ownPath("skills"),
    alsoReads: {
      project: [".github/skills", ".claude/skills"],
      user: (places) => [join(configFolder(places), "skills")],
    },
    shipped: { ids: [], wins: false },
    depth: ANY_DEPTH,
    followsLinkedFile: true,
    onClash: "project-wins",
    canHide: true,
    reach: FULL_REACH,
    listing: XML_LISTING,
    settings: [],
  },
  capabilities: TERMINAL_AGENT_CAPABILITIES,
  tools: {},
  mcp: servers,
  allowRules: {},
  stepsLeft,
};
