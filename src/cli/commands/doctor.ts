import { UserError } from "../../base/errors.js";
import { doctor as examine } from "../../doctor/doctor.js";
import type { Handler } from "../command.js";
import { describeHealth } from "../describe/health.js";

export const doctor: Handler<{ strict?: boolean; timeout?: number }> = async ({ workspace, args, flags }) => {
  const { strict, timeout } = flags;
  // A host that hangs is in a process group of its own, which a Ctrl-C does not reach.
  const controller = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(name, () => controller.abort());
  const { signal } = controller;
  const result = await examine({ ...workspace, hosts: args, strict, signal, timeoutSeconds: timeout });
  if (signal.aborted) throw new UserError("INTERRUPTED", "The checks were interrupted");
  // The findings are this command's result, so they go to stdout with the rest.
  return { json: result, text: describeHealth(result, workspace.cwd), failed: !result.ok, printed: [] };
};
