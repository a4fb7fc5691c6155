import type { Environment } from "../base/environment.js";

export type Support = "supported" | "degraded" | "operator-controlled" | "unsupported";

/** Where a host's settings are looked for. */
export interface HostPlaces {
  home: string;
  env: Environment;
  projectRoot: string;
  repositoryRoot: string;
  /** The main working tree when the repository is a linked worktree; else the same as `repositoryRoot`. */
  mainRepositoryRoot: string;
}

/** Gives the content of a JSON or TOML settings file, or undefined when there is none to read. */
export type SettingsReader = (path: string) => unknown;

/** A TOML key that the host needs before it shows skills properly. */
export interface SkillSetting {
  projectFile: string;
  userFile(places: HostPlaces): string;
  at: [table: string, key: string];
  value: boolean;
  /** What goes wrong without it, as a clause. */
  without: string;
  /** What the user must do before the host heeds the project's file, if anything is left to do. */
  stepLeft(places: HostPlaces, read: SettingsReader): { message: string; hint: string } | undefined;
}

export interface McpServer {
  name: string;
  file: string;
}

/** All that differs between coding agents. No code outside this folder asks which host it has. */
export interface Host {
  id: string;
  name: string;
  program: string;
  /** Set in the commands that the host runs. */
  sessionVariable: string;
  configFolder(places: HostPlaces): string;
  skills: {
    projectFolder: string;
    userFolder(places: HostPlaces): string;
    /** Further folders that it reads, and that kitbag only reads too. */
    alsoReads: { project: string[]; user(places: HostPlaces): string[] };
    /** Skills that come with the host and do not give way to one of the same id: they win, or are listed beside it. */
    shipped: { ids: string[]; wins: boolean };
    /** Folder levels that it searches: 1 finds only `skills/<id>/SKILL.md`. */
    depth: number;
    /** Whether it reads a SKILL.md that is itself a link. All hosts follow a linked folder. */
    followsLinkedFile: boolean;
    /** What it does when the project and the user each have a skill of one name. */
    onClash: "user-wins" | "project-wins" | "lists-both";
    /** For a host that ignores `disable-model-invocation`: the YAML file and keys in the bundle that hide a skill. */
    hiddenBy?: { file: string; at: [section: string, key: string]; value: boolean };
    settings: SkillSetting[];
  };
  /** By capability id, before policy narrows it. */
  capabilities: Readonly<Record<string, Support>>;
  /** Integrations that are the host's own tools, with the tool's name. */
  tools: Readonly<Record<string, string>>;
  mcp: {
    /** Where a user adds a server. */
    where: string;
    enabledServers(places: HostPlaces, read: SettingsReader): McpServer[];
  };
}
