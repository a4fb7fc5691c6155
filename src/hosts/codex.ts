import { join } from "node:path";
import { entriesAt, valueAt } from "../base/records.js";
import type { Host, HostPlaces, McpServer, SettingsReader, SkillSetting } from "./host.js";
import { TERMINAL_AGENT_CAPABILITIES } from "./terminal-agent.js";

const PROJECT_CONFIG = ".codex/config.toml";

function configFolder({ env, home }: HostPlaces): string {
  return env.CODEX_HOME || join(home, ".codex");
}

function userConfig(places: HostPlaces): string {
  return join(configFolder(places), "config.toml");
}

function trustsProject(places: HostPlaces, config: unknown): boolean {
  const levels = [places.projectRoot, places.repositoryRoot, places.mainRepositoryRoot].map((root) =>
    valueAt(config, ["projects", root, "trust_level"]),
  );
  return levels.find(Boolean) === "trusted";
}

const showDescriptions: SkillSetting = {
  projectFile: PROJECT_CONFIG,
  userFile: userConfig,
  at: ["features", "omit_skill_descriptions"],
  value: false,
  without: "Codex lists skills without their descriptions",
  stepLeft(places, read) {
    const config = read(userConfig(places));
    if (valueAt(config, this.at) === this.value || trustsProject(places, config)) return undefined;
    return {
      message: "Codex shows its model the skills' names, but no descriptions until you trust this project in Codex",
      hint: "Start `codex` here and choose to trust the folder, or run `codex exec --trust` once.",
    };
  },
};

function enabledServers(places: HostPlaces, read: SettingsReader): McpServer[] {
  const [userFile, projectFile] = [userConfig(places), join(places.projectRoot, PROJECT_CONFIG)];
  const [user, project] = [read(userFile), read(projectFile)];
  // A trusted project's table is laid over the user's, so `enabled = false` alone can turn a user's server off.
  const serversIn = (config: unknown, file: string, layers: unknown[]): McpServer[] =>
    entriesAt(config, ["mcp_servers"]).flatMap(([name]) => {
      const switches = layers.map((layer) => valueAt(layer, ["mcp_servers", name, "enabled"]));
      return switches.find((enabled) => enabled !== undefined) === false ? [] : [{ name, file }];
    });
  return [
    ...serversIn(project, projectFile, [project, user]),
    ...serversIn(user, userFile, trustsProject(places, user) ? [project, user] : [user]),
  ];
}

export const codex: Host = {
  id: "codex",
  name: "Codex",
  program: "codex",
  sessionVariable: "CODEX_THREAD_ID",
  configFolder,
  skills: {
    projectFolder: ".agents/skills",
    userFolder: ({ home }) => join(home, ".agents/skills"),
    alsoReads: { project: [".codex/skills"], user: (places) => [join(configFolder(places), "skills")] },
    shipped: { ids: ["imagegen", "openai-docs", "skill-creator", "skill-installer"], wins: false },
    depth: 6,
    followsLinkedFile: false,
    onClash: "lists-both",
    hiddenBy: { file: "agents/openai.yaml", at: ["policy", "allow_implicit_invocation"], value: false },
    settings: [showDescriptions],
  },
  capabilities: TERMINAL_AGENT_CAPABILITIES,
  tools: { "web.search": "web_search" },
  mcp: { where: "[mcp_servers] in .codex/config.toml or ~/.codex/config.toml", enabledServers },
};
