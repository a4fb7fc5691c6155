import { join } from "node:path";
import type { Host } from "../host.js";
import { XML_LISTING } from "../listing.js";
import { ANY_DEPTH, SHARED_SKILLS_FOLDER } from "../shared-skills.js";
import { FULL_REACH } from "../skill-reach.js";
import { TERMINAL_AGENT_CAPABILITIES } from "../terminal-agent.js";
import { readsClaudeFiles } from "./claude-files.js";
import { hooks } from "./hooks.js";
import { configFolder, ownFolders } from "./paths.js";
import { servers } from "./servers.js";

export const opencode: Host = {
  id: "opencode",
  name: "OpenCode",
  program: "opencode",
  sessionVariable: "OPENCODE",
  configFolder,
  skills: {
    folder: SHARED_SKILLS_FOLDER,
    alsoReads: {
      project: [".claude/skills", ".opencode/skills", ".opencode/skill"],
      user: (places) => [
        join(places.home, ".claude/skills"),
        ...ownFolders(places).flatMap((folder) => [join(folder, "skills"), join(folder, "skill")]),
      ],
    },
    shipped: { ids: [], wins: false },
    depth: ANY_DEPTH,
    followsLinkedFile: true,
    // It reads all files at once, and keeps whichever it finishes last.
    onClash: "picks-either",
    canHide: false,
    reach: {
      ...FULL_REACH,
      skips: (folder, env) => folder.endsWith(join(".claude", "skills")) && !readsClaudeFiles(env, "SKILLS"),
    },
    listing: XML_LISTING,
    settings: [],
  },
  capabilities: TERMINAL_AGENT_CAPABILITIES,
  tools: { "web.fetch": "webfetch" },
  mcp: servers,
  allowRules: {},
  hooks,
  stepsLeft: () => [],
};
