import { UsageError } from "../base/errors.js";
import { shellWord } from "../base/text.js";
import { HOSTS } from "../hosts/hosts.js";
import type { PrepareOptions } from "../prepare/options.js";
import type { CommonFlags } from "./command.js";

type IdFlag = "skill" | "mcpServer" | "hook" | "plugin";

/** The flags of `prepare` that decide what it writes, as parsed. */
export type OutputFlags = Partial<Record<IdFlag | `without${Capitalize<IdFlag>}`, string[]>> &
  Pick<PrepareOptions, "global" | "all" | "root" | "withoutDefaults" | "subagentMerge" | "lenient" | "secretsFile"> &
  CommonFlags;

function flagName(key: string): string {
  return key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
}

export function outputOptions(flags: OutputFlags): PrepareOptions {
  const { global, all, root, withoutDefaults, subagentMerge, lenient, secretsFile } = flags;
  const select = { skills: flags.skill, mcpServers: flags.mcpServer, hooks: flags.hook, plugins: flags.plugin };
  const without = {
    skills: flags.withoutSkill,
    mcpServers: flags.withoutMcpServer,
    hooks: flags.withoutHook,
    plugins: flags.withoutPlugin,
  };
  return { global, all, root, select, without, withoutDefaults, subagentMerge, lenient, secretsFile };
}

/** The JSON that makes these flags' choice a lasting one. No setting says what --config or --without-defaults does. */
export function asSettings(flags: OutputFlags): string | undefined {
  const { root, select = {}, without = {} } = outputOptions(flags);
  const ifAny = (lists: object): object | undefined => (Object.values(lists).some(Boolean) ? lists : undefined);
  const settings = ifAny({ root, select: ifAny(select), without: ifAny(without) });
  return settings && flags.config === undefined && !flags.withoutDefaults ? JSON.stringify(settings) : undefined;
}

/** The command that writes what these flags describe. */
export function prepareCommand(hosts: string[], flags: OutputFlags): string {
  const left = ["json", "yes", "check", "dryRun", "force", "host"];
  const words = Object.entries(flags).flatMap(([key, value]): string[] => {
    const name = flagName(key);
    if (key === "subagentMerge") return value ? [] : [`--no-${name}`];
    if (left.includes(key)) return [];
    return typeof value === "boolean" ? [`--${name}`] : [`--${name}`, ...[value].flat()];
  });
  return ["kitbag", "prepare", ...hosts, ...words].map(shellWord).join(" ");
}

/** For a run that failed on ids that `isUnknown` tells: a flag that takes a list also takes a host typed after it. */
export function refuseHostInList(flags: OutputFlags, isUnknown: (id: string) => boolean): void {
  for (const [key, ids] of Object.entries(flags)) {
    const listed = Array.isArray(ids) && key !== "host" ? ids.slice(1) : [];
    const host = listed.find((id) => HOSTS.some((known) => known.id === id) && isUnknown(id));
    if (!host) continue;
    const flag = `--${flagName(key)}`;
    throw new UsageError("HOST_AFTER_LIST", `${flag} takes a list, so ${host} was read as one more id`, {
      hint: `Name the hosts first, as in \`kitbag prepare ${host} ${flag} …\`.`,
    });
  }
}
