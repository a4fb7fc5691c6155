import { doctor as examine } from "../../doctor/doctor.js";
import type { Handler } from "../command.js";
import { describeHealth } from "../describe-health.js";

export const doctor: Handler<{ strict?: boolean; timeout?: number }> = async ({ workspace, args, flags }) => {
  const { strict, timeout } = flags;
  const result = await examine({ ...workspace, hosts: args, strict, timeoutMs: timeout && timeout * 1000 });
  // The findings are this command's result, so they go to stdout with the rest.
  return { json: result, text: describeHealth(result, workspace.cwd), failed: !result.ok, printed: [] };
};
