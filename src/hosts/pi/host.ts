import { join } from "node:path";
import type { Host } from "../host.js";
import { XML_LISTING } from "../listing.js";
import { ANY_DEPTH, SHARED_SKILLS_FOLDER } from "../shared-skills.js";
import { FULL_REACH } from "../skill-reach.js";
import { TERMINAL_AGENT_CAPABILITIES } from "../terminal-agent.js";
import { hooks } from "./hooks.js";
import { configFolder, ownPath } from "./paths.js";
import { servers } from "./servers.js";
import { stepsLeft } from "./trust.js";

export const pi: Host = {
  id: "pi",
  name: "Pi",
  program: "pi",
  sessionVariable: "PI_CODING_AGENT",
  promptFlag: "--append-system-prompt",
  configFolder,
  skills: {
    folder: SHARED_SKILLS_FOLDER,
    privateFolder: ownPath("skills"),
    airFolder: ".pi/skills",
    alsoReads: { project: [".pi/skills"], user: (places) => [join(configFolder(places), "skills")] },
    shipped: { ids: [], wins: false },
    depth: ANY_DEPTH,
    followsLinkedFile: true,
    onClash: "project-wins",
    canHide: true,
    reach: { ...FULL_REACH, onlyWhereStarted: [".pi/skills"], entersBundles: false },
    listing: XML_LISTING,
    settings: [],
  },
  capabilities: { ...TERMINAL_AGENT_CAPABILITIES, "agent.spawn": "unsupported" },
  tools: {},
  mcp: servers,
  allowRules: {},
  hooks,
  stepsLeft,
};
