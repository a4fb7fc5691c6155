import { UserError } from "../../base/errors.js";
import { doctor as examine } from "../../doctor/doctor.js";
import type { Handler } from "../command.js";
import { describeHealth } from "../describe/health.js";
import { fatalInterruption } from "../interruption.js";

export const doctor: Handler<{ strict?: boolean; timeout?: number; host?: string[] }> = async ({
  workspace,
  args,
  flags,
}) => {
  const { strict, timeout } = flags;
  const hosts = [...args, ...(flags.host ?? [])];
  const signal = fatalInterruption();
  const result = await examine({ ...workspace, hosts, strict, signal, timeoutSeconds: timeout });
  if (signal.aborted) throw new UserError("INTERRUPTED", "The checks were interrupted");
  // The findings are this command's result, so they go to stdout with the rest.
  return { json: result, text: describeHealth(result, workspace.cwd), failed: !result.ok, printed: [] };
};
