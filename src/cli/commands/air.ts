import type { WorkspaceOptions } from "../../config/workspace.js";
import type { Invocation } from "../command.js";
import type { AirHandler } from "../groups/air.js";

type Kind = "skill" | "mcpServer" | "hook" | "plugin";
type PrepareFlags = Partial<Record<Kind | `without${Capitalize<Kind>}`, string[]>> & {
  root?: string;
  withoutDefaults?: boolean;
  subagentMerge: boolean;
  skipValidation?: boolean;
  secretsFile?: string;
  force?: boolean;
  lenient?: boolean;
};

/** A script gets no progress lines among the ones that it reads. */
function optionsOf({ workspace, terminal }: Invocation): WorkspaceOptions {
  return { ...workspace, onProgress: terminal.interactive ? workspace.onProgress : undefined };
}

export const resolve: AirHandler<{ scope: boolean; lenient?: boolean }> = async (invocation) => {
  const { airResolve } = await import("../../air/air-resolve.js");
  return airResolve({ ...optionsOf(invocation), noScope: !invocation.flags.scope, lenient: invocation.flags.lenient });
};

export const prepare: AirHandler<PrepareFlags> = async (invocation) => {
  const { airPrepare } = await import("../../air/air-prepare.js");
  const { args, flags } = invocation;
  const { root, withoutDefaults, subagentMerge, skipValidation, secretsFile, lenient, force } = flags;
  return airPrepare(args[0] ?? "", {
    ...optionsOf(invocation),
    // A script whose variable is empty means no root in particular, as it does to AIR.
    root: root || undefined,
    select: { skills: flags.skill, mcpServers: flags.mcpServer, hooks: flags.hook, plugins: flags.plugin },
    without: {
      skills: flags.withoutSkill,
      mcpServers: flags.withoutMcpServer,
      hooks: flags.withoutHook,
      plugins: flags.withoutPlugin,
    },
    withoutDefaults,
    subagentMerge,
    skipValidation,
    secretsFile,
    lenient,
    force,
  });
};

export const update: AirHandler = async (invocation) => {
  const { airUpdate } = await import("../../air/air-update.js");
  return airUpdate(optionsOf(invocation));
};
