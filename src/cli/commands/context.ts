import { projectContext } from "../../context/project-context.js";
import type { Handler } from "../command.js";

export const context: Handler<{ host?: string }> = async ({ workspace, args, flags }) => {
  const result = await projectContext({ ...workspace, paths: args, host: flags.host });
  return { json: result, text: result.text };
};
