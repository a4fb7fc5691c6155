import { join } from "node:path";
import type { Host } from "../host.js";
import { XML_LISTING } from "../listing.js";
import { ANY_DEPTH, SHARED_SKILLS_FOLDER } from "../shared-skills.js";
import { FULL_REACH } from "../skill-reach.js";
import { TERMINAL_AGENT_CAPABILITIES } from "../terminal-agent.js";
import { configFolder, ownPath } from "./paths.js";
import { servers } from "./servers.js";

export const cursor: Host = {
  id: "cursor",
  name: "Cursor",
  program: "cursor-agent",
  sessionVariable: "CURSOR_AGENT",
  configFolder,
  skills: {
    folder: SHARED_SKILLS_FOLDER,
    privateFolder: ownPath("skills"),
    airFolder: ".cursor/skills",
    alsoReads: {
      project: [".cursor/skills", ".claude/skills", ".codex/skills"],
      user: ({ home }) => [".cursor", ".claude", ".codex"].map((folder) => join(home, folder, "skills")),
    },
    shipped: { ids: [], wins: false },
    depth: ANY_DEPTH,
    followsLinkedFile: true,
    // Its documentation names no winner.
    onClash: "picks-either",
    canHide: true,
    reach: FULL_REACH,
    listing: XML_LISTING,
    settings: [],
  },
  capabilities: TERMINAL_AGENT_CAPABILITIES,
  tools: {},
  mcp: servers,
  allowRules: {},
  // It asks about a server itself, and keeps the answer in no documented file.
  stepsLeft: () => [],
};
