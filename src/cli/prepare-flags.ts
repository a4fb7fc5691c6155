import { shellWord } from "../base/text.js";
import type { PrepareOptions } from "../prepare/options.js";
import type { CommonFlags } from "./command.js";

type IdFlag = "skill" | "mcpServer" | "hook" | "plugin";

/** The flags of `prepare` that decide what it writes, as parsed. */
export type OutputFlags = Partial<Record<IdFlag | `without${Capitalize<IdFlag>}`, string[]>> &
  Pick<PrepareOptions, "global" | "root" | "withoutDefaults" | "subagentMerge" | "lenient" | "secretsFile"> &
  CommonFlags;

export function outputOptions(flags: OutputFlags): PrepareOptions {
  const { global, root, withoutDefaults, subagentMerge, lenient, secretsFile } = flags;
  const select = { skills: flags.skill, mcpServers: flags.mcpServer, hooks: flags.hook, plugins: flags.plugin };
  const without = {
    skills: flags.withoutSkill,
    mcpServers: flags.withoutMcpServer,
    hooks: flags.withoutHook,
    plugins: flags.withoutPlugin,
  };
  return { global, root, select, without, withoutDefaults, subagentMerge, lenient, secretsFile };
}

/** The command that writes what these flags describe. Trust is not repeated: that is given on purpose each time. */
export function prepareCommand(hosts: string[], flags: OutputFlags): string {
  const left = ["json", "yes", "trust", "check", "dryRun", "force", "frozen", "host"];
  const words = Object.entries(flags).flatMap(([key, value]): string[] => {
    const name = key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
    if (key === "subagentMerge") return value ? [] : [`--no-${name}`];
    if (left.includes(key)) return [];
    return typeof value === "boolean" ? [`--${name}`] : [`--${name}`, ...[value].flat()];
  });
  return ["kitbag", "prepare", ...hosts, ...words].map(shellWord).join(" ");
}
