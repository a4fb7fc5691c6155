import type { WorkspaceOptions } from "../../config/workspace.js";
import type { Invocation } from "../command.js";
import type { AirHandler } from "../groups/air.js";
import type { OutputFlags } from "../prepare-flags.js";

type PrepareFlags = OutputFlags & { skipValidation?: boolean; force?: boolean };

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
  const { outputOptions } = await import("../prepare-flags.js");
  return airPrepare(args[0] ?? "", {
    ...optionsOf(invocation),
    ...outputOptions(flags),
    // A script whose variable is empty means no root in particular, as it does to AIR.
    root: flags.root || undefined,
    skipValidation: flags.skipValidation,
    force: flags.force,
  });
};

export const update: AirHandler = async (invocation) => {
  const { airUpdate } = await import("../../air/air-update.js");
  return airUpdate(optionsOf(invocation));
};
