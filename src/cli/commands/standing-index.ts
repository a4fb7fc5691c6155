import { skillIndex } from "../../disclosure/skill-index.js";
import type { Handler } from "../command.js";

export const index: Handler<{ host?: string; builtInOnly?: boolean }> = async ({ workspace, flags }) => {
  const result = await skillIndex({ ...workspace, host: flags.host, builtInOnly: flags.builtInOnly });
  // What is wrong with single skills is for `list` to say.
  const printed = result.diagnostics.filter(({ code }) => /^(PACKAGE|CATALOG|SETTING|INDEX)_/.test(code));
  return { json: result, text: result.text, printed };
};
